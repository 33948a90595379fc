// Drill: choose an ending, and win it or hold it. The address holds all that it takes to share one.

import { navigate, randomSeed, seedOf, wholeNumber } from "./address.js";
import * as api from "./api.js";
import * as board from "./board.js";
import { byId, control, count, make, onSubmit, paragraph } from "./dom.js";
import { readFen, side, writeBoard } from "./fen.js";
import { keepRecord } from "./records.js";
import { Sparring, newGame, resetPanel, savedGame, solve } from "./sparring.js";
import { movesOf } from "./words.js";
import { attend, build } from "./work.js";

/**
 * @typedef {object} Wish
 * @property {string} name A material, or a classic.
 * @property {string} goal "win" or "hold".
 * @property {number | null} depth The moves to mate, or to hold for.
 * @property {boolean} hidesPar
 */

/** A classic with a FEN is that position or its mirror image, and has one goal.
 * @type {Record<string, {title: string, goal?: string, depth?: number, fen?: string}>} */
const CLASSICS = {
  KQvK: { title: "Queen mate", depth: 8 },
  KRvK: { title: "Rook mate", depth: 12 },
  KBBvK: { title: "Two bishops", depth: 15 },
  KBNvK: { title: "Bishop and knight", depth: 25 },
  KPvK: { title: "King and pawn", depth: 18 },
  KQvKR: { title: "Queen against rook", depth: 20 },
  KQvKP: { title: "Queen against pawn", depth: 15 },
  KRvKP: { title: "Rook against pawn", depth: 20 },
  KRBvKR: { title: "Rook and bishop against rook", goal: "hold", depth: 20 },
  Lucena: { title: "Lucena position", goal: "win", fen: "1K1k4/1P6/8/8/8/8/r7/2R5 w" },
  Philidor: { title: "Philidor's defence", goal: "hold", fen: "4k3/7R/r7/3KP3/8/8/8/8 b" },
};
const HOLD_FOR = 15;

/** @type {(name: string) => (typeof CLASSICS)[string] | undefined} */
const classic = (name) => (Object.hasOwn(CLASSICS, name) ? CLASSICS[name] : undefined);

/** @type {import("./address.js").Mode} */
export async function drill(query, signal) {
  const name = query.get("ending");
  resetPanel();
  showTask("Drill an ending", "The defence is perfect, and each of your moves is judged.");
  if (!name) return;
  const goal = (classic(name)?.fen ? classic(name)?.goal : query.get("goal")) === "hold" ? "hold" : "win";
  const seed = seedOf(query) ?? 0;
  const depth = wholeNumber(query, "depth", 9999) || null;
  const wish = { name, goal, depth, hidesPar: query.get("par") === "hidden" };
  fillForm(wish);

  // A record's "Retry" names the position itself.
  const given = query.get("fen");
  const game = savedGame() ?? newGame(given ? await api.check(given, signal) : await setUp(wish, seed, signal));
  const { white } = readFen(game.fen);
  board.flip(!white);
  if (game.moves.length === 0) board.show({ fen: game.fen, closed: "the position is not solved yet" });
  const start = await solveStart(game.fen, goal, signal);
  const holdFor = goal === "hold" ? (depth ?? HOLD_FOR) : null;
  const par = holdFor ?? movesOf(start.solved?.dtm50 ?? 0);
  const aim = holdFor ? `hold the draw for ${count(holdFor, "move")}` : "win";
  const title = classic(name)?.title ?? start.material;
  const target = holdFor || wish.hidesPar || !par ? "" : `Par: ${count(par, "move")}. `;
  showTask(`${side(white)} to play and ${aim}`, `${title}. ${target}Seed ${seed}: share this page's address.`);
  byId("help").hidden = false;
  byId("next").onclick = () => navigate(addressOf(wish, String(randomSeed())));
  /** @type {(result: import("./sparring.js").Result) => void} */
  const onEnd = (result) => keepRecord({ ending: name, goal, seed, fen: start.fen, par, ...result });
  await new Sparring(game, start, { holdFor, exact: false, seed, signal, onEnd }).resume();
}

/** @type {(heading: string, text: string) => void} */
function showTask(heading, text) {
  byId("task").replaceChildren(make("h2", {}, heading), paragraph(text, "soft"));
}

/**
 * The FEN to start from. A random one takes the whole table.
 * @type {(wish: Wish, seed: number, signal: AbortSignal) => Promise<string>}
 */
async function setUp({ name, goal, depth }, seed, signal) {
  const fixed = classic(name)?.fen;
  if (fixed) return api.check(mirrored(fixed, seed % 2 === 1), signal);
  /** @type {import("./work.js").Task} */
  const task = { host: byId("working"), title: "Setting up", material: name, kind: "scan", signal };
  const pick = () => attend(task, (signal) => api.pick(name, goal, goal === "win" ? depth : null, seed, signal));
  try {
    return await pick();
  } catch (error) {
    if (!(error instanceof api.Refusal && error.missing)) throw error;
    await build(error.missing, task.host, signal);
    return pick();
  }
}

/** @type {(fen: string, goal: string, signal: AbortSignal) => Promise<api.Position>} */
async function solveStart(fen, goal, signal) {
  const game = { fen, moves: [] };
  let start = await api.position(game, { solve: false, count: false }, signal);
  const { material } = start;
  if (start.unsolved) start = await solve(game, false, signal, material);
  const category = start.solved?.category;
  const isFit = !start.end && (goal === "win" ? category === "win" : category !== "loss");
  if (!isFit) throw new Error(`this position has no ${goal === "win" ? "win to find" : "draw to hold"}`);
  return goal === "win" && !start.solved?.dtm50 ? solve(game, true, signal, material) : start;
}

/** @type {(fen: string, mirror: boolean) => string} */
function mirrored(fen, mirror) {
  const image = (/** @type {string} */ square) => "hgfedcba".charAt(square.charCodeAt(0) - 97) + square.charAt(1);
  const men = Object.entries(readFen(fen).men).map(([square, man]) => [mirror ? image(square) : square, man]);
  return `${writeBoard(Object.fromEntries(men))} ${fen.at(-1)}`;
}

/** @type {(wish: Wish, seed: string) => Record<string, string>} */
function addressOf({ name, goal, depth, hidesPar }, seed) {
  const par = hidesPar ? [["par", "hidden"]] : [];
  return { mode: "drill", ending: name, goal, depth: String(depth ?? ""), seed, ...Object.fromEntries(par) };
}

/** @type {(wish: Wish) => void} */
function fillForm({ name, goal, depth, hidesPar }) {
  control("classic").value = classic(name) ? name : "";
  if (!classic(name)) control("material").value = name;
  control("goal").value = goal;
  control("depth").value = String(depth ?? "");
  control("hide-par").checked = hidesPar;
  adjustForm();
}

function adjustForm() {
  const chosen = classic(control("classic").value);
  const holds = control("goal").value === "hold";
  // The depth of a win is its par, so a hidden par is left to chance.
  const isSecret = !holds && control("hide-par").checked;
  if (isSecret) control("depth").value = "";
  byId("own").hidden = Boolean(chosen);
  byId("depth-label").textContent = holds ? "Moves to hold" : "Mate in";
  control("goal").disabled = Boolean(chosen?.fen);
  control("depth").disabled = isSecret || (Boolean(chosen?.fen) && !holds);
}

byId("classic").append(
  ...Object.entries(CLASSICS).map(([value, { title }]) => make("option", { value }, title)),
  make("option", { value: "" }, "Other material…"),
);
byId("classic").onchange = () => {
  const chosen = classic(control("classic").value);
  control("goal").value = chosen?.goal ?? "win";
  control("depth").value = String(chosen?.depth ?? "");
  adjustForm();
};
byId("goal").onchange = adjustForm;
byId("hide-par").onchange = adjustForm;
onSubmit("choice", () => {
  const wish = {
    name: control("classic").value || control("material").value.trim(),
    goal: control("goal").value,
    depth: Number(control("depth").value) || null,
    hidesPar: control("hide-par").checked,
  };
  navigate(addressOf(wish, String(Number(control("seed").value || randomSeed()))));
});
fillForm({ name: "KQvKR", goal: "win", depth: 20, hidesPar: false });
