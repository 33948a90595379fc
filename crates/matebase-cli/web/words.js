// Phrases that several modes use.

import { count } from "./dom.js";
import { readFen, side } from "./fen.js";

/** @import {Judged} from "./api.js" */

/** @type {(plies: number) => number} */
export const movesOf = (plies) => Math.ceil(plies / 2);

/**
 * A move is "good" while its mate is not counted, and "open" while it is not proved either way.
 * @type {(judged: Judged) => boolean}
 */
export const isFault = ({ verdict }) => !["best", "good", "open"].includes(verdict);

/** What is wrong with a move that is not best, as in "Kf8 loses". @type {(judged: Judged) => string} */
export function faultOf({ verdict, cost, category, result, spoils }) {
  if (verdict === "slower") return cost ? `is slower by ${count(cost, "move")}` : "is slower";
  if (verdict === "faster") return cost ? `loses ${count(cost, "move")} sooner` : "loses sooner";
  if (category === "loss") return "loses";
  if (category === "blessed-loss") return "would lose, but for the fifty-move rule";
  if (category === "cursed-win") return "runs into the fifty-move rule";
  if (!category && result === "loss") return "loses, unless the fifty-move rule draws";
  if (verdict === "repetition") return "allows a draw by repetition";
  return spoils ? "lets the win go" : "gives up the winning chances";
}

/** A remark on a side without a king, which is allowed but more often forgotten; or nothing. @type {(fen: string) => string} */
export function missingKing(fen) {
  const men = Object.values(readFen(fen).men);
  const missing = [..."Kk"].find((king) => !men.includes(king));
  return missing ? `${side(missing === "K")} has no king, and so cannot be mated. Was it forgotten?` : "";
}
