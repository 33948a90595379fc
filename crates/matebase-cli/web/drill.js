// Drill: win a position, or hold it. The address holds all that it takes to share one.

import { navigate, randomSeed, seedOf, wholeNumber } from "./address.js";
import * as api from "./api.js";
import { newGame, savedGame } from "./attempt.js";
import * as board from "./board.js";
import { fillForm, lessonQuery, offerLessons, titleOf, wishQuery } from "./chooser.js";
import { byId, count, make, paragraph } from "./dom.js";
import { readFen, side } from "./fen.js";
import { keepRecord } from "./records.js";
import { isDue, outlook, reviewQuery, reviews, showDue } from "./reviews.js";
import { setQuery, sets } from "./sets.js";
import { Sparring, askSolver, proveGoal, reaches, resetPanel, solve } from "./sparring.js";
import { movesOf } from "./words.js";
import { attend, build } from "./work.js";

/**
 * What the address asks for. With a `fen`, the name may be empty, and so may the goal, which the position then gives.
 * An `image` makes it a review, of that mirror image of the `fen`.
 * @typedef {import("./chooser.js").Wish & {seed: number, fen: string | null, image: number, lesson?: api.Lesson}} Order
 */
/**
 * Where a drill comes from, and where it leads.
 * @typedef {{title: string, about?: string, next?: () => Record<string, string>}} Course
 */

const HOLD_FOR = 15;
const TRAIN = { mode: "train" };

/** @type {import("./address.js").Mode} */
export async function drill(query, signal) {
  resetPanel();
  showTask("Drill an ending", "The solver defends, and each of your moves is judged.");
  const chapters = await askSolver(api.textbook, signal);
  signal.throwIfAborted();
  offerLessons(chapters);
  const lessons = chapters.flatMap((chapter) => chapter.lessons);
  const order = readOrder(query, lessons);
  byId("choice").classList.toggle("alone", !order.name && !order.fen);
  if (!order.name && !order.fen) return;
  if (order.name && !order.image) fillForm(order);
  else byId("choice").hidden = true;

  const game = savedGame() ?? (await setUp(order, signal));
  const { white } = readFen(game.fen);
  board.face(game.fen, !white);
  if (game.moves.length === 0) board.show({ fen: game.fen, closed: "the position is not solved yet" });
  const { start, goal } = await solveStart(game.fen, order.goal, signal);
  const holdFor = goal === "hold" ? (order.depth ?? HOLD_FOR) : null;
  const par = holdFor ?? movesOf(start.solved?.dtm50 ?? 0);
  const ending = order.name || start.material;
  const { seed, fen, image } = order;
  // Only a table has random positions to go on with.
  const course = start.solved?.source === "table" ? order : { ...order, name: "" };
  const { title, about, next } = courseOf(course, titleOf(ending, lessons), lessons, query.get("set"));

  const aim = holdFor ? `hold the draw for ${count(holdFor, "move")}` : "win";
  const target = holdFor || order.hidesPar || !par ? "" : `Par: ${count(par, "move")}. `;
  const opening = game.opening && `${side(!white)} was lost, and has played ${game.opening}.`;
  const facts = `${title}. ${target}Seed ${seed}: share this page's address.`;
  showTask(`${side(white)} to play and ${aim}`, facts, about ?? opening);
  byId("help").hidden = false;
  byId("next").hidden = !next;
  byId("next").onclick = () => next && navigate(next());
  const review = fen && image ? { review: { fen, image } } : {};
  /** @type {(result: import("./records.js").DrillResult) => void} */
  const onEnd = (result) => finish({ ending, goal, seed, fen: start.fen, par, ...result, ...review });
  await new Sparring(game, start, { holdFor, exact: false, seed, signal, onEnd }).resume();
}

/** @type {(query: URLSearchParams, lessons: api.Lesson[]) => Order} */
function readOrder(query, lessons) {
  const name = query.get("ending") ?? "";
  const fen = query.get("fen");
  const lesson = lessons.find((lesson) => lesson.name === name);
  const goal = lesson?.goal ?? query.get("goal");
  return {
    name,
    goal: goal === "hold" ? goal : goal || name ? "win" : "",
    depth: wholeNumber(query, "depth", 9999) || null,
    hidesPar: query.get("par") === "hidden",
    seed: seedOf(query) ?? 0,
    fen,
    image: (fen && wholeNumber(query, "image", 3)) || 0,
    lesson,
  };
}

/** @type {(order: Order, title: string, lessons: api.Lesson[], setId: string | null) => Course} */
function courseOf(order, title, lessons, setId) {
  const { lesson } = order;
  if (order.image) {
    // A review that is skipped is still due, and must not come straight back.
    const nextDue = () => reviews().find((review) => isDue(review) && review.drill.fen !== order.fen);
    return { title: `Review, mirrored: ${title}`, next: () => onTo(nextDue(), reviewQuery) };
  }
  if (lesson) {
    return { title, about: lesson.idea, next: () => onTo(lessons[lessons.indexOf(lesson) + 1], lessonQuery) };
  }
  const set = sets().find(({ id }) => id === setId);
  const place = set?.drills.findIndex(({ fen }) => fen === order.fen) ?? -1;
  const here = set?.drills[place];
  if (set && here) {
    const refutation = here.refutation ? ` It is refuted by ${here.refutation}.` : "";
    return {
      title: `Drill ${place + 1} of ${set.drills.length}: ${here.title}`,
      about: here.played ? `In the game, ${here.played} went wrong.${refutation}` : "",
      next: () => onTo(set.drills[place + 1], (drill) => setQuery(set, drill)),
    };
  }
  return { title, next: order.name ? () => wishQuery(order, randomSeed()) : undefined };
}

/**
 * The address of what comes next; after the last, Train's address.
 * @type {<T>(next: T | undefined, queryOf: (next: T) => Record<string, string>) => Record<string, string>}
 */
const onTo = (next, queryOf) => (next ? queryOf(next) : TRAIN);

/** @type {(heading: string, facts: string, about?: string) => void} */
function showTask(heading, facts, about = "") {
  byId("task").replaceChildren(make("h2", {}, heading), paragraph(about), paragraph(facts, "soft"));
}

/** @type {(record: import("./records.js").DrillRecord) => void} */
function finish(record) {
  keepRecord(record);
  byId("feedback").append(paragraph(outlook(record), "soft"));
  showDue();
}

/** @type {(order: Order, signal: AbortSignal) => Promise<import("./attempt.js").Attempt>} */
async function setUp(order, signal) {
  const { fen, goal, image, lesson, seed } = order;
  /** @type {(fen: string, image: number) => Promise<string>} */
  const imageOf = (fen, image) => askSolver((signal) => api.image(fen, image, signal), signal);
  if (!fen) return newGame(await (lesson ? imageOf(lesson.fen, seed % 2) : pick(order, signal)));
  const given = await imageOf(fen, image);
  if (goal) return newGame(given);
  board.show({ fen: given, closed: "the position is not solved yet" });
  const game = { fen: given, moves: [] };
  const position = await settle(game, goal, signal);
  if (position.end) throw new Error(`the game is over already, by ${position.end}`);
  if (position.solved?.category !== "loss") return newGame(given);
  const task = { host: byId("working"), title: "Choosing a move", signal };
  const opening = await attend(task, (signal) => api.defence(game, position, seed, signal));
  return { ...newGame(opening.fen), opening: opening.san };
}

/** A random position, which takes the whole table. @type {(order: Order, signal: AbortSignal) => Promise<string>} */
async function pick({ name, goal, depth, seed }, signal) {
  /** @type {import("./work.js").Task} */
  const task = { host: byId("working"), title: "Setting up", material: name, kind: "scan", signal };
  const ask = () => attend(task, (signal) => api.pick(name, goal, goal === "win" ? depth : null, seed, signal));
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof api.Refusal && error.missing)) throw error;
    await build(error.missing, task.host, signal);
    return ask();
  }
}

/**
 * Solves a position or else proves it, as far as a goal needs.
 * @type {(game: api.Game, goal: string, signal: AbortSignal) => Promise<api.Position>}
 */
async function settle(game, goal, signal) {
  let position = await askSolver((signal) => api.known(game, signal), signal);
  if (position.unsolved?.missing) position = await solve(game, false, signal, position.material);
  const { unsolved, provable } = position;
  // To try again only helps where there is something to solve.
  if (unsolved && !provable) throw new api.Refusal(unsolved);
  return proveGoal(game, position, goal, signal);
}

/** @type {(fen: string, wanted: string, signal: AbortSignal) => Promise<{start: api.Position, goal: string}>} */
async function solveStart(fen, wanted, signal) {
  const game = { fen, moves: [] };
  const start = await settle(game, wanted, signal);
  const { end, material, solved } = start;
  const goal = wanted || (solved?.category === "win" ? "win" : "hold");
  if (end || !solved || !reaches(solved, goal)) {
    const proved = end || solved?.category ? "" : "proved ";
    throw new Error(`this position has no ${proved}${goal === "win" ? "win to find" : "draw to hold"}`);
  }
  const lacksPar = goal === "win" && solved.source === "table" && !solved.dtm50;
  return { start: lacksPar ? await solve(game, true, signal, material) : start, goal };
}
