// Sets of drills, made from PGN and kept in the browser.

import * as api from "./api.js";
import { count, messageOf } from "./dom.js";
import { loadList, storeList } from "./storage.js";

/**
 * @typedef {api.Exercise & {title: string}} SetDrill
 * @typedef {object} DrillSet
 * @property {string} id When it was made, in milliseconds.
 * @property {string} name
 * @property {SetDrill[]} drills
 * @property {string[]} notes What was refused, assumed or left out.
 * @property {number} games In the PGN.
 * @property {number} unjudged The games with an ending that are still to be looked at.
 */

const KEY = "matebase.sets.v1";
/** A file that is no PGN may have a fault on every line. */
const MOST_NOTES = 100;

/** @type {(entry: any) => entry is DrillSet} */
const isSet = (entry) =>
  typeof entry?.id === "string" &&
  Array.isArray(entry.notes) &&
  Array.isArray(entry.drills) &&
  entry.drills.every((/** @type {any} */ drill) => typeof drill?.fen === "string" && typeof drill.goal === "string");

/** The newest first. @type {() => DrillSet[]} */
export const sets = () => loadList(KEY).filter(isSet);

/** @type {(id: string) => unknown[]} */
const allBut = (id) => loadList(KEY).filter((entry) => entry?.id !== id);

/** @type {(set: DrillSet) => void} */
export const removeSet = ({ id }) => storeList(KEY, allBut(id));

/** The seed is fixed, so that a drill has one address. @type {(set: DrillSet, drill: SetDrill) => Record<string, string>} */
export const setQuery = ({ id }, { fen, goal }) => ({ mode: "drill", fen, goal, seed: "0", set: id });

/** @type {(notes: string[]) => string[]} */
const shortened = (notes) =>
  notes.length > MOST_NOTES
    ? [...notes.slice(0, MOST_NOTES), `and ${count(notes.length - MOST_NOTES, "more note")}`]
    : notes;

/**
 * Judges the games one by one. The set is stored as it grows, so a stop or a reload loses nothing that was found.
 * @param {string} name
 * @param {api.Games} read
 * @param {(ending: api.Ending, done: number) => void} onGame
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function makeSet(name, { games, endings, notes }, onGame, signal) {
  /** @type {DrillSet} */
  const set = { id: String(Date.now()), name, drills: [], notes: [...notes], games, unjudged: endings.length };
  const keep = () => storeList(KEY, [{ ...set, notes: shortened(set.notes) }, ...allBut(set.id)]);
  const known = new Set();
  keep();
  for (const [done, ending] of endings.entries()) {
    onGame(ending, done);
    try {
      for (const exercise of await api.exercises(ending, signal)) {
        if (!known.has(exercise.fen)) set.drills.push({ ...exercise, title: ending.title });
        known.add(exercise.fen);
      }
    } catch (error) {
      if (!(error instanceof api.Refusal)) throw error;
      set.notes.push(`game ${ending.game}: ${messageOf(error)}`);
    }
    set.unjudged -= 1;
    keep();
  }
}
