// Asks the browser not to clear what the page has stored, and warns unless it has promised that.

import { address } from "./address.js";
import { byId, make, paragraph } from "./dom.js";

const WARNING =
  "This browser may clear your records, sets and reviews. Safari does so after seven days without a visit, " +
  "and reviews can be further apart. To be safe, export them from ";

let hasAsked = false;

/**
 * Asks the browser to keep our data, once there is some. Firefox asks its user in turn, so only the first call counts.
 */
export async function askToPersist() {
  if (hasAsked) return;
  hasAsked = true;
  // Plain HTTP has no `navigator.storage`, but for localhost.
  /** @type {(method: "persisted" | "persist") => Promise<boolean> | undefined} */
  const ask = (method) => navigator.storage?.[method]().catch(() => false);
  if (await ask("persisted")) return;
  const warning = paragraph(WARNING, "warn small");
  warning.append(make("a", { href: address({ mode: "records" }) }, "your records"), ".");
  byId("fragile").replaceChildren(warning);
  if (await ask("persist")) warning.remove();
}
