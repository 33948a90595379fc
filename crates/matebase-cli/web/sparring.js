// A game against the solver's defence, with a verdict on each of the player's moves.

import { address, navigate, restart } from "./address.js";
import * as api from "./api.js";
import { conclude, countHelp, saveGame } from "./attempt.js";
import * as board from "./board.js";
import {
  byId,
  complain,
  control,
  count,
  either,
  make,
  messageOf,
  paragraph,
  pause,
  rescueFocus,
  sentence,
} from "./dom.js";
import { EMPTY, countMen, numbered, readFen, side } from "./fen.js";
import { showMap } from "./map.js";
import { SECONDS, proveUntil } from "./proof.js";
import { faultOf, isFault } from "./words.js";
import { attend } from "./work.js";

/** @import {Attempt} from "./attempt.js" */
/**
 * @typedef {object} Terms
 * @property {number | null} holdFor The moves to hold a draw for, or `null` if the player must mate.
 * @property {boolean} exact Any move but a quickest one fails.
 * @property {number} seed
 * @property {AbortSignal} signal
 * @property {(result: import("./records.js").DrillResult) => void} onEnd Hears the result, perhaps more than once.
 */

/** A pause that is long enough to see one's own move before the reply. */
const PAUSE_MS = 250;
/** The time for the proof of a move, when it is first played. */
const SECONDS_FOR_A_MOVE = 10;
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
 * Asks what takes no work. The solver may still have to be loaded, or be away.
 * @type {<T>(ask: (signal: AbortSignal) => Promise<T>, signal: AbortSignal) => Promise<T>}
 */
export const askSolver = (ask, signal) => attend({ host: byId("working"), title: "Asking", signal }, ask);

/**
 * The position that a game has reached, with its values. If they do not fit in memory, it may be provable instead.
 * @type {(game: api.Game, count: boolean, signal: AbortSignal, material?: string) => Promise<api.Position>}
 */
export function solve(game, count, signal, material) {
  return attend({ host: byId("working"), title: "Solving", material, signal }, async (signal) => {
    const position = await api.position(game, { solve: true, count }, signal);
    if (position.unsolved && !position.provable) throw new Error(position.unsolved.error);
    return position;
  });
}

/** Whether a value is known to reach a goal, "win" or "hold". @type {(value: api.Value, goal: string) => boolean} */
export const reaches = ({ at_least: least }, goal) => (goal === "win" ? least === "win" : least !== "loss");

/** Whether a value is known to miss a goal. @type {(value: api.Value, goal: string) => boolean} */
const misses = ({ at_most: most }, goal) => (goal === "win" ? most !== "win" : most === "loss");

/**
 * Goes on from what is known of a position until the side to move has a way to the goal; with no goal, to its result.
 * @type {(game: api.Game, position: api.Position, goal: string, signal: AbortSignal) => Promise<api.Position>}
 */
export function proveGoal(game, position, goal, signal) {
  /** @type {(position: api.Position) => boolean} */
  const isEnough = ({ solved }) => {
    if (!solved || !goal) return Boolean(solved?.category && solved.category !== "loss" && solved.line[0]);
    return misses(solved, goal) || (reaches(solved, goal) && solved.line.length > 0);
  };
  return proveUntil(game, position, { seconds: SECONDS, isEnough, needsIt: true }, { host: byId("working"), signal });
}

/**
 * Points "Explore it" at the move that went wrong, or else at `ply`. To follow it is to take help.
 * @type {(game: Attempt, ply: number) => void}
 */
export function linkToExplore(game, ply) {
  const { fen, moves } = game;
  const spoiled = moves.findIndex((move) => move.judged?.spoils);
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
  if (solved?.category !== "win" || solved.line.length === 0) return "";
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
    /** The positions after the moves that a first try has left open. @type {Set<string>} */
    this.unproved = new Set();
    /** Aborted when the game goes on from a failure, whose reason and map then go. */
    this.failure = new AbortController();
    byId("hint").onclick = () => this.hint();
    byId("take-back").onclick = () => this.takeBack();
  }

  get goal() {
    return this.terms.holdFor === null ? "win" : "hold";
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
    if (await this.endsHere()) return;
    const reply = moves.at(-1);
    if (reply) byId("feedback").append(paragraph(`${side(!readFen(reply.fen).white)} replies ${reply.san}.`));
    this.show("player");
  }

  /** @type {(ply: number) => Promise<api.Position>} */
  async positionAt(ply) {
    const position =
      this.positions[ply] ?? (await this.ask({ fen: this.game.fen, moves: this.game.moves.slice(0, ply) }));
    this.terms.signal.throwIfAborted();
    this.positions[ply] = position;
    return position;
  }

  /**
   * Asks about a game's position. A drill that began as a proof stays one through five men, which is far quicker.
   * @param {api.Game} game
   */
  async ask(game) {
    const { signal } = this.terms;
    const { material, solved } = this.positions[0] ?? {};
    // With five men, the count of every move may take too long to wait for. The verdicts then claim less.
    const counts = this.goal === "win" && countMen(game.fen) <= 4;
    const place = { host: byId("working"), signal };
    const known = await (solved?.source === "table"
      ? solve(game, counts, signal, material)
      : askSolver((signal) => api.known(game, signal), signal));
    if (game.moves.length % 2 === 0) return proveGoal(game, known, this.goal, signal);
    // The defence needs a move that wins or holds. A lost one is proved to the end, so that it resists.
    const least = this.goal === "win" ? "hold" : "win";
    /** @type {(position: api.Position) => boolean} */
    const isEnough = ({ solved }) => Boolean(solved?.line[0] && (reaches(solved, least) || solved.category === "draw"));
    const seconds = this.unproved.has(known.fen) ? SECONDS : SECONDS_FOR_A_MOVE;
    const proved = await proveUntil(game, known, { seconds, isEnough, needsIt: false }, place);
    const mustSolve = proved.unsolved?.missing && !proved.end && !proved.solved?.category;
    return mustSolve ? solve(game, false, signal, proved.material) : proved;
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
    const { goal } = this;
    const played = this.game.moves[ply];
    if (!played) return true;
    const { san } = played;
    let before = await this.positionAt(ply);
    const settled = () => {
      const { judged } = before.moves.find(({ uci }) => uci === played.uci) ?? {};
      return judged && (reaches(judged, goal) || misses(judged, goal)) ? judged : null;
    };
    if (!settled()) {
      await this.positionAt(ply + 1);
      const game = { fen: this.game.fen, moves: this.game.moves.slice(0, ply) };
      before = this.positions[ply] = await askSolver((signal) => api.known(game, signal), this.terms.signal);
    }
    const judged = (played.judged = settled());
    if (!judged) {
      this.withdraw(ply, san, await this.positionAt(ply + 1));
      return false;
    }
    const holds = goal === "hold";
    const right = `Right was ${named(before, (other) => reaches(other, goal) && (holds || !isFault(other)))}.`;
    if (misses(judged, goal) || (this.terms.exact && isFault(judged))) {
      const after = await this.positionAt(ply + 1);
      this.end(false, `${san} ${faultOf(judged)}.`, refutation(after), right);
      if (judged.category === "loss") board.arrow(after.solved?.line[0]?.uci ?? "");
      if (judged.verdict === "blunder") this.explain(ply, played);
      return false;
    }
    if (judged.category === "blessed-loss") tell("warn", `~ ${san} holds, but only by the fifty-move rule.`);
    else if (holds) tell("good", `✓ ${san} holds.`);
    else if (isFault(judged)) tell("warn", `~ ${san} ${faultOf(judged)}.`, right);
    else tell("good", `✓ ${san} ${judged.verdict === "best" ? "is best" : "keeps the win"}.`);
    return true;
  }

  /** Adds the reason for a blunder to its verdict, and shows the map. @type {(ply: number, played: api.Move) => Promise<void>} */
  async explain(ply, played) {
    const { game } = this;
    const signal = either(this.terms.signal, this.failure.signal);
    const verdict = byId("feedback").firstElementChild;
    // The verdict stands without the reason and the map.
    const answer = await api
      .reason({ fen: game.fen, moves: game.moves.slice(0, ply) }, played, signal)
      .catch(() => null);
    if (!answer || signal.aborted) return;
    const host = make("div", { className: "failure-map" });
    verdict?.after(paragraph(answer.reason ?? "", "reason"), host);
    /** @type {(square: string, fen?: string) => void} */
    const explore = (square, fen) => {
      if (!fen) return;
      countHelp(game);
      navigate({ fen, map: square });
    };
    const subject = { fen: played.fen, square: answer.square, white: readFen(played.fen).white };
    showMap(subject, explore, { host, signal });
  }

  /**
   * Takes back, at no cost, a move that is not proved either way.
   * @type {(ply: number, san: string, after: api.Position) => void}
   */
  withdraw(ply, san, { fen, shortfall, unsolved }) {
    const mayTryLonger = shortfall?.time && !this.unproved.has(fen);
    this.unproved.add(fen);
    this.game.moves.length = ply;
    this.positions.length = ply + 1;
    this.show("player");
    const cause = shortfall?.words ?? unsolved?.error ?? "the fifty-move rule may decide it";
    const advice = mayTryLonger ? "Play it again for a longer try, or play another move." : "Play another move.";
    tell("warn", `${san} is not proved either way, so it does not count.`, sentence(cause), advice);
  }

  async reply() {
    const { seed, signal } = this.terms;
    const { moves } = this.game;
    const task = { host: byId("working"), title: "Choosing a reply", signal };
    const now = await this.positionAt(moves.length);
    const choosing = attend(task, (signal) => api.defence(this.game, now, seed * 1000 + moves.length - 1, signal));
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
    const reply = plies % 2 === 0 ? this.game.moves.at(-1) : undefined;
    const after = reply ? `, after ${reply.san}` : "";
    if (end === "checkmate") this.end(plies % 2 === 1, `Checkmate in ${count(this.movesMade, "move")}${after}.`);
    else if (end) this.end(holdFor !== null, `Drawn by ${end}${after}.`);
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

  /** Gives a hint: first the man, then the move. */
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
    this.failure.abort();
    this.failure = new AbortController();
    this.game.moves.length = 2 * (this.movesMade - 1);
    this.positions.length = this.game.moves.length + 1;
    this.game.takeBacks += 1;
    await this.resume();
    if (!this.terms.signal.aborted) tell("", "Taken back. Your move.");
  }
}

byId("again").onclick = restart;
