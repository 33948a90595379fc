// The results of drills, kept in the browser: one record for each game.

import { complain, messageOf } from "./dom.js";
import { StoredList } from "./storage.js";

/**
 * @typedef {object} DrillResult
 * @property {boolean} passed
 * @property {number} moves
 * @property {number} hints The hints, and every other look at the answer.
 * @property {number} takeBacks
 * @property {string} date When the game last failed; if it never did, when it was passed.
 * @property {string} [firstDate] When the game first ended, if it has failed again since.
 */
/**
 * A `par` of 0 means that there is none. A review names the position that its own is an image of.
 * @typedef {DrillResult & {ending: string, goal: string, seed: number, fen: string, par: number,
 *   review?: {fen: string, image: number}}} DrillRecord
 */

const FIELDS = Object.entries({
  string: ["date", "ending", "goal", "fen"],
  number: ["seed", "par", "moves", "hints", "takeBacks"],
  boolean: ["passed"],
});

/** @type {(entry: any) => entry is DrillRecord} */
export const isRecord = (entry) =>
  FIELDS.every(([type, names]) => names.every((name) => typeof entry?.[name] === type)) &&
  !Number.isNaN(Date.parse(entry.date)) &&
  (!entry.review || typeof entry.review.fen === "string");

/** @type {(a: DrillRecord, b: DrillRecord) => number} */
const byDate = (a, b) => Date.parse(a.date) - Date.parse(b.date);

export const recordList = new StoredList("matebase.records.v1", {
  isSound: isRecord,
  idOf: ({ date, firstDate = date, goal, fen }) => `${firstDate} ${goal} ${fen}`,
  // A game only ends again after a take-back. The rest decides between two tabs that went on from one game.
  compare: (a, b) =>
    a.takeBacks - b.takeBacks || byDate(a, b) || a.hints - b.hints || Number(a.passed) - Number(b.passed),
});

/** The records that are not damaged, the oldest first. @type {() => DrillRecord[]} */
export const soundRecords = () => [...recordList.byId().values()].sort(byDate);

/** Adds records. A damaged list is only set aside when the user says so. @param {unknown[]} records */
export function mergeRecords(records) {
  if (!recordList.entries()) throw new Error("your records are damaged; Records can export them, and start afresh");
  return recordList.merge(records);
}

/** Adds a game's record, or updates the one that it has. @type {(record: DrillRecord) => void} */
export function keepRecord(record) {
  try {
    mergeRecords([record]);
  } catch (error) {
    complain(`this result was not recorded: ${messageOf(error)}`);
  }
}
