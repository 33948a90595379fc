// Train: the reviews that are due, the sets of drills from PGN, and the textbook.

import { address } from "./address.js";
import * as api from "./api.js";
import { byId, control, count, guarded, make, onSubmit, paragraph, rescueFocus, sentence } from "./dom.js";
import { lessonQuery, titleOf } from "./chooser.js";
import { readFen, side } from "./fen.js";
import { soundRecords } from "./records.js";
import { drop, isDue, reviewQuery, reviews, showDue, whenDue } from "./reviews.js";
import { makeSet, removeSet, setQuery, sets } from "./sets.js";
import { offerUndo } from "./undo.js";

/** @import {DrillRecord} from "./records.js" */
/** @import {DrillSet} from "./sets.js" */

/** In bytes, as the server allows. */
const LARGEST_PGN = 8 << 20;
/** A longer list is folded away. */
const MOST_UNFOLDED = 12;

/** @type {import("./address.js").Mode} */
export async function train(_, signal) {
  showSets();
  const chapters = await api.textbook();
  signal.throwIfAborted();
  const lessons = chapters.flatMap((chapter) => chapter.lessons);
  showReviews(lessons);
  showTextbook(chapters);
}

/** @type {(fen: string, goal: string) => string} */
const aimOf = (fen, goal) => `${side(readFen(fen).white)} to ${goal === "win" ? "win" : "draw"}`;

/** @type {(query: Record<string, string>, title: string, detail: string, last: Node | string) => HTMLElement} */
function entry(query, title, detail, last) {
  const text = make("div", {}, make("a", { href: address(query) }, title), paragraph(detail, "soft small"));
  return make("li", {}, text, last);
}

/** @type {(entries: HTMLElement[], noun: string) => HTMLElement} */
function list(entries, noun) {
  const all = make("ul", { className: "drills" }, ...entries);
  if (entries.length <= MOST_UNFOLDED) return all;
  return make("details", {}, make("summary", {}, count(entries.length, noun)), all);
}

/** The latest result of each drill, reviews aside. @type {(keyOf: (record: DrillRecord) => string) => Map<string, boolean>} */
function resultsBy(keyOf) {
  const records = soundRecords().filter((record) => !record.review);
  return new Map(records.map((record) => [keyOf(record), record.passed]));
}

/** @type {(passed: boolean | undefined) => Node | string} */
const mark = (passed) =>
  passed === undefined ? "" : make("span", { className: passed ? "good" : "bad" }, passed ? "✓ Passed" : "✗ Failed");

/** @type {(query: Record<string, string>, label: string) => HTMLElement} */
const startLink = (query, label) => make("a", { className: "button primary", href: address(query) }, label);

/**
 * A button's handler, for a deed that gives the way to undo it.
 * @type {(text: string, deed: () => () => void, show: () => void) => () => Promise<void>}
 */
const undoable = (text, deed, show) =>
  guarded(() => {
    const undo = deed();
    show();
    offerUndo(text, () => {
      undo();
      show();
    });
  });

/** @type {(lessons: api.Lesson[]) => void} */
function showReviews(lessons) {
  const all = reviews();
  const due = all.filter(isDue);
  const entries = all.map((review) => {
    const { ending, fen, goal } = review.drill;
    const detail = `${goal === "win" ? "Win" : "Hold"}. Due ${whenDue(review)}.`;
    const title = titleOf(ending, lessons);
    const onclick = undoable(
      `Dropped: ${title}.`,
      () => drop(review),
      () => showReviews(lessons),
    );
    const button = make("button", { onclick, ariaLabel: `Drop ${title}, ${aimOf(fen, goal)}` }, "Drop");
    return entry(reviewQuery(review), title, detail, button);
  });
  const idle = all[0]
    ? `Nothing is due. The next comes ${whenDue(all[0])}.`
    : "A drill that you fail comes back here, mirrored, at growing intervals.";
  byId("reviews").replaceChildren(
    due[0] ? startLink(reviewQuery(due[0]), `Review ${count(due.length, "drill")}`) : paragraph(idle, "soft"),
    list(entries, "drill"),
  );
  showDue();
  rescueFocus(byId("side"));
}

/** @type {(chapters: api.Chapter[]) => void} */
function showTextbook(chapters) {
  const results = resultsBy((record) => record.ending);
  /** @type {(lesson: api.Lesson) => HTMLElement} */
  const lessonEntry = (lesson) =>
    entry(lessonQuery(lesson), lesson.title, aimOf(lesson.fen, lesson.goal), mark(results.get(lesson.name)));
  byId("textbook").replaceChildren(
    ...chapters.flatMap(({ title, lessons }) => [make("h3", {}, title), list(lessons.map(lessonEntry), "position")]),
  );
}

function showSets() {
  const results = resultsBy((record) => record.fen);
  byId("sets").replaceChildren(...sets().map((set) => setCard(set, results)));
  rescueFocus(byId("sets"));
}

/** @type {(set: DrillSet, results: Map<string, boolean>) => HTMLElement} */
function setCard(set, results) {
  const { name, drills, notes, games, unjudged, unsettled } = set;
  const open = drills.filter((drill) => !results.get(drill.fen));
  const next = open.find((drill) => !results.has(drill.fen)) ?? open[0];
  const summary =
    drills.length > 0
      ? `${count(drills.length, "drill")} from ${count(games, "game")}; ${drills.length - open.length} passed.`
      : `Nothing to drill in ${count(games, "game")}.`;
  const onclick = undoable(`Removed: ${name}.`, () => removeSet(set), showSets);
  const entries = drills.map((drill, i) => {
    const title = `${i + 1}. ${drill.material}, ${aimOf(drill.fen, drill.goal)}`;
    return entry(setQuery(set, drill), title, drill.title, mark(results.get(drill.fen)));
  });
  const noted = notes.map((note) => make("li", { className: "warn" }, sentence(note)));
  return make(
    "div",
    { className: "card" },
    make("h4", {}, name),
    paragraph(summary),
    paragraph(unjudged > 0 ? `Not judged: ${count(unjudged, "more game")}.` : "", "warn"),
    paragraph(
      unsettled ? `Not settled, and so not checked for mistakes: ${count(unsettled, "position")}.` : "",
      "warn",
    ),
    list(noted, "note"),
    make(
      "div",
      { className: "bar" },
      next ? startLink(setQuery(set, next), open.length < drills.length ? "Go on" : "Start") : "",
      make("button", { onclick }, "Remove"),
    ),
    list(entries, "drill"),
  );
}

/** The work goes on if the user leaves meanwhile. @type {(name: string, pgn: Blob) => Promise<void>} */
async function readPgn(name, pgn) {
  if (pgn.size > LARGEST_PGN) throw new Error(`${name} is larger than ${LARGEST_PGN >> 20} MiB; split it`);
  const work = new AbortController();
  const text = paragraph(`Reading ${name}…`);
  const bar = make("progress", { ariaLabel: "Games judged" });
  const stop = make("button", { onclick: () => work.abort() }, "Stop");
  const card = make("div", { className: "card" }, text, make("div", { className: "bar" }, bar, stop));
  byId("judging").replaceChildren(card);
  control("pgn-fields").disabled = true;
  try {
    // What was pasted is sent as UTF-8, whatever the field says.
    const ids = ["player", "letters", ...(pgn instanceof File ? ["encoding"] : [])];
    const options = Object.fromEntries(ids.map((id) => [id, control(id).value.trim()]));
    const read = await api.games(pgn, options, work.signal);
    /** @type {(ending: api.Ending, done: number) => void} */
    const onGame = ({ game, material }, done) => {
      text.textContent = `Judging game ${game} of ${read.games}: ${material}…`;
      bar.value = done / read.endings.length;
    };
    await makeSet(name, read, 1000 * Number(control("budget").value), onGame, work.signal);
  } catch (error) {
    if (!work.signal.aborted) throw error;
  } finally {
    card.remove();
    control("pgn-fields").disabled = false;
    showSets();
  }
  byId("sets").firstElementChild?.scrollIntoView({ block: "nearest" });
}

onSubmit(
  "pgn-form",
  guarded(() => readPgn("Pasted PGN", new Blob([control("pgn").value]))),
);
byId("open-pgn").onclick = () => byId("pgn-file").click();
byId("pgn-file").onchange = guarded(() => {
  const [file] = control("pgn-file").files ?? [];
  control("pgn-file").value = "";
  return file && readPgn(file.name, file);
});
