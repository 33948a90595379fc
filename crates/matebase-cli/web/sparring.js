// A game against the perfect defence, with a verdict on each of the player's moves.

import * as api from "./api.js";
import * as board from "./board.js";
import { address, byId, complain, control, count, paragraph } from "./dom.js";
import { numbered, readFen } from "./fen.js";
import { ending } from "./rules.js";

/**
 * @typedef {{passed: boolean, moves: number, hints: number, takeBacks: number}} Result
 * @typedef {object} Terms
 * @property {number | null} holdFor The moves to hold a draw for, or `null` if the player must mate.
 * @property {boolean} exact Any move but a quickest one fails.
 * @property {number} seed
 * @property {() => boolean} isCurrent
 * @property {(result: Result) => void} onEnd
 */

/** Long enough to see one's own move before the reply. */
const PAUSE_MS = 250;

/** @type {(className: string, first: string, ...more: string[]) => void} */
export function tell(className, first, ...more) {
  byId("feedback").replaceChildren(paragraph(first, className), ...more.map((text) => paragraph(text)));
}

/**
 * Clears the panel, and shows the buttons for a game from this position, if there is one.
 * @type {(fen: string) => void}
 */
export function resetPanel(fen) {
  ["feedback", "played"].forEach((id) => byId(id).replaceChildren());
  [byId("claim").hidden, byId("help").hidden] = [true, !fen];
  byId("look").setAttribute("href", address({ fen }));
}

export class Sparring {
  /** @param {api.Position} start @param {Terms} terms */
  constructor(start, terms) {
    this.start = start;
    this.terms = terms;
    /** @type {{move: api.Move, after: api.Position}[]} */
    this.plies = [];
    /** @type {"player" | "waiting" | "over"} */
    this.state = "player";
    this.hintStep = 0;
    this.hints = 0;
    this.takeBacks = 0;
    byId("hint").onclick = () => this.hint();
    byId("take-back").onclick = () => this.takeBack();
    this.show("player");
  }

  get now() {
    return this.plies.at(-1)?.after ?? this.start;
  }

  get movesMade() {
    return Math.ceil(this.plies.length / 2);
  }

  /** @param {"player" | "waiting" | "over"} state */
  show(state) {
    [this.state, this.hintStep] = [state, 0];
    const { fen, check, moves } = this.now;
    board.show({
      fen,
      check,
      last: this.plies.at(-1)?.move.uci,
      moves: state === "player" ? moves : [],
      onMove: (move) => this.play(move),
    });
    byId("played").textContent = numbered(
      this.start.fen,
      this.plies.map((ply) => ply.move.san),
    ).join(" ");
    control("hint").disabled = state !== "player";
    control("take-back").disabled = state === "waiting" || this.plies.length === 0;
  }

  /** @param {api.Move} move */
  async play(move) {
    const [before, length] = [this.now, this.plies.length];
    this.show("waiting");
    try {
      if (!(await this.add(move)) || this.fails(before, move) || this.isOver()) return;
      const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      const [reply] = await Promise.all([api.defence(move.fen, this.terms.seed * 1000 + length), pause]);
      if ((await this.add(reply)) && !this.isOver()) this.show("player");
    } catch (error) {
      if (!this.terms.isCurrent()) return;
      complain(/** @type {Error} */ (error).message);
      this.plies.length = length;
      this.show("player");
    }
  }

  /** Says whether the game is still on the page. @type {(move: api.Move) => Promise<boolean>} */
  async add(move) {
    const after = await api.position(move.fen);
    if (!this.terms.isCurrent()) return false;
    if (after.unsolved) throw new Error(after.unsolved.error);
    this.plies.push({ move, after });
    this.show("waiting");
    return true;
  }

  /** Gives the verdict on the player's move. @type {(before: api.Position, move: api.Move) => boolean} */
  fails(before, { san, judged }) {
    const right = before.moves.filter((move) => move.judged?.verdict === "best").map((move) => move.san);
    const better = `Right was ${right.slice(0, 4).join(" or ")}.`;
    if (!judged || judged.verdict === "best") {
      tell("good", `✓ ${san} ${this.terms.holdFor === null ? "is best" : "holds"}.`);
      return false;
    }
    if (judged.verdict === "slower" && !this.terms.exact) {
      tell("warn", `~ ${san} is slower by ${count(judged.cost, "move")}.`, better);
      return false;
    }
    const fault = {
      slower: "is too slow",
      faster: "loses sooner",
      "fifty-move": "runs into the fifty-move rule",
      blunder: judged.result === "draw" ? "lets the win go" : "loses",
    };
    const line = judged.verdict === "blunder" ? (this.now.solved?.line ?? []) : [];
    const shown = numbered(
      this.now.fen,
      line.slice(0, 9).map((move) => move.san),
    ).join(" ");
    const refutation =
      this.now.moves.length === 0
        ? "It is stalemate."
        : shown && `Refutation: ${shown}${line.length > 9 ? " …" : ""} (${this.now.solved?.verdict}).`;
    this.end(false, `${san} ${fault[judged.verdict]}.`, refutation, better);
    board.arrow(line[0]?.uci ?? "");
    return true;
  }

  /** @returns {boolean} */
  isOver() {
    const { holdFor } = this.terms;
    const cause = ending(this.now, [this.start, ...this.plies.map((ply) => ply.after)]);
    if (cause === "checkmate")
      this.end(
        readFen(this.now.fen).white !== readFen(this.start.fen).white,
        `Checkmate in ${count(this.movesMade, "move")}.`,
      );
    else if (cause) this.end(holdFor !== null, `Drawn by ${cause}.`);
    else if (holdFor !== null && this.movesMade >= holdFor)
      this.end(true, `You held the draw for ${count(holdFor, "move")}.`);
    return this.state === "over";
  }

  /** @type {(passed: boolean, first: string, ...more: string[]) => void} */
  end(passed, first, ...more) {
    this.show("over");
    tell(passed ? "good" : "bad", `${passed ? "✓ Passed." : "✗ Failed."} ${first}`, ...more);
    this.terms.onEnd({ passed, moves: this.movesMade, hints: this.hints, takeBacks: this.takeBacks });
  }

  /** First the man, then the move. */
  hint() {
    const best = this.now.moves.find((move) => move.judged?.verdict === "best");
    if (!best || this.hintStep === 2) return;
    this.hints += 1;
    this.hintStep += 1;
    const from = best.uci.slice(0, 2);
    board.point(from);
    if (this.hintStep === 2) board.arrow(best.uci);
    tell(
      "",
      this.hintStep === 1
        ? `Hint: move the ${board.nameOf(readFen(this.now.fen).men[from] ?? "")} on ${from}.`
        : `Hint: play ${best.san}.`,
    );
  }

  takeBack() {
    this.plies.length = 2 * (this.movesMade - 1);
    this.takeBacks += 1;
    tell("", "Taken back. Your move.");
    this.show("player");
  }
}
