// The results of drills, kept in the browser.
//
// What is under a released key must stay readable: a record may gain a field, but any other new shape takes
// a new key, and reads the old one too. Nothing that cannot be read is ever written over.

import { address } from "./address.js";
import { byId, complain, control, count, guarded, make, messageOf, paragraph, rescueFocus } from "./dom.js";
import { loadList, parse, setAside, store, storedText } from "./storage.js";

/**
 * @typedef {{date: string, ending: string, goal: string, seed: number, fen: string, par: number,
 *   passed: boolean, moves: number, hints: number, takeBacks: number,
 *   review?: {fen: string, image: number}}} DrillRecord A review names the position that its own is an image of.
 */

const KEY = "matebase.records.v1";
const PAGE = 200;
const GOALS = new Map(Object.entries({ win: "Win", hold: "Hold", victor: "Victor" }));
const FIELDS = Object.entries({
  string: ["date", "ending", "goal", "fen"],
  number: ["seed", "par", "moves", "hints", "takeBacks"],
  boolean: ["passed"],
});

/** @type {(entry: any) => entry is DrillRecord} */
const isRecord = (entry) =>
  FIELDS.every(([type, names]) => names.every((name) => typeof entry?.[name] === type)) &&
  !Number.isNaN(Date.parse(entry.date)) &&
  (!entry.review || typeof entry.review.fen === "string");

/** What two records of one game share. @type {(record: DrillRecord) => string} */
const gameOf = ({ date, goal, fen }) => `${date} ${goal} ${fen}`;

/** Every entry, whether or not it is a record. @returns {unknown[]} */
function load() {
  const entries = parse(storedText(KEY));
  if (!Array.isArray(entries)) throw new Error("your records are damaged; Records can export them, and start afresh");
  return entries;
}

/** The oldest first. @type {() => DrillRecord[]} */
export const soundRecords = () =>
  loadList(KEY)
    .filter(isRecord)
    .sort((a, b) => Date.parse(a.date) - Date.parse(b.date));

/** Adds a game's record, or replaces the one that it has. @type {(record: DrillRecord) => void} */
export function keepRecord(record) {
  try {
    const entries = load();
    const old = entries.findIndex((entry) => isRecord(entry) && gameOf(entry) === gameOf(record));
    entries[old < 0 ? entries.length : old] = record;
    store(KEY, JSON.stringify(entries));
  } catch (error) {
    complain(`this result was not recorded: ${messageOf(error)}`);
  }
}

/** @type {import("./address.js").Mode} */
export async function records() {
  byId("imported").textContent = "";
  render(PAGE);
}

/** @type {(tag: "th" | "td", cells: (Node | string)[]) => HTMLElement} */
const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));

/** @type {(record: DrillRecord) => HTMLElement} */
function recordRow({ date, ending, goal, seed, fen, par, passed, moves, hints, takeBacks, review }) {
  const image = review && { fen: review.fen, image: String(review.image) };
  const drill = { mode: "drill", ending, goal, depth: String(par), fen, ...image };
  const retry = address({ ...(goal === "victor" ? { mode: "victor" } : drill), seed: String(seed) });
  return row("td", [
    new Date(date).toLocaleDateString(),
    make("a", { href: address({ fen }) }, ending),
    `${GOALS.get(goal) ?? goal}${review ? ", review" : ""}`,
    passed ? "✓ Passed" : "✗ Failed",
    `${moves} / ${par}`,
    String(hints + takeBacks),
    make("a", { href: retry }, "Retry"),
  ]);
}

/** Lists the latest records. @type {(most: number) => void} */
function render(most) {
  const entries = parse(storedText(KEY));
  byId("afresh").hidden = Array.isArray(entries);
  byId("more").hidden = true;
  if (!Array.isArray(entries)) {
    const text = "Your records are damaged, and cannot be read. Export saves them as they are.";
    return byId("records").replaceChildren(paragraph(text, "bad"));
  }
  const sound = soundRecords();
  const damaged = entries.length - sound.length;
  const passed = sound.filter((record) => record.passed).length;
  const summary = `${passed} of ${sound.length} passed. They are kept in this browser only.`;
  const heading = row("th", ["Date", "Ending", "Goal", "Result", "Moves / par", "Helps", ""]);
  byId("records").replaceChildren(
    paragraph(sound.length > 0 ? summary : "No drill has been finished in this browser yet.", "soft"),
    paragraph(damaged > 0 ? `Left out of this list: ${count(damaged, "damaged record")}.` : "", "warn"),
    sound.length > 0 ? make("table", {}, heading, ...sound.slice(-most).reverse().map(recordRow)) : "",
  );
  byId("more").hidden = sound.length <= most;
  byId("more").onclick = () => render(most + PAGE);
  rescueFocus(byId("side"));
}

/** Adds the games of an export that are not here yet, and says what it did. @type {(text: string) => string} */
function merge(text) {
  const file = parse(text);
  if (file?.version > 1) throw new Error("these records are from a newer Matebase");
  const offered = Array.isArray(file) ? file : file?.records;
  if (!Array.isArray(offered)) throw new Error("this file is not an export of records");
  const entries = load();
  const known = new Set(entries.filter(isRecord).map(gameOf));
  const sound = offered.filter(isRecord);
  const fresh = sound.filter((record) => !known.has(gameOf(record)));
  store(KEY, JSON.stringify([...entries, ...fresh]));
  const others = `Already here: ${sound.length - fresh.length}. Damaged: ${offered.length - sound.length}.`;
  return `Imported ${count(fresh.length, "record")}. ${others}`;
}

byId("export").onclick = guarded(() => {
  const text = `{"version": 1, "records": ${storedText(KEY)}}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: "matebase-records.json" }).click();
});
byId("import").onclick = () => byId("import-file").click();
byId("import-file").onchange = guarded(async () => {
  const text = await control("import-file").files?.[0]?.text();
  control("import-file").value = "";
  if (text === undefined) return;
  byId("imported").textContent = merge(text);
  render(PAGE);
});
byId("afresh").onclick = guarded(() => {
  setAside(KEY);
  render(PAGE);
});
