// When a game is over.

import { readFen } from "./fen.js";

/** @import {Position} from "./api.js" */

/** All that counts for a repetition. @type {(position: Position) => string} */
const placement = ({ fen }) => fen.split(" ").slice(0, 4).join(" ");

/** "checkmate", the cause of a draw, or nothing. @type {(now: Position, game: Position[]) => string} */
export function ending(now, game) {
  if (now.moves.length === 0) return now.check ? "checkmate" : "stalemate";
  if (now.dead) return "insufficient material";
  if (readFen(now.fen).clock >= 100) return "the fifty-move rule";
  return game.filter((earlier) => placement(earlier) === placement(now)).length >= 3 ? "threefold repetition" : "";
}
