// Sets of drills, made from PGN and kept in the browser.

import { randomSeed } from "./address.js";
import * as api from "./api.js";
import { backlogOf, dropBacklog, keepBacklog } from "./backlog.js";
import { count, messageOf } from "./dom.js";
import { StoredList } from "./storage.js";

/**
 * @typedef {api.Exercise & {title: string}} SetDrill
 * @typedef {object} DrillSet
 * @property {string} id An id that no other set has, in any browser.
 * @property {string} name
 * @property {string} [player] The one player whose mistakes were looked for.
 * @property {SetDrill[]} drills
 * @property {string[]} notes What was refused, assumed or left out.
 * @property {number} games The number of games in the PGN.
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

/** The sets, the newest first. @type {() => DrillSet[]} */
export const sets = () => [...setList.byId().values()];

/** Removes a set, and gives the way to undo that. @type {(set: DrillSet) => () => void} */
export function removeSet({ id }) {
  const undo = setList.replace(id, null);
  const dropped = dropBacklog(id);
  return () => {
    undo();
    dropped.then(() => backlogOf(id)).then((endings) => endings && keepBacklog(id, endings));
  };
}

/**
 * The address of a set's drill. The seed is fixed, so that there is only one.
 * @type {(set: DrillSet, drill: SetDrill) => Record<string, string>}
 */
export const setQuery = ({ id }, { fen, goal }) => ({ mode: "drill", fen, goal, seed: "0", set: id });

/** @type {(notes: string[]) => string[]} */
const shortened = (notes) =>
  notes.length > MOST_NOTES
    ? [...notes.slice(0, MOST_NOTES), `and ${count(notes.length - MOST_NOTES, "more note")}`]
    : notes;

/**
 * A set with no game judged yet. It is only stored if there is one to judge.
 * @type {(name: string, player: string, read: api.Games) => Promise<DrillSet>}
 */
export async function newSet(name, player, { games, endings, notes }) {
  const id = `${Date.now()}-${randomSeed()}`;
  const set = {
    id,
    name,
    ...(player && { player }),
    drills: [],
    notes: shortened(notes),
    games,
    unjudged: endings.length,
  };
  if (endings.length > 0) {
    await keepBacklog(id, endings);
    setList.replace(id, set);
  }
  return set;
}

/**
 * Judges the games that are left, one by one. The set is stored as it grows, so a stop or a reload loses nothing that was
 * found. One that ends with no drill is not kept. Gives the whole set, or `null` if it was removed meanwhile.
 * @param {DrillSet} stored
 * @param {number} budget The milliseconds for all proofs. Each game gets an equal part of what the earlier ones left.
 * @param {(ending: api.Ending, share: number) => void} onGame
 * @param {AbortSignal} signal
 * @returns {Promise<DrillSet | null>}
 */
export async function judgeSet(stored, budget, onGame, signal) {
  const set = structuredClone(stored);
  const endings = (await backlogOf(set.id)) ?? [];
  const known = new Set(set.drills.map(({ fen }) => fen));
  const left = endings.slice(endings.length - set.unjudged);
  let waiting = left.filter(({ provable }) => provable).length;
  for (const ending of left) {
    onGame(ending, 1 - set.unjudged / endings.length);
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
    if (!setList.byId().has(set.id)) return null;
    set.unjudged -= 1;
    const isEmpty = set.unjudged === 0 && set.drills.length === 0;
    setList.replace(set.id, isEmpty ? null : structuredClone({ ...set, notes: shortened(set.notes) }));
  }
  await dropBacklog(set.id);
  return set;
}
