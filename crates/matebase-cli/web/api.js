// What the page asks of the solver. Every rule of chess, and every value, comes from there.
//
// To abort a request is to withdraw it: the work is then dropped.

import { send } from "./transport.js";

export { Refusal, withoutOptions } from "./refusal.js";

/**
 * @typedef {"win" | "draw" | "loss"} Result
 * @typedef {object} Value A value for the side to move, or for a move's mover. What is not known is `null`.
 * @property {Result} at_least The worst result, with the clock and repetition counted, as are `at_most` and `category`.
 * @property {Result} at_most
 * @property {string | null} category
 * @property {number | null} dtm50 The plies to mate under the rules.
 * @property {Result | null} result The result with the clock ignored, as in `dtm` and `dtz`. A draw has neither.
 * @property {number | null} dtm
 * @property {number | null} dtz
 * @property {number | null} rounded_dtz A DTZ that may be one ply short.
 * @property {boolean} dtz_over_100
 */
/**
 * @typedef {"best" | "good" | "open" | "slower" | "faster" | "fifty-move" | "repetition" | "blunder"} Verdict
 * @typedef {Value & {verdict: Verdict, cost: number, best: boolean, spoils: boolean}} Judged
 *   Only a `best` move is known to be the way to play.
 * @typedef {{uci: string, san: string, fen: string, judged?: Judged | null}} Move
 * @typedef {{fen: string, moves: Move[]}} Game A position, and the moves played from it.
 * @typedef {Value & {source: "table" | "syzygy" | "proof", verdict: string, advice: string[], line: Move[],
 *   counting: boolean, mutual_zugzwang: boolean, only_move: string | null}} Solved
 *   Only a table's `line` has more than one move.
 * @typedef {{error: string, missing: string | null}} Cause
 * @typedef {{time: boolean, next_try: number, words: string}} Shortfall What a proof ran out of: time, or else memory.
 *   The next try needs at least about so many seconds.
 * @typedef {{fen: string, material: string, check: boolean, end: string | null, moves: Move[],
 *   solved: Solved | null, unsolved: Cause | null, provable: boolean, shortfall: Shortfall | null,
 *   named?: {san: string, sentences: string[]}}} Position
 *   A position may be `solved` by another source while our tables leave it `unsolved`.
 * @typedef {{seconds: number, everyMove: boolean, move?: Move}} Aim What a proof is to do.
 *   With a `move`, only that is proved.
 * @typedef {{wins: number, draws: number, losses: number, depths: number[]}} Counts
 * @typedef {{material: string, kind: "answer" | "scan" | "proof" | "store", fraction: number | null}} Job
 *   A job that waits has no fraction.
 * @typedef {{jobs: Job[], failures: Record<string, string>, loading?: boolean}} Queue
 *   The queue is `loading` while the solver itself is on its way.
 */
/**
 * @typedef {{name: string, title: string, fen: string, goal: string, idea: string}} Lesson
 * @typedef {{title: string, lessons: Lesson[]}} Chapter
 * @typedef {{game: number, title: string, material: string, provable: boolean, fields: Record<string, string>}} Ending
 *   The ending of one game.
 * @typedef {{games: number, endings: Ending[], notes: string[]}} Games
 * @typedef {{fen: string, material: string, goal: string, played: string | null, refutation?: string}} Exercise
 */
/**
 * @typedef {{open: number, shortfall: Shortfall | null}} Surveyed `open` squares or placements are not settled.
 * @typedef {{square: string, sign: string, mate_in: number | null, fen: string}} Mark
 *   The sign is for the side whose man is mapped, and the FEN has him on the square.
 * @typedef {Surveyed & {caption: string, marks: Mark[], legend: {sign: string, symbol: string, meaning: string}[]}} SquareMap
 * @typedef {{white: string[], black: string[]}} Group The squares that have one number.
 * @typedef {Surveyed & {groups: Group[]}} Corresponding
 */
/**
 * @typedef {object} Effort What a request may wait for.
 * @property {boolean} solve Whether to solve a missing ending.
 * @property {boolean} count Whether to count the mates that the fifty-move rule may lengthen.
 */

/**
 * @typedef {{method: string, query: Record<string, string>, body?: Record<string, string> | Blob,
 *   signal?: AbortSignal}} Request
 * @typedef {(route: string, request: Request) => Promise<any>} Send
 */

/** @type {(route: string, query: Record<string, string>, signal?: AbortSignal, method?: string) => Promise<any>} */
const ask = (route, query, signal, method = "GET") => send(route, { method, query, signal });

/** @type {(game: Game) => Record<string, string>} */
const fieldsOf = ({ fen, moves }) => ({ fen, moves: moves.map((move) => move.uci).join(",") });

/** The clean FEN of a legal position. @type {(fen: string, signal: AbortSignal) => Promise<string>} */
export const check = (fen, signal) => ask("check", { fen }, signal);

/**
 * The FEN of an image of a position: 0 is the position itself, and 1 to 3 are its mirror images.
 * @type {(fen: string, image: number, signal: AbortSignal) => Promise<string>}
 */
export const image = (fen, image, signal) => ask("check", { fen, image: String(image) }, signal);

/**
 * Reads a position in any form, or a game in PGN, and plays `moves` on, which are in UCI's notation with commas.
 * @type {(text: string, moves: string, signal: AbortSignal) => Promise<Game & {notes: string[]}>}
 */
export const game = (text, moves, signal) => send("game", { method: "POST", query: {}, body: { text, moves }, signal });

/**
 * The position that a game has reached.
 * @type {(game: Game, effort: Effort, signal: AbortSignal) => Promise<Position>}
 */
export const position = (game, { solve, count }, signal) =>
  ask("position", { ...fieldsOf(game), solve: solve ? "5" : "0", count: String(count) }, signal);

/** What is known of a game's position with no work. @type {(game: Game, signal: AbortSignal) => Promise<Position>} */
export const known = (game, signal) => position(game, { solve: false, count: false }, signal);

/** @type {(game: Game, aim: Aim, signal: AbortSignal) => Promise<Position>} */
export function prove(game, { seconds, everyMove, move }, signal) {
  const aim = { seconds: String(seconds), every_move: String(everyMove), ...(move && { move: move.uci }) };
  return ask("prove", { ...fieldsOf(game), ...aim }, signal, "POST");
}

/** @type {(fen: string, square: string, white: boolean, seconds: number, signal: AbortSignal) => Promise<SquareMap>} */
export const map = (fen, square, white, seconds, signal) =>
  ask("map", { fen, square, turn: white ? "w" : "b", seconds: String(seconds), solve: "5" }, signal, "POST");

/** @type {(fen: string, seconds: number, signal: AbortSignal) => Promise<Corresponding>} */
export const corresponding = (fen, seconds, signal) =>
  ask("corresponding", { fen, seconds: String(seconds), solve: "5" }, signal, "POST");

/**
 * Why a move from a game's position is a mistake or the only one, if that is proved; and the man whose map after it tells most.
 * @type {(game: Game, move: Move, signal: AbortSignal) => Promise<{reason: string | null, square: string}>}
 */
export const reason = (game, { uci }, signal) => ask("reason", { ...fieldsOf(game), move: uci }, signal, "POST");

/**
 * The opponent's move in a game, from the source that has answered its position.
 * @type {(game: Game, position: Position, seed: number, signal: AbortSignal) => Promise<Move>}
 */
export const defence = (game, { solved }, seed, signal) =>
  ask(
    "defence",
    { ...fieldsOf(game), solve: "5", seed: String(seed), proved: `${solved?.source !== "table"}` },
    signal,
  );

/** @type {Chapter[] | undefined} */
let chapters;

/** @type {(signal: AbortSignal) => Promise<Chapter[]>} */
export const textbook = async (signal) => (chapters ??= await ask("textbook", {}, signal));

/**
 * Reads PGN. It is sent as bytes, which the solver decodes.
 * @type {(pgn: Blob, options: Record<string, string>, signal: AbortSignal) => Promise<Games>}
 */
export const games = (pgn, options, signal) => send("games", { method: "POST", query: options, body: pgn, signal });

/**
 * The exercises of one ending, whose proofs take up to `time` milliseconds.
 * @type {(ending: Ending, time: number, signal: AbortSignal) => Promise<{exercises: Exercise[], unsettled: number}>}
 */
export function exercises({ fields }, time, signal) {
  const body = { ...fields, milliseconds: String(Math.floor(time)) };
  return send("exercises", { method: "POST", query: { solve: "5" }, body, signal });
}

/**
 * The FEN of a random position. The goal is "win", "hold", or the side to move.
 * The depth is moves for "win", and else plies.
 * @type {(material: string, goal: string, depth: number | null, seed: number, signal: AbortSignal) => Promise<string>}
 */
export const pick = (material, goal, depth, seed, signal) =>
  ask("pick", { material, goal, seed: String(seed), ...(depth === null ? {} : { depth: String(depth) }) }, signal);

/**
 * An ending's counts with the side named first to move, and with the other.
 * @type {(material: string, signal: AbortSignal) => Promise<[Counts, Counts]>}
 */
export const counts = (material, signal) => ask("counts", { material }, signal);

/** @type {(signal?: AbortSignal) => Promise<Queue>} */
export const queue = (signal) => ask("builds", {}, signal);

/** @type {(material: string, signal: AbortSignal) => Promise<Queue>} */
export const build = (material, signal) => ask("builds", { material }, signal, "POST");

/** @type {(material: string) => Promise<Queue>} */
export const cancelBuild = (material) => ask("builds", { material }, undefined, "DELETE");
