// One try at a drill or a challenge: its moves, the help that was taken, and the result that counts.
//
// It is kept in the browser's history after every change, so it survives a reload and a visit to Explore.

import { parse } from "./storage.js";

/** @import {DrillResult} from "./records.js" */
/**
 * @typedef {object} Attempt
 * @property {string} fen
 * @property {import("./api.js").Move[]} moves The moves of both sides. The player's moves hold their verdicts.
 * @property {number} hints
 * @property {number} takeBacks
 * @property {string} [date] When the game first ended, which names its record.
 * @property {DrillResult} [result] The result, as it is recorded.
 * @property {string} [opening] The move that led to `fen`, if the drill was asked for with the loser to move.
 * @property {number} [claim] The moves claimed in Victor's challenge.
 */

/** How long help that no record holds yet counts for another try at the position, in the same tab. */
const HELP_LASTS_MS = 60 * 60_000;

/** The game that this entry of the browser's history holds. @type {() => Attempt | undefined} */
export const savedGame = () => history.state?.game;

/** @type {(game: Attempt) => void} */
export const saveGame = (game) => history.replaceState({ game }, "");

/** @type {(fen: string) => Attempt} */
export const newGame = (fen) => ({ fen, moves: [], hints: 0, takeBacks: 0 });

/** Counts a hint, or another look at the answer. Once the game is passed, a look is free. @type {(game: Attempt) => void} */
export function countHelp(game) {
  if (game.result?.passed) return;
  game.hints += 1;
  saveGame(game);
  setUnrecordedHelp(game.fen, unrecordedHelp(game.fen) + 1);
}

/**
 * The result of a game that has just ended, or is shown again. A pass stands whatever is tried afterwards, and a
 * failure until it is taken back.
 * @type {(game: Attempt, passed: boolean, moves: number) => DrillResult}
 */
export function conclude(game, passed, moves) {
  const { result: old, takeBacks } = game;
  if (old && (old.passed || old.takeBacks === takeBacks)) return old;
  const now = new Date().toISOString();
  game.date ??= now;
  game.hints = Math.max(game.hints, unrecordedHelp(game.fen));
  const date = old && !passed ? now : (old?.date ?? game.date);
  const first = date === game.date ? {} : { firstDate: game.date };
  game.result = { passed, moves, hints: game.hints, takeBacks, date, ...first };
  saveGame(game);
  setUnrecordedHelp(game.fen, 0);
  return game.result;
}

/** @type {(fen: string) => string} */
const helpKey = (fen) => `matebase.help ${fen}`;

/** @type {(fen: string) => number} */
function unrecordedHelp(fen) {
  try {
    const help = parse(sessionStorage.getItem(helpKey(fen)) ?? "");
    return Date.now() < help?.until ? help.hints : 0;
  } catch {
    return 0;
  }
}

/** @type {(fen: string, hints: number) => void} */
function setUnrecordedHelp(fen, hints) {
  try {
    if (hints > 0) sessionStorage.setItem(helpKey(fen), JSON.stringify({ hints, until: Date.now() + HELP_LASTS_MS }));
    else sessionStorage.removeItem(helpKey(fen));
  } catch {
    // A browser that allows no storage keeps no record either.
  }
}
