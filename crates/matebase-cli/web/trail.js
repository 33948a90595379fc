// The game that Explore walks through, with the variations that were tried in it. No move ever leaves it.

/** @import {Game, Move} from "./api.js" */
/**
 * Each variation holds all its moves, from the first position on. The board shows `ply` moves of one `line`: the
 * game if that is 0, and else that variation, counted from 1.
 * @typedef {Game & {variations?: Move[][], line?: number, ply: number, notes: string[]}} Trail
 */

/** The game, and then its variations. @type {(trail: Trail) => Move[][]} */
export const linesOf = ({ moves, variations = [] }) => [moves, ...variations];

/** The line that the board is in, with the moves still ahead. @type {(trail: Trail) => Move[]} */
export const lineOf = (trail) => linesOf(trail)[trail.line ?? 0] ?? [];

/** The moves that led to the board. @type {(trail: Trail) => Move[]} */
export const pathOf = (trail) => lineOf(trail).slice(0, trail.ply);

/** How many moves two lines share before they part. @type {(a: Move[], b: Move[]) => number} */
export function sharedPlies(a, b) {
  const ply = a.findIndex((move, i) => move.uci !== b[i]?.uci);
  return ply < 0 ? a.length : ply;
}

/**
 * Goes to the end of `path`, in the first line that has it. If none has, the line that it continues grows, or else
 * it becomes a new variation.
 * @type {(trail: Trail, path: Move[]) => Trail}
 */
export function follow(trail, path) {
  const lines = linesOf(trail);
  let line = lines.findIndex((moves) => sharedPlies(moves, path) === path.length);
  if (line < 0) {
    line = lines.findIndex((moves) => sharedPlies(moves, path) === moves.length);
    if (line < 0) line = lines.length;
    lines[line] = path;
  }
  const [moves = [], ...variations] = lines;
  return { fen: trail.fen, moves, variations, line, ply: path.length, notes: [] };
}
