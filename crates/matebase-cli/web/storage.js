// What the page keeps in the browser, as JSON.

/** `undefined` if the text is not JSON. @type {(text: string) => any} */
export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @type {(key: string) => string} */
export function storedText(key) {
  try {
    return localStorage.getItem(key) ?? "[]";
  } catch {
    throw new Error("this browser lets the page keep no records");
  }
}

/** @type {(key: string, text: string) => void} */
export function store(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    throw new Error("this browser has no room for more records");
  }
}

/** Empties a key, and keeps what it held under another. @type {(key: string) => void} */
export function setAside(key) {
  store(`${key}.damaged.${Date.now()}`, storedText(key));
  store(key, "[]");
}

/** Every entry of a list, sound or not; none if it cannot be read. @type {(key: string) => any[]} */
export function loadList(key) {
  try {
    const entries = parse(storedText(key));
    return Array.isArray(entries) ? entries : [];
  } catch {
    return [];
  }
}

/** What cannot be read is set aside, and not written over. @type {(key: string, entries: unknown[]) => void} */
export function storeList(key, entries) {
  if (!Array.isArray(parse(storedText(key)))) setAside(key);
  store(key, JSON.stringify(entries));
}
