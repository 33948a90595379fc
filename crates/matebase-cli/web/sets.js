// Sets of drills, made from PGN and kept in the browser.

import { randomSeed } from "./address.js";
import * as api from "./api.js";
import { count, messageOf } from "./dom.js";
import { StoredList } from "./storage.js";

/**
 * @typedef {api.Exercise & {title: string}} SetDrill
 * @typedef {object} DrillSet
 * @property {string} id No other set has it, in any browser.
 * @property {string} name
 * @property {SetDrill[]} drills
 * @property {string[]} notes What was refused, assumed or left out.
 * @property {number} games In the PGN.
 * @property {number} [unsettled] The positions that no proof settled in time.
 * @property {number} unjudged The games with an ending that are still to be looked at.
 */

/** A file that is no PGN may have a fault on every line. */
const MOST_NOTES = 100;

/** @type {(text: unknown) => boolean} */
const isText = (text) => typeof text === "string";

/** @type {(drill: any) => boolean} */
const isDrill = (drill) => [drill?.fen, drill?.goal, drill?.material, drill?.title].every(isText);

/** @type {(entry: any) => entry is DrillSet} */
const isSet = (entry) =>
  [entry?.notes, entry?.drills].every(Array.isArray) &&
  [entry.id, entry.name, ...entry.notes].every(isText) &&
  [entry.games, entry.unjudged].every(Number.isInteger) &&
  entry.drills.every(isDrill);

export const setList = new StoredList("matebase.sets.v1", {
  isSound: isSet,
  idOf: ({ id }) => id,
  compare: (a, b) => b.unjudged - a.unjudged,
  isNewestFirst: true,
});

/** The last to be added comes first. @type {() => DrillSet[]} */
export const sets = () => [...setList.byId().values()];

/** Gives the way to undo it. @type {(set: DrillSet) => () => void} */
export const removeSet = ({ id }) => setList.replace(id, null);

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
 * @param {number} budget The milliseconds for all proofs. Each game gets an equal part of what the earlier ones left.
 * @param {(ending: api.Ending, done: number) => void} onGame
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function makeSet(name, { games, endings, notes }, budget, onGame, signal) {
  const id = `${Date.now()}-${randomSeed()}`;
  /** @type {DrillSet} */
  const set = { id, name, drills: [], notes: [...notes], games, unjudged: endings.length };
  const keep = () => setList.replace(id, structuredClone({ ...set, notes: shortened(set.notes) }));
  const known = new Set();
  let waiting = endings.filter(({ provable }) => provable).length;
  keep();
  for (const [done, ending] of endings.entries()) {
    onGame(ending, done);
    const share = ending.provable ? budget / waiting-- : 0;
    const start = performance.now();
    try {
      const { exercises, unsettled } = await api.exercises(ending, share, signal);
      if (unsettled > 0) set.unsettled = (set.unsettled ?? 0) + unsettled;
      for (const exercise of exercises) {
        if (!known.has(exercise.fen)) set.drills.push({ ...exercise, title: ending.title });
        known.add(exercise.fen);
      }
    } catch (error) {
      if (!(error instanceof api.Refusal)) throw error;
      set.notes.push(`game ${ending.game}: ${messageOf(error)}`);
    }
    budget -= Math.min(share, performance.now() - start);
    set.unjudged -= 1;
    keep();
  }
}
