// Small helpers for the page. Text only ever enters it as text nodes, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 * @returns {SVGElement}
 */
export function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a select or a button. @type {(id: string) => HTMLInputElement} */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(text: string, className?: string) => HTMLElement} */
export const paragraph = (text, className = "") => make("p", { className }, ...withCommands(text));

/** A command of ours that a message has in backticks is set as code. @type {(text: string) => (Node | string)[]} */
export const withCommands = (text) =>
  text
    .split(/`(matebase [^`]+)`/)
    .map((part, i) => (i % 2 === 1 ? make("code", {}, part) : part))
    .filter(Boolean);

/** @type {(id: string, handler: () => unknown) => void} */
export function onSubmit(id, handler) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handler();
  };
}

/** Shows the parts of the page that belong to a mode. @type {(mode: string) => void} */
export function showMode(mode) {
  for (const part of document.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(mode));
  }
}

/** Shows what went wrong; an empty text clears it. @type {(text: string) => void} */
export function complain(text) {
  byId("trouble").replaceChildren(...withCommands(sentence(text)));
  if (text) byId("trouble").scrollIntoView({ block: "nearest" });
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** A button's handler, which says what went wrong. @type {(action: () => unknown) => () => Promise<void>} */
export const guarded = (action) => async () => {
  complain("");
  try {
    await action();
  } catch (error) {
    complain(messageOf(error));
  }
};

/** @type {(text: string) => string} */
export const sentence = (text) => text && `${text[0]?.toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(fraction: number) => string} */
export const percent = (fraction) => `${Math.floor(100 * fraction)}%`;

/**
 * Waits, and fails if the signal is aborted meanwhile.
 * @type {(milliseconds: number, signal: AbortSignal) => Promise<void>}
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * A signal that is aborted as soon as one of two is. Safari lacks `AbortSignal.any` before 17.4.
 * @type {(first: AbortSignal, second: AbortSignal) => AbortSignal}
 */
export function either(first, second) {
  const joint = new AbortController();
  for (const signal of [first, second]) {
    if (signal.aborted) joint.abort(signal.reason);
    signal.addEventListener("abort", () => joint.abort(signal.reason), { signal: joint.signal });
  }
  return joint.signal;
}

/** @type {EventTarget | null} */
let lastFocused = null;
addEventListener("focusin", (event) => (lastFocused = event.target));

/** Gives the focus to `heir` if its holder has been removed, hidden or disabled. @type {(heir: HTMLElement) => void} */
export function rescueFocus(heir) {
  if (!(lastFocused instanceof HTMLElement)) return;
  const isGone = !lastFocused.isConnected || lastFocused.matches(":disabled, [hidden], [hidden] *");
  if (isGone) heir.focus({ preventScroll: true });
}
