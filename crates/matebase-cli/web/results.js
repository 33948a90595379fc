// The Records tab: the table of results, with export and import.

import { address } from "./address.js";
import * as api from "./api.js";
import { exportAll, importAll } from "./backup.js";
import { titleOf } from "./chooser.js";
import { byId, control, count, guarded, make, paragraph, rescueFocus } from "./dom.js";
import { isRecord, recordList, soundRecords } from "./records.js";
import { showDue } from "./reviews.js";
import { sets } from "./sets.js";

const PAGE = 200;
const GOALS = new Map(Object.entries({ win: "Win", hold: "Hold", victor: "Victor" }));

/** @type {api.Lesson[]} */
let lessons = [];
/** The most records that the table has room for. */
let listed = PAGE;

/** @type {import("./address.js").Mode} */
export async function records(_, signal) {
  byId("imported").textContent = "";
  render(PAGE);
  if (lessons.length > 0) return;
  // The records can be read and exported without the solver, which only knows the titles.
  const chapters = await api.textbook(signal).catch(() => []);
  lessons = chapters.flatMap((chapter) => chapter.lessons);
  if (!signal.aborted) render(listed);
}

/** @type {(tag: "th" | "td", cells: (Node | string)[]) => HTMLElement} */
const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));

/** @type {(record: import("./records.js").DrillRecord, setIds: Map<string, string>) => HTMLElement} */
function recordRow({ date, ending, goal, seed, fen, par, passed, moves, hints, takeBacks, review }, setIds) {
  const image = review && { fen: review.fen, image: String(review.image) };
  const set = !review && setIds.get(`${goal} ${fen}`);
  const drill = { mode: "drill", ending, goal, depth: String(par), fen, ...image, ...(set && { set }) };
  const retry = address({ ...(goal === "victor" ? { mode: "victor", fen } : drill), seed: String(seed) });
  return row("td", [
    new Date(date).toLocaleDateString(),
    make("a", { href: address({ fen }) }, titleOf(ending, lessons)),
    `${GOALS.get(goal) ?? goal}${review ? ", review" : ""}`,
    passed ? "✓ Passed" : "✗ Failed",
    moves > 0 ? `${moves} / ${par || "–"}` : "–",
    String(hints + takeBacks),
    make("a", { href: retry }, "Retry"),
  ]);
}

/** Lists the latest records. @type {(most: number) => void} */
function render(most) {
  listed = most;
  const entries = recordList.entries();
  byId("afresh").hidden = Boolean(entries);
  byId("more").hidden = true;
  if (!entries) {
    const text = "Your records are damaged, and cannot be read. Export saves them as they are.";
    return byId("records").replaceChildren(paragraph(text, "bad"));
  }
  const sound = soundRecords();
  const damaged = entries.filter((entry) => !isRecord(entry)).length;
  const passed = sound.filter((record) => record.passed).length;
  const summary = `${passed} of ${sound.length} passed. They are kept in this browser only.`;
  const setIds = new Map(sets().flatMap(({ id, drills }) => drills.map(({ goal, fen }) => [`${goal} ${fen}`, id])));
  const latest = sound.slice(-most).reverse();
  const heading = row("th", ["Date", "Ending", "Goal", "Result", "Moves / par", "Helps", ""]);
  byId("records").replaceChildren(
    paragraph(sound.length > 0 ? summary : "No drill has been finished in this browser yet.", "soft"),
    paragraph(damaged > 0 ? `Left out of this list: ${count(damaged, "damaged record")}.` : "", "warn"),
    sound.length > 0 ? make("table", {}, heading, ...latest.map((record) => recordRow(record, setIds))) : "",
  );
  byId("more").hidden = sound.length <= most;
  byId("more").onclick = () => render(most + PAGE);
  rescueFocus(byId("side"));
}

byId("export").onclick = guarded(() => {
  const href = URL.createObjectURL(new Blob([exportAll()], { type: "application/json" }));
  make("a", { href, download: "matebase-records.json" }).click();
});
byId("import").onclick = () => byId("import-file").click();
byId("import-file").onchange = guarded(async () => {
  const text = await control("import-file").files?.[0]?.text();
  control("import-file").value = "";
  if (text === undefined) return;
  byId("imported").textContent = "";
  try {
    byId("imported").textContent = importAll(text);
  } finally {
    // If the browser ran out of room, a part may have been stored.
    render(PAGE);
    showDue();
  }
});
byId("afresh").onclick = guarded(() => {
  recordList.setAside();
  render(PAGE);
});
