// The page's address. It holds what can be shared, and its entry in the browser's history holds the rest.

/** Shows one address, until `signal` says that the user has moved on.
 * @typedef {(query: URLSearchParams, signal: AbortSignal) => Promise<void>} Mode */

/** @type {(query: Record<string, string>) => string} */
export function address(query) {
  return `./?${new URLSearchParams(query).toString().replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/**
 * Goes to another address of the page, as a link would.
 * @type {(query: Record<string, string>, state?: unknown) => void}
 */
export function navigate(query, state = null) {
  history.pushState(state, "", address(query));
  dispatchEvent(new Event("navigated"));
}

/** Shows the same address afresh. */
export function restart() {
  history.replaceState(null, "");
  dispatchEvent(new Event("navigated"));
}

/**
 * A number from the address, or `null` if it gives none.
 * @type {(query: URLSearchParams, name: string, most: number) => number | null}
 */
export function wholeNumber(query, name, most) {
  const text = query.get(name)?.trim();
  if (!text) return null;
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  const limit = most.toLocaleString("en");
  throw new Error(`the ${name} in this address, “${text}”, is not a whole number from 0 to ${limit}`);
}

/**
 * The address's seed. A drill makes a thousand seeds of each, which must all be exact numbers.
 * @type {(query: URLSearchParams) => number | null}
 */
export const seedOf = (query) => wholeNumber(query, "seed", 999_999_999_999);

/** @type {() => number} */
export const randomSeed = () => Math.floor(Math.random() * 1e6);
