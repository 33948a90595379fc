// A game against the perfect defence, with a verdict on each of the player's moves.

import { address, restart } from "./address.js";
import * as api from "./api.js";
import { conclude, countHelp, saveGame } from "./attempt.js";
import * as board from "./board.js";
import { byId, complain, control, count, messageOf, paragraph, pause, rescueFocus } from "./dom.js";
import { EMPTY, numbered, readFen, side } from "./fen.js";
import { faultOf, isFault } from "./words.js";
import { attend } from "./work.js";

/** @import {Attempt} from "./attempt.js" */
/**
 * @typedef {object} Terms
 * @property {number | null} holdFor The moves to hold a draw for, or `null` if the player must mate.
 * @property {boolean} exact Any move but a quickest one fails.
 * @property {number} seed
 * @property {AbortSignal} signal
 * @property {(result: import("./records.js").Result) => void} onEnd It may be called again for the same game.
 */

/** Long enough to see one's own move before the reply. */
const PAUSE_MS = 250;
const MOST_NAMED = 4;
const REFUTATION_PLIES = 9;
const CLOSED = {
  player: "",
  waiting: "wait for the reply, and then enter your move",
  over: "this game is over",
};

/** @type {(className: string, first: string, ...more: string[]) => void} */
export function tell(className, first, ...more) {
  byId("feedback").replaceChildren(paragraph(first, className), ...more.map((text) => paragraph(text)));
}

/** Empties the board and the panel. */
export function resetPanel() {
  for (const id of ["task", "feedback", "played"]) byId(id).replaceChildren();
  for (const id of ["claim", "help"]) byId(id).hidden = true;
  for (const id of ["again", "next", "look"]) byId(id).hidden = false;
  for (const id of ["hint", "take-back"]) control(id).disabled = true;
  board.show({ fen: EMPTY, closed: "no game has begun" });
}

/**
 * The position that a game has reached, with its values.
 * @type {(game: api.Game, count: boolean, signal: AbortSignal, material?: string) => Promise<api.Position>}
 */
export function solve(game, count, signal, material) {
  return attend({ host: byId("working"), title: "Solving", material, signal }, async (signal) => {
    const position = await api.position(game, { solve: true, count }, signal);
    if (position.unsolved) throw new Error(position.unsolved.error);
    return position;
  });
}

/**
 * Points "Explore it" at the move that went wrong, or else at `ply`. To follow it is to take help.
 * @type {(game: Attempt, ply: number) => void}
 */
export function linkToExplore(game, ply) {
  const { fen, moves } = game;
  const spoiled = moves.findIndex((move) => move.judged && !move.judged.keeps);
  const slow = moves.findIndex((move) => move.judged?.verdict === "slower");
  const shown = [spoiled, slow, ply].find((index) => index >= 0);
  const played = { moves: moves.map((move) => move.uci).join(","), ply: String(shown) };
  const link = byId("look");
  link.setAttribute("href", address({ fen, ...(moves.length > 0 ? played : {}) }));
  let hasLooked = false;
  // The page is not told what is chosen from a link's menu, which may open it in another tab.
  link.onclick =
    link.onauxclick =
    link.oncontextmenu =
    link.ondragstart =
      () => {
        if (!hasLooked) countHelp(game);
        hasLooked = true;
      };
}

/**
 * "Kb1 or Kc1", of the moves that `fit`.
 * @type {(position: api.Position, fits: (judged: api.Judged) => boolean) => string}
 */
function named({ moves }, fits) {
  const sans = moves.filter(({ judged }) => judged && fits(judged)).map((move) => move.san);
  const others = sans.length > MOST_NAMED ? [count(sans.length - MOST_NAMED, "other move")] : [];
  return [...sans.slice(0, MOST_NAMED), ...others].join(" or ");
}

/** @type {(position: api.Position) => string} */
function refutation({ fen, end, solved }) {
  if (end) return `It is ${end === "checkmate" ? end : `a draw by ${end}`}.`;
  if (solved?.category !== "win") return "";
  const line = numbered(fen, solved.line.slice(0, REFUTATION_PLIES)).join(" ");
  return `Refutation: ${line}${solved.line.length > REFUTATION_PLIES ? " …" : ""} (${solved.verdict}).`;
}

export class Sparring {
  /** @param {Attempt} game @param {api.Position} start @param {Terms} terms */
  constructor(game, start, terms) {
    this.game = game;
    this.terms = terms;
    /** The positions that are known, by ply. @type {(api.Position | undefined)[]} */
    this.positions = [start];
    this.hintStep = 0;
    byId("hint").onclick = () => this.hint();
    byId("take-back").onclick = () => this.takeBack();
  }

  get movesMade() {
    return Math.ceil(this.game.moves.length / 2);
  }

  /** Goes on from wherever the game stands, until it is the player's turn or over. */
  async resume() {
    try {
      await this.advance();
    } catch (error) {
      if (!this.terms.signal.aborted) complain(messageOf(error));
    }
  }

  async advance() {
    const { moves } = this.game;
    this.show("waiting");
    if (moves.length > 0 && !(await this.judge(2 * this.movesMade - 2))) return;
    if (moves.length % 2 === 1) {
      if (await this.endsHere()) return;
      await this.reply();
    }
    const isOver = await this.endsHere();
    const reply = moves.at(-1);
    if (reply) byId("feedback").append(paragraph(`${side(!readFen(reply.fen).white)} replies ${reply.san}.`));
    if (!isOver) this.show("player");
  }

  /** @type {(ply: number) => Promise<api.Position>} */
  async positionAt(ply) {
    const { fen, moves } = this.game;
    const material = this.positions[0]?.material ?? "";
    // With five men, the count of every move may take too long to wait for. The verdicts then claim less.
    const counts = this.terms.holdFor === null && Object.keys(readFen(fen).men).length <= 4;
    const position =
      this.positions[ply] ?? (await solve({ fen, moves: moves.slice(0, ply) }, counts, this.terms.signal, material));
    this.terms.signal.throwIfAborted();
    this.positions[ply] = position;
    return position;
  }

  /** @param {keyof typeof CLOSED} state */
  show(state) {
    const { fen, moves } = this.game;
    const last = moves.at(-1);
    const now = this.positions[moves.length];
    this.hintStep = 0;
    saveGame(this.game);
    board.show({
      fen: last?.fen ?? fen,
      check: now?.check ?? /[+#]$/.test(last?.san ?? ""),
      last: last?.uci,
      moves: state === "player" ? now?.moves : [],
      closed: CLOSED[state],
      onMove: (move) => {
        moves.push(move);
        this.resume();
      },
    });
    if (state !== "waiting") complain("");
    byId("played").textContent = numbered(fen, moves).join(" ");
    control("hint").disabled = state !== "player";
    control("take-back").disabled = state === "waiting" || moves.length === 0;
    linkToExplore(this.game, state === "over" ? 0 : moves.length);
    rescueFocus(byId("board"));
  }

  /**
   * Gives the verdict on the player's move at this ply, and says whether the game goes on.
   * @type {(ply: number) => Promise<boolean>}
   */
  async judge(ply) {
    const before = await this.positionAt(ply);
    const { san, judged } = this.game.moves[ply] ?? {};
    if (!judged) return true;
    const holds = this.terms.holdFor !== null;
    const right = `Right was ${named(before, (other) => (holds ? other.keeps : !isFault(other)))}.`;
    if (!judged.keeps || (this.terms.exact && isFault(judged))) {
      const after = await this.positionAt(ply + 1);
      this.end(false, `${san} ${faultOf(judged)}.`, refutation(after), right);
      if (judged.category === "loss") board.arrow(after.solved?.line[0]?.uci ?? "");
      return false;
    }
    if (judged.category === "blessed-loss") tell("warn", `~ ${san} holds, but only by the fifty-move rule.`);
    else if (holds) tell("good", `✓ ${san} holds.`);
    else if (isFault(judged)) tell("warn", `~ ${san} ${faultOf(judged)}.`, right);
    else tell("good", `✓ ${san} ${judged.verdict === "best" ? "is best" : "keeps the win"}.`);
    return true;
  }

  async reply() {
    const { seed, signal } = this.terms;
    const { moves } = this.game;
    const task = { host: byId("working"), title: "Choosing a reply", signal };
    const choosing = attend(task, (signal) => api.defence(this.game, seed * 1000 + moves.length - 1, signal));
    const [reply] = await Promise.all([choosing, pause(PAUSE_MS, signal)]);
    signal.throwIfAborted();
    moves.push(reply);
    this.show("waiting");
  }

  /** Ends the game if it is over, and says so. @returns {Promise<boolean>} */
  async endsHere() {
    const { holdFor } = this.terms;
    const plies = this.game.moves.length;
    const { end } = await this.positionAt(plies);
    const hasHeld = holdFor !== null && this.movesMade >= holdFor;
    if (end === "checkmate") this.end(plies % 2 === 1, `Checkmate in ${count(this.movesMade, "move")}.`);
    else if (end) this.end(holdFor !== null, `Drawn by ${end}.`);
    else if (hasHeld) this.end(true, `You held the draw for ${count(holdFor, "move")}.`);
    return Boolean(end) || hasHeld;
  }

  /** @type {(passed: boolean, first: string, ...more: string[]) => void} */
  end(passed, first, ...more) {
    const result = conclude(this.game, passed, this.movesMade);
    const isReplay = result.passed && result.takeBacks < this.game.takeBacks;
    this.show("over");
    tell(passed ? "good" : "bad", `${passed ? "✓ Passed." : "✗ Failed."} ${first}`, ...more);
    if (isReplay) byId("feedback").append(paragraph("Your first pass stays on record.", "soft"));
    this.terms.onEnd(result);
  }

  /** First the man, then the move. */
  hint() {
    const now = this.positions[this.game.moves.length];
    const best = now?.solved?.line[0];
    if (!now || !best || this.hintStep === 2) return;
    countHelp(this.game);
    this.hintStep += 1;
    const from = best.uci.slice(0, 2);
    board.point(from);
    if (this.hintStep === 1) {
      return tell("", `Hint: move the ${board.nameOf(readFen(now.fen).men[from] ?? "")} on ${from}.`);
    }
    board.arrow(best.uci);
    tell("", `Hint: play ${best.san}.`);
  }

  async takeBack() {
    this.game.moves.length = 2 * (this.movesMade - 1);
    this.positions.length = this.game.moves.length + 1;
    this.game.takeBacks += 1;
    await this.resume();
    if (!this.terms.signal.aborted) tell("", "Taken back. Your move.");
  }
}

byId("again").onclick = restart;
