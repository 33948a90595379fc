// The lists that the page keeps in the browser, as JSON.
//
// What is under a released key must stay readable: an entry may gain a field, but any other new shape takes
// a new key, and reads the old one too. Nothing that cannot be read is ever written over.
//
// Each tab works on its own copy of `localStorage`, which hears of other tabs' writes late, even under a lock. So one
// tab may write over what another has just stored. The tab that last changed an entry therefore watches over it,
// and puts it back.

import { askToPersist } from "./persistence.js";

/**
 * @template T
 * @typedef {object} Shape
 * @property {(entry: any) => entry is T} isSound
 * @property {(entry: T) => string} idOf What the versions of one entry share.
 * @property {(a: T, b: T) => number} compare Above zero if `a` is the later version.
 * @property {boolean} [isNewestFirst]
 */
/**
 * By id, what an entry becomes; `null` removes it.
 * @template T
 * @typedef {Map<string, T | null>} Changes
 */

/** A tab tells the others which entries it takes over by setting this key, and removes it at once. */
const TAKING_OVER = "matebase.taking-over";

/** Reads JSON, and gives `undefined` for any other text. @type {(text: string) => any} */
export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @type {(key: string, text: string) => void} */
function store(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    throw new Error("this browser has no room for more records");
  }
}

/** @type {(key: string, ids: string[]) => void} */
function takeOver(key, ids) {
  try {
    localStorage.setItem(TAKING_OVER, JSON.stringify({ key, ids }));
    localStorage.removeItem(TAKING_OVER);
  } catch {
    // A full store must still let entries be removed.
  }
}

/** @template T */
export class StoredList {
  #key;
  #shape;
  /** The changes of this tab that no other has taken over. @type {Changes<T>} */
  #watched = new Map();

  /** @param {string} key @param {Shape<T>} shape */
  constructor(key, shape) {
    this.#key = key;
    this.#shape = shape;
    addEventListener("storage", (event) => this.#hear(event));
    // A page that waits for Back hears nothing meanwhile.
    addEventListener("pagehide", () => this.#watched.clear());
  }

  text() {
    try {
      return localStorage.getItem(this.#key) ?? "[]";
    } catch {
      throw new Error("this browser lets the page keep no records");
    }
  }

  /** Every entry, sound or not; `undefined` if the whole list is damaged. @returns {unknown[] | undefined} */
  entries() {
    const entries = parse(this.text());
    return Array.isArray(entries) ? entries : undefined;
  }

  /** The latest version of each sound entry, by id; none if the list cannot be read. @returns {Map<string, T>} */
  byId() {
    try {
      return this.#latestOf(this.entries() ?? []);
    } catch {
      return new Map();
    }
  }

  /** Stores the entries that are new, or later than those here, and counts each kind. @param {unknown[]} offered */
  merge(offered) {
    const { isSound, compare } = this.#shape;
    const known = this.byId();
    const changes = new Map(
      [...this.#latestOf(offered)].filter(([id, entry]) => {
        const old = known.get(id);
        return !old || compare(entry, old) > 0;
      }),
    );
    this.#change(changes);
    const sound = offered.filter(isSound).length;
    const updated = [...changes.keys()].filter((id) => known.has(id)).length;
    return { added: changes.size - updated, updated, known: sound - changes.size, damaged: offered.length - sound };
  }

  /** Sets or removes an entry, and gives the way to undo that. @type {(id: string, entry: T | null) => () => void} */
  replace(id, entry) {
    const old = this.byId().get(id) ?? null;
    this.#change(new Map([[id, entry]]));
    return () => this.#change(new Map([[id, old]]));
  }

  /** Empties the list, and keeps what it held under another key. */
  setAside() {
    store(`${this.#key}.damaged.${Date.now()}`, this.text());
    store(this.#key, "[]");
  }

  /** @type {(entries: unknown[]) => Map<string, T>} */
  #latestOf(entries) {
    const { isSound, idOf, compare } = this.#shape;
    const latest = new Map();
    for (const entry of entries.filter(isSound)) {
      const id = idOf(entry);
      if (!latest.has(id) || compare(entry, latest.get(id)) > 0) latest.set(id, entry);
    }
    return latest;
  }

  /** @param {Changes<T>} changes */
  #change(changes) {
    if (changes.size === 0) return;
    if (!this.entries()) this.setAside();
    takeOver(this.#key, [...changes.keys()]);
    this.#write(changes);
    changes.forEach((entry, id) => this.#watched.set(id, entry));
    askToPersist();
  }

  /** A changed entry keeps its place, and loses its doubles. @param {Changes<T>} changes */
  #write(changes) {
    const { isSound, idOf, isNewestFirst } = this.#shape;
    const entries = this.entries();
    if (!entries) return;
    const unplaced = new Map(changes);
    const kept = entries.flatMap((entry) => {
      if (!isSound(entry) || !changes.has(idOf(entry))) return [entry];
      const changed = unplaced.get(idOf(entry));
      unplaced.delete(idOf(entry));
      return changed ? [changed] : [];
    });
    const added = [...unplaced.values()].filter((entry) => entry !== null);
    const text = JSON.stringify(isNewestFirst ? [...added, ...kept] : [...kept, ...added]);
    if (text !== this.text()) store(this.#key, text);
  }

  /** @param {StorageEvent} event Another tab's write. */
  #hear({ key, newValue }) {
    if (key === TAKING_OVER) {
      /** @type {{key: string, ids: string[]} | undefined} */
      const taken = parse(newValue ?? "");
      if (taken?.key === this.#key) taken.ids.forEach((id) => this.#watched.delete(id));
    } else if (key === this.#key || key === null) {
      // Only the user clears the store, and what they clear stays gone.
      if (newValue === null) this.#watched.clear();
      if (this.#watched.size > 0) this.#write(this.#watched);
    }
  }
}
