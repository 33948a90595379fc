// The results of drills, kept in the browser.
//
// What is under a released key must stay readable: a new shape takes a new key, and reads the old one too.

import { address, byId, complain, make, paragraph } from "./dom.js";

/**
 * @typedef {{date: string, ending: string, goal: string, seed: number, fen: string, par: number,
 *   passed: boolean, moves: number, hints: number, takeBacks: number}} DrillRecord
 */

const KEY = "matebase.records.v1";
const SHOWN = 200;
/** @type {Record<string, string>} */
const GOALS = { win: "Win", hold: "Hold", victor: "Victor" };

/** It throws at what it cannot read, so that nothing is ever written over that. @returns {DrillRecord[]} */
function load() {
  const records = JSON.parse(localStorage.getItem(KEY) ?? "[]");
  if (!Array.isArray(records)) throw new Error("they are not a list");
  return records;
}

/** @type {(record: Omit<DrillRecord, "date">) => void} */
export function addRecord(record) {
  try {
    localStorage.setItem(KEY, JSON.stringify([...load(), { date: new Date().toISOString(), ...record }]));
  } catch (error) {
    complain(`this result could not be added to your records: ${/** @type {Error} */ (error).message}`);
  }
}

export async function showRecords() {
  const records = load();
  /** @type {(tag: "th" | "td", cells: (Node | string)[]) => HTMLElement} */
  const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const rows = records
    .slice(-SHOWN)
    .reverse()
    .map((record) =>
      row("td", [
        new Date(record.date).toLocaleDateString(),
        make("a", { href: address({ fen: record.fen }) }, record.ending),
        GOALS[record.goal] ?? record.goal,
        record.passed ? "✓ Passed" : "✗ Failed",
        `${record.moves} / ${record.par}`,
        String(record.hints + record.takeBacks),
      ]),
    );
  const passed = records.filter((record) => record.passed).length;
  byId("records").replaceChildren(
    paragraph(
      records.length === 0
        ? "No drill has been finished in this browser yet."
        : `${passed} of ${records.length} passed. They are kept in this browser only.`,
      "soft",
    ),
    ...(rows.length === 0
      ? []
      : [make("table", {}, row("th", ["Date", "Ending", "Goal", "Result", "Moves / par", "Helps"]), ...rows)]),
  );
}

byId("export").onclick = () => {
  const text = `{"version": 1, "records": ${localStorage.getItem(KEY) ?? "[]"}}\n`;
  make("a", {
    href: URL.createObjectURL(new Blob([text], { type: "application/json" })),
    download: "matebase-records.json",
  }).click();
};
