// What Explore says of a position: its verdict, its moves, its best line, and the game that led to it.

import * as board from "./board.js";
import { byId, count, make, paragraph, rescueFocus, sentence } from "./dom.js";
import { numbered, readFen, side } from "./fen.js";
import { lineOf, linesOf, sharedPlies } from "./trail.js";
import { faultOf, isFault, missingKing, movesOf } from "./words.js";

/** @import {Move, Position, Solved} from "./api.js" */
/** @import {Trail} from "./trail.js" */
/**
 * @typedef {object} Actions
 * @property {(moves: Move[], length?: number) => void} play
 * @property {(path: Move[]) => void} goTo
 * @property {(move: Move) => Promise<string>} explain Gives the reason for a mistake or an only move, or nothing.
 * @property {(move: Move) => void} [proveMove] Proves one move. It is absent if no proof could add anything.
 */

/**
 * The groups of moves: by a move's category; where that is not known, by its result without the clock, or else by its
 * bounds.
 */
const GROUPS = Object.entries({
  win: "Winning",
  "perhaps win": "Winning, unless the fifty-move rule draws",
  "cursed-win": "Winning, but drawn by the fifty-move rule",
  "draw to win": "Drawing or winning",
  draw: "Drawing",
  "loss to win": "Not settled",
  "loss to draw": "Drawing or losing",
  "blessed-loss": "Losing, but drawn by the fifty-move rule",
  "perhaps loss": "Losing, unless the fifty-move rule draws",
  loss: "Losing",
  "": "Legal moves",
});
const SOURCES = {
  table: "",
  syzygy: "From your Syzygy files, which do not count the mate.",
  proof: "Only what is proved is shown.",
};
const PARTS = ["verdict", "proved", "moves", "line", "game"].map(byId);
/** An answer that comes within this time replaces the last one with no flicker. */
const FLICKER_MS = 120;

let clearing = 0;

export function clearAnalysis() {
  for (const part of PARTS) part.replaceChildren();
}

/** The last position's analysis takes no more clicks, and soon goes. @type {(signal: AbortSignal) => void} */
export function freezeAnalysis(signal) {
  for (const part of PARTS) part.inert = part.id !== "verdict";
  byId("proved").replaceChildren();
  clearing = setTimeout(() => signal.aborted || clearAnalysis(), FLICKER_MS);
}

/** @type {(position: Position, trail: Trail, actions: Actions) => void} */
export function showAnalysis(position, trail, actions) {
  clearTimeout(clearing);
  for (const part of PARTS) part.inert = false;
  const next = position.moves.find((move) => move.uci === lineOf(trail)[trail.ply]?.uci);
  const mistake = next?.judged && isFault(next.judged) ? next : undefined;
  showVerdict(position, trail.notes, mistake, actions);
  showNamed(position);
  showMoves(position, mistake, actions);
  showLine(position, actions);
  showGame(trail, actions);
  board.arrow(mistake?.uci ?? "", true);
  rescueFocus(byId("verdict"));
}

/** @type {(position: Position) => string} */
function heading({ fen, end, moves, solved, unsolved, provable }) {
  if (end === "checkmate") return `Checkmate: ${side(!readFen(fen).white)} has won`;
  if (end && (moves.length === 0 || end === "threefold repetition")) return `Draw by ${end}`;
  if (solved && (solved.at_least !== "loss" || solved.at_most !== "win")) return solved.verdict;
  return unsolved?.missing ? "Not solved yet" : provable ? "Not settled" : "No verdict";
}

/** Why the tables give no verdict, unless they are about to. @type {(position: Position) => string} */
const causeOf = ({ unsolved }) => (unsolved && !unsolved.missing ? sentence(unsolved.error) : "");

/** @type {(solved: Solved) => string} */
function dtzOf({ source, dtz, rounded_dtz: rounded, dtz_over_100: isOver }) {
  if (source === "proof") return "";
  if (dtz) return ` DTZ ${dtz}.`;
  if (rounded) return ` DTZ ${rounded} or ${rounded + 1}.`;
  return isOver ? " DTZ over 100." : "";
}

/** @type {(position: Position, notes: string[], mistake: Move | undefined, actions: Actions) => void} */
function showVerdict(position, notes, mistake, { explain }) {
  const { solved } = position;
  const { white, clock } = readFen(position.fen);
  const title = "Each side would do better if the other had to move";
  /** @type {(text: string, className: string, move: Move) => HTMLElement} */
  const withReason = (text, className, move) => {
    const element = paragraph(text, className);
    const hasReason = move.judged?.verdict === "blunder" || move.uci === solved?.only_move;
    if (hasReason) explain(move).then((reason) => element.append(make("span", { className: "reason" }, ` ${reason}`)));
    return element;
  };
  const only = position.moves.find(({ uci }) => uci === solved?.only_move);
  byId("verdict").replaceChildren(
    make("h2", {}, heading(position)),
    paragraph(`${side(white)} to move. Fifty-move clock: ${clock} of 100.${solved ? dtzOf(solved) : ""}`, "soft"),
    solved?.mutual_zugzwang ? make("span", { className: "badge", title }, "Mutual zugzwang") : "",
    ...[...(solved?.advice ?? []), missingKing(position.fen), ...notes.map(sentence)].map((text) =>
      paragraph(text, "warn"),
    ),
    paragraph(causeOf(position), "warn"),
    paragraph(solved ? SOURCES[solved.source] : "", "soft"),
    only ? withReason(`Only ${only.san} ${solved?.result === "win" ? "wins" : "holds the draw"}.`, "", only) : "",
    mistake?.judged ? withReason(`Played next: ${mistake.san}, which ${faultOf(mistake.judged)}.`, "bad", mistake) : "",
  );
}

/** What the proof of one move has found. It stays until the next. @type {(position: Position) => void} */
function showNamed({ named }) {
  if (!named) return;
  const card = make(
    "div",
    { className: "card" },
    make("h4", {}, `After ${named.san}`),
    paragraph(named.sentences.join(" ")),
  );
  byId("proved").replaceChildren(card);
}

/** Explains the signs that this position's moves and verdict use. @type {(position: Position) => string} */
function keyOf({ moves, solved }) {
  const judged = moves.flatMap((move) => move.judged ?? []);
  const mate = judged.find(({ dtm50 }) => dtm50)?.dtm50;
  const { cost, verdict } = judged.find(({ cost }) => cost) ?? {};
  const entries = [
    judged.some(({ best }) => best) && "★ is a move to play",
    mate && `#${movesOf(mate)} means mate in ${movesOf(mate)}`,
    cost &&
      (verdict === "slower"
        ? `+${cost} is slower by ${count(cost, "move")}`
        : `−${cost} loses ${count(cost, "move")} sooner`),
    solved && dtzOf(solved) && "DTZ counts the half-moves until a capture, a pawn move or mate",
  ];
  return sentence(entries.filter(Boolean).join("; "));
}

/** A button that shows its arrow. @type {(move: Move, onclick: () => void) => HTMLElement} */
function moveButton(move, onclick) {
  const { verdict, cost = 0, dtm50, best: isBest, result } = move.judged ?? {};
  const detail = [dtm50 ? `#${movesOf(dtm50)}` : "", cost ? `${verdict === "slower" ? "+" : "−"}${cost}` : ""];
  const words = [
    move.san,
    isBest ? (verdict === "best" ? "best" : result ? "the way to play" : "at least a draw") : "",
    dtm50 ? `mate in ${movesOf(dtm50)}` : "",
    cost ? `${verdict} by ${count(cost, "move")}` : "",
  ];
  const title = words.filter(Boolean).join(", ");
  const button = make(
    "button",
    { className: isBest ? "best" : "", title, ariaLabel: title, onclick },
    `${isBest ? "★ " : ""}${move.san}`,
    make("small", {}, detail.join(" ").trim()),
  );
  button.onpointerenter = button.onfocus = () => board.arrow(move.uci, move.judged?.spoils);
  button.onpointerleave = button.onblur = () => board.arrow("");
  return button;
}

/** A key of `GROUPS`. @type {(move: Move) => string} */
function groupOf({ judged }) {
  if (!judged) return "";
  const { category, result, at_least: least, at_most: most } = judged;
  if (category || least === most) return category ?? least;
  return result ? `perhaps ${result}` : `${least} to ${most}`;
}

/** @type {(position: Position, mistake: Move | undefined, actions: Actions) => void} */
function showMoves(position, mistake, { play, proveMove }) {
  /** @type {(move: Move) => HTMLElement} */
  const button = (move) => {
    const element = moveButton(move, () => play([move]));
    element.classList.toggle("mistake", move === mistake);
    if (!proveMove || move.judged?.result) return element;
    const ariaLabel = `Prove this move: ${move.san}`;
    const prove = make(
      "button",
      { className: "prove", ariaLabel, title: ariaLabel, onclick: () => proveMove(move) },
      "Prove",
    );
    return make("span", { className: "pair" }, element, prove);
  };
  const groups = GROUPS.flatMap(([key, title]) => {
    const group = position.moves.filter((move) => groupOf(move) === key);
    if (group.length === 0) return [];
    const className = proveMove && !group[0]?.judged?.result ? "moves open" : "moves";
    return [make("h3", {}, `${title} (${group.length})`), make("div", { className }, ...group.map(button))];
  });
  byId("moves").replaceChildren(paragraph(keyOf(position), "soft small"), ...groups);
}

/**
 * One button a move, for the position after it.
 * @type {(fen: string, moves: Move[], go: (ply: number) => void) => HTMLElement[]}
 */
function lineButtons(fen, moves, go) {
  return numbered(fen, moves).map((label, i) => make("button", { onclick: () => go(i + 1) }, label));
}

/** @type {(position: Position, actions: Actions) => void} */
function showLine({ fen, solved }, { play }) {
  // A line is shown once it is counted, and reaches its mate.
  if (!solved?.dtm50 || !solved.line.at(-1)?.san.endsWith("#")) return byId("line").replaceChildren();
  const buttons = lineButtons(fen, solved.line, (ply) => play(solved.line, ply));
  byId("line").replaceChildren(make("h3", {}, "Best line"), make("div", { className: "line" }, ...buttons));
}

/** Each variation is shown from where it leaves the game. @type {(trail: Trail, actions: Actions) => void} */
function showGame(trail, { goTo }) {
  if (trail.moves.length === 0) return byId("game").replaceChildren();
  const [game = "", ...variations] = linesOf(trail).map((moves, line) => {
    const fork = line === 0 ? 0 : sharedPlies(moves, trail.moves);
    const fen = moves[fork - 1]?.fen ?? trail.fen;
    const buttons = lineButtons(fen, moves.slice(fork), (ply) => goTo(moves.slice(0, fork + ply)));
    if (moves === lineOf(trail)) buttons[trail.ply - fork - 1]?.setAttribute("aria-current", "true");
    return make("div", { className: line === 0 ? "game" : "variation" }, ...buttons);
  });
  const tried = variations.length > 0 ? [make("h3", {}, "Variations"), ...variations] : [];
  byId("game").replaceChildren(make("h3", {}, "Game"), game, ...tried);
  const current = byId("game").querySelector("[aria-current]");
  const list = current?.parentElement;
  if (list && current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
