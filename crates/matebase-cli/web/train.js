// Train: the reviews that are due, the sets of drills from PGN, and the textbook.

import { address } from "./address.js";
import * as api from "./api.js";
import { backlogOf } from "./backlog.js";
import { lessonQuery, titleOf } from "./chooser.js";
import {
  byId,
  control,
  count,
  guarded,
  make,
  onSubmit,
  paragraph,
  pause,
  percent,
  rescueFocus,
  sentence,
} from "./dom.js";
import { isWhite, readFen, side } from "./fen.js";
import { soundRecords } from "./records.js";
import { drop, isDue, reviewQuery, reviews, showDue, whenDue } from "./reviews.js";
import { judgeSet, newSet, removeSet, setQuery, sets } from "./sets.js";
import { watchStoring } from "./storing.js";
import { offerUndo } from "./undo.js";
import { POLL_MS, attend, progressOf } from "./work.js";

/** @import {DrillRecord} from "./records.js" */
/** @import {DrillSet} from "./sets.js" */

/** The most bytes of PGN that the server allows, and that the static site takes too. */
const LARGEST_PGN = 8 << 20;
/** A longer list is folded away. */
const MOST_UNFOLDED = 12;

/** The set whose games are being judged, and the way to stop that. @type {{id?: string, stop: () => void} | null} */
let judging = null;

/** @type {import("./address.js").Mode} */
export async function train(_, signal) {
  showSets();
  const chapters = await attend({ host: byId("reviews"), title: "Asking", signal }, api.textbook);
  signal.throwIfAborted();
  const lessons = chapters.flatMap((chapter) => chapter.lessons);
  showReviews(lessons);
  showTextbook(chapters);
  addEventListener("due", () => showReviews(lessons), { signal });
}

/** @type {(fen: string, goal: string) => string} */
const aimOf = (fen, goal) => `${side(readFen(fen).white)} to ${goal === "win" ? "win" : "draw"}`;

/** A position's men, as in "Kb6 Qc1 against Ka8". @type {(fen: string) => string} */
function menOf(fen) {
  const men = Object.entries(readFen(fen).men);
  const ofRole = (/** @type {string} */ role) =>
    men.filter(([, man]) => man === role).map(([square]) => role.toUpperCase().replace("P", "") + square);
  const ofSide = (/** @type {boolean} */ white) =>
    [..."KQRBNPkqrbnp"].filter((role) => isWhite(role) === white).flatMap(ofRole);
  return `${ofSide(true).join(" ")} against ${ofSide(false).join(" ")}`;
}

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
    const { ending, fen, goal, date } = review.drill;
    const failed = new Date(date).toLocaleDateString();
    const detail = `${aimOf(fen, goal)}: ${menOf(fen)}. Failed on ${failed}. Due ${whenDue(review)}.`;
    const title = titleOf(ending, lessons);
    const onclick = undoable(
      `Dropped: ${title}.`,
      () => drop(review),
      () => showReviews(lessons),
    );
    const button = make("button", { onclick, ariaLabel: `Drop ${title}, ${aimOf(fen, goal)}: ${menOf(fen)}` }, "Drop");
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

/** What a set holds and lacks. @type {(set: DrillSet, summary: string) => HTMLElement[]} */
function describe({ name, player, notes, unjudged, unsettled }, summary) {
  const noted = notes.map((note) => make("li", { className: "warn" }, sentence(api.withoutOptions(note))));
  return [
    make("h4", {}, player ? `${name}: the mistakes of ${player}` : name),
    paragraph(summary),
    paragraph(unjudged > 0 ? `Not judged: ${count(unjudged, "more game")}.` : "", "warn"),
    paragraph(
      unsettled ? `Not settled, and so not checked for mistakes: ${count(unsettled, "position")}.` : "",
      "warn",
    ),
    list(noted, "note"),
  ];
}

/** @type {(set: DrillSet, results: Map<string, boolean>) => HTMLElement} */
function setCard(set, results) {
  const { name, drills, games, unjudged } = set;
  const open = drills.filter((drill) => !results.get(drill.fen));
  const next = open.find((drill) => !results.has(drill.fen)) ?? open[0];
  const summary = `${count(drills.length, "drill")} from ${count(games, "game")}; ${drills.length - open.length} passed.`;
  const remove = () => {
    if (judging?.id === set.id) judging.stop();
    return removeSet(set);
  };
  const entries = drills.map((drill, i) => {
    const title = `${i + 1}. ${drill.material}, ${aimOf(drill.fen, drill.goal)}`;
    return entry(setQuery(set, drill), title, drill.title, mark(results.get(drill.fen)));
  });
  const removal = make("button", { onclick: undoable(`Removed: ${name}.`, remove, showSets) }, "Remove");
  if (unjudged > 0 && !judging) {
    const resume = make("button", { onclick: guarded(() => judge(name, async () => set)) }, "Judge the rest");
    backlogOf(set.id).then((endings) => endings && removal.before(resume));
  }
  const start = next ? startLink(setQuery(set, next), open.length < drills.length ? "Go on" : "Start") : "";
  const buttons = make("div", { className: "bar" }, start, removal);
  return make("div", { className: "card" }, ...describe(set, summary), buttons, list(entries, "drill"));
}

/** @type {(name: string, pgn: Blob) => Promise<void>} */
async function readPgn(name, pgn) {
  if (pgn.size > LARGEST_PGN) throw new Error(`${name} is larger than ${LARGEST_PGN >> 20} MiB; split it`);
  // What was pasted is sent as UTF-8, whatever the field says.
  const ids = ["player", "letters", ...(pgn instanceof File ? ["encoding"] : [])];
  const options = Object.fromEntries(ids.map((id) => [id, control(id).value.trim()]));
  await judge(name, async (signal) => newSet(name, options.player ?? "", await api.games(pgn, options, signal)));
}

/**
 * Judges the games of the set that `read` gives. The work goes on if the user leaves meanwhile.
 * @type {(name: string, read: (signal: AbortSignal) => Promise<DrillSet>) => Promise<void>}
 */
async function judge(name, read) {
  const work = new AbortController();
  const { signal } = work;
  const stop = () => work.abort();
  const text = paragraph(`Reading ${name}…`);
  const share = make("span");
  const bar = make("progress", { ariaLabel: "Games judged" });
  const buttons = make("div", { className: "bar" }, bar, make("button", { onclick: stop }, "Stop"));
  const card = make("div", { className: "card" }, text, buttons);
  byId("judging").replaceChildren(card);
  control("pgn-fields").disabled = true;
  judging = { stop };
  showShare(share, signal).catch(() => {});
  try {
    const stored = await read(signal);
    judging.id = stored.id;
    showSets();
    /** @type {(ending: api.Ending, done: number) => void} */
    const onGame = ({ game, material }, done) => {
      text.replaceChildren(`Judging game ${game} of ${stored.games}: ${material}…`, share);
      bar.value = done;
    };
    const set = await judgeSet(stored, 1000 * Number(control("budget").value), onGame, signal);
    const summary = `Nothing to drill in ${count(stored.games, "game")}, so no set is kept.`;
    if (set?.drills.length === 0) card.after(make("div", { className: "card" }, ...describe(set, summary)));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    stop();
    judging = null;
    card.remove();
    control("pgn-fields").disabled = false;
    showSets();
    watchStoring();
  }
  (byId("judging").firstElementChild ?? byId("sets").firstElementChild)?.scrollIntoView({ block: "nearest" });
}

/** Shows how far the work on one game has come, until the signal is aborted. @type {(host: HTMLElement, signal: AbortSignal) => Promise<void>} */
async function showShare(host, signal) {
  for (;;) {
    await pause(POLL_MS, signal);
    const fraction = progressOf(await api.queue(signal), "answer");
    host.textContent = fraction ? ` ${percent(fraction)}` : "";
  }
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
