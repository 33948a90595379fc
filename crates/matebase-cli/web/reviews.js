// When a failed drill comes back. The dates follow from the records, so an export of those carries them along.

import { byId } from "./dom.js";
import { soundRecords } from "./records.js";
import { StoredList } from "./storage.js";

/** @import {DrillRecord} from "./records.js" */
/**
 * @typedef {object} Review
 * @property {DrillRecord} drill The record of the drill's first failure.
 * @property {number} passes The reviews that were passed, on time and unaided, since it was last failed.
 * @property {number} tries The number of the drill's reviews.
 * @property {number} due The date of the next review, in milliseconds.
 */

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** The wait before each review. A drill that has passed them all is learnt. */
const WAITS = [10 * MINUTE, DAY, 3 * DAY, 7 * DAY, 21 * DAY, 60 * DAY];
/** How many mirror images a position has. */
const IMAGES = 3;

/** The drills that the user has dropped, each with the date. */
export const dropList = new StoredList("matebase.dropped.v1", {
  /** @type {(entry: any) => entry is {key: string, date: string}} */
  isSound: (entry) => typeof entry?.key === "string" && !Number.isNaN(Date.parse(entry.date)),
  idOf: ({ key }) => key,
  compare: (a, b) => Date.parse(a.date) - Date.parse(b.date),
});

/** What a drill and its reviews share. @type {(record: DrillRecord) => string} */
const keyOf = ({ goal, fen, review }) => `${goal} ${review?.fen ?? fen}`;

/** @type {(old: Review | undefined, record: DrillRecord) => Review | undefined} */
function afterGame(old, record) {
  const time = Date.parse(record.date);
  const tries = (old?.tries ?? 0) + Number(Boolean(record.review));
  // A failure that was taken back has left a record of a pass.
  const hasFailed = !record.passed || record.takeBacks > 0;
  if (!hasFailed && !(old && record.review && time >= old.due)) return old && { ...old, tries };
  const passes = hasFailed ? 0 : (old?.passes ?? 0) + Number(record.hints === 0);
  const wait = WAITS[passes];
  const drill = old?.drill ?? { ...record, fen: record.review?.fen ?? record.fen };
  return wait === undefined ? undefined : { drill, passes, tries, due: time + wait };
}

/** The reviews to come, the soonest first. @returns {Review[]} */
export function reviews() {
  const dropped = dropList.byId();
  /** @type {Map<string, Review | undefined>} */
  const byDrill = new Map();
  for (const record of soundRecords()) {
    const key = keyOf(record);
    const drop = dropped.get(key);
    if (record.goal === "victor" || (drop && Date.parse(record.date) <= Date.parse(drop.date))) continue;
    byDrill.set(key, afterGame(byDrill.get(key), record));
  }
  return [...byDrill.values()].filter((review) => review !== undefined).sort((a, b) => a.due - b.due);
}

/** @type {(review: Review) => boolean} */
export const isDue = (review) => review.due <= Date.now();

/** Drops a drill until it is failed again, and gives the way to undo that. @type {(review: Review) => () => void} */
export function drop({ drill }) {
  const key = keyOf(drill);
  return dropList.replace(key, { key, date: new Date().toISOString() });
}

/**
 * A review's address. Each try has the next image, and another defence.
 * @type {(review: Review) => Record<string, string>}
 */
export function reviewQuery({ drill: { ending, goal, par, fen, seed }, tries }) {
  const depth = goal === "hold" ? [["depth", String(par)]] : [];
  const image = String(1 + (tries % IMAGES));
  return { mode: "drill", ending, goal, ...Object.fromEntries(depth), fen, image, seed: String(seed + tries + 1) };
}

/** When a review is due, as in "now" or "in 3 days". @type {(review: Review) => string} */
export function whenDue({ due }) {
  const left = due - Date.now();
  if (left <= 0) return "now";
  const words = new Intl.RelativeTimeFormat("en");
  if (left >= DAY - HOUR) return words.format(Math.round(left / DAY), "day");
  return left >= HOUR
    ? words.format(Math.round(left / HOUR), "hour")
    : words.format(Math.ceil(left / MINUTE), "minute");
}

/** What a finished game means for the drill's reviews, if anything. @type {(record: DrillRecord) => string} */
export function outlook(record) {
  const review = reviews().find(({ drill }) => keyOf(drill) === keyOf(record));
  if (review) return `It comes back for review, mirrored, ${whenDue(review)}.`;
  return record.review && record.passed ? "No more reviews of it are due." : "";
}

let timer = 0;

/** Shows beside the tab how many reviews are due. It looks again when the next one is, and sends the event "due". */
export function showDue() {
  const all = reviews();
  const due = all.filter(isDue).length;
  byId("due").textContent = due > 0 ? String(due) : "";
  clearTimeout(timer);
  const next = all[due];
  // A timer sleeps with its device, so it is never set for long.
  if (next) timer = setTimeout(lookAgain, Math.min(next.due - Date.now(), MINUTE));
}

function lookAgain() {
  const before = byId("due").textContent;
  showDue();
  if (byId("due").textContent !== before) dispatchEvent(new Event("due"));
}

document.addEventListener("visibilitychange", lookAgain);
