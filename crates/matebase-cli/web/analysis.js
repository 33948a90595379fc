// What Explore says of a position: its verdict, its moves, its best line, and the game that led to it.

import * as board from "./board.js";
import { byId, count, make, paragraph, rescueFocus, sentence } from "./dom.js";
import { numbered, readFen, side } from "./fen.js";
import { lineOf, linesOf, sharedPlies } from "./trail.js";
import { faultOf, isFault, movesOf } from "./words.js";

/** @import {Move, Position, Proof} from "./api.js" */
/** @import {Trail} from "./trail.js" */
/** @typedef {{play: (moves: Move[], length?: number) => void, goTo: (path: Move[]) => void}} Actions */

const GROUPS = Object.entries({
  win: "Winning",
  "cursed-win": "Winning, but drawn by the fifty-move rule",
  draw: "Drawing",
  "blessed-loss": "Losing, but drawn by the fifty-move rule",
  loss: "Losing",
});
/** By the least and the most that a move is proved to be worth. */
const PROVED_GROUPS = Object.entries({
  "win win": "Winning",
  "draw win": "Drawing or winning",
  "draw draw": "Drawing",
  "loss win": "Not settled",
  "loss draw": "Drawing or losing",
  "loss loss": "Losing",
});
const PARTS = ["verdict", "moves", "line", "game"].map(byId);
/** An answer that comes within this time replaces the last one with no flicker. */
const FLICKER_MS = 120;

let clearing = 0;

export function clearAnalysis() {
  for (const part of PARTS) part.replaceChildren();
}

/** The last position's analysis takes no more clicks, and soon goes. @type {(signal: AbortSignal) => void} */
export function freezeAnalysis(signal) {
  for (const part of PARTS) part.inert = part.id !== "verdict";
  clearing = setTimeout(() => signal.aborted || clearAnalysis(), FLICKER_MS);
}

/** @type {(position: Position, trail: Trail, actions: Actions) => void} */
export function showAnalysis(position, trail, actions) {
  clearTimeout(clearing);
  for (const part of PARTS) part.inert = false;
  const next = position.moves.find((move) => move.uci === lineOf(trail)[trail.ply]?.uci);
  const mistake = next?.judged && isFault(next.judged) ? next : undefined;
  showVerdict(position, trail.notes, mistake);
  showMoves(position, mistake, actions);
  showLine(position, actions);
  showGame(trail, actions);
  board.arrow(mistake?.uci ?? "");
  rescueFocus(byId("verdict"));
}

/** A proof that has no bound yet says nothing. @type {(position: Position) => Proof | null} */
function proofOf({ proof }) {
  const all = proof ? [proof, ...proof.moves] : [];
  return all.some((bounds) => bounds.at_least !== "loss" || bounds.at_most !== "win") ? proof : null;
}

/** @type {(position: Position) => string} */
function heading(position) {
  const { fen, end, moves, solved, unsolved, provable } = position;
  if (end === "checkmate") return `Checkmate: ${side(!readFen(fen).white)} has won`;
  if (end && (moves.length === 0 || end === "threefold repetition")) return `Draw by ${end}`;
  const open = unsolved?.missing ? "Not solved yet" : provable ? "Beyond the tables" : "No verdict";
  return solved?.verdict ?? proofOf(position)?.verdict ?? open;
}

/** Where a verdict that is not the tables' comes from, or why there is none. @type {(position: Position) => HTMLElement} */
function source(position) {
  const { unsolved, unprovable } = position;
  const proof = proofOf(position);
  if (proof) {
    const isDecided = proof.at_least === "win" || proof.at_most === "loss";
    const clock = proof.in_time ? "It holds under the fifty-move rule too." : "The fifty-move rule is ignored.";
    return paragraph(`Only what is proved is shown. ${isDecided ? clock : ""}`, "soft");
  }
  const causes = [
    unsolved && !unsolved.missing ? unsolved.error : "",
    unprovable ? `no proof either: ${unprovable}` : "",
  ];
  return paragraph(causes.map(sentence).join(" ").trim(), "warn");
}

/** @type {(position: Position, notes: string[], mistake?: Move) => void} */
function showVerdict(position, notes, mistake) {
  const { solved } = position;
  const { white, clock } = readFen(position.fen);
  const dtz = solved && solved.result !== "draw" && solved.dtz !== 0 ? ` DTZ ${solved.dtz ?? "over 100"}.` : "";
  const title = "Each side would do better if the other had to move";
  byId("verdict").replaceChildren(
    make("h2", {}, heading(position)),
    paragraph(`${side(white)} to move. Fifty-move clock: ${clock} of 100.${dtz}`, "soft"),
    solved?.mutual_zugzwang ? make("span", { className: "badge", title }, "Mutual zugzwang") : "",
    ...[...(solved?.advice ?? []), ...notes.map(sentence)].map((text) => paragraph(text, "warn")),
    source(position),
    paragraph(mistake?.judged ? `Played next: ${mistake.san}, which ${faultOf(mistake.judged)}.` : "", "bad"),
  );
}

/** A button that shows its arrow. @type {(move: Move, proof: Proof | null, onclick: () => void) => HTMLElement} */
function moveButton(move, proof, onclick) {
  const { verdict, cost = 0, dtm50 } = move.judged ?? {};
  const isBest = verdict === "best" || (move.san === proof?.move && proof.at_least !== "loss");
  const detail = [dtm50 ? `#${movesOf(dtm50)}` : "", cost ? `${verdict === "slower" ? "+" : "−"}${cost}` : ""];
  const words = [
    move.san,
    isBest ? (proof ? "the proof's move" : "best") : "",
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
  button.onpointerenter = button.onfocus = () => board.arrow(move.uci);
  button.onpointerleave = button.onblur = () => board.arrow("");
  return button;
}

/** @type {(position: Position, mistake: Move | undefined, actions: Actions) => void} */
function showMoves(position, mistake, { play }) {
  const proof = proofOf(position);
  /** @type {(move: Move) => string | undefined} */
  const groupOf = ({ uci, judged }) => {
    const bounds = proof?.moves.find((move) => move.uci === uci);
    return bounds ? `${bounds.at_least} ${bounds.at_most}` : judged?.category;
  };
  /** @type {(move: Move) => HTMLElement} */
  const button = (move) => {
    const element = moveButton(move, proof, () => play([move]));
    element.classList.toggle("mistake", move === mistake);
    return element;
  };
  const groups = [...GROUPS, ...PROVED_GROUPS, [undefined, "Legal moves"]].flatMap(([category, title]) => {
    const group = position.moves.filter((move) => groupOf(move) === category);
    if (group.length === 0) return [];
    return [make("h3", {}, `${title} (${group.length})`), make("div", { className: "moves" }, ...group.map(button))];
  });
  byId("moves").replaceChildren(...groups);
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
