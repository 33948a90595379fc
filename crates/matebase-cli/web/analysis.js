// What Explore says of a position: its verdict, its moves, its best line, and the game that led to it.

import * as board from "./board.js";
import { byId, count, make, paragraph, rescueFocus, sentence } from "./dom.js";
import { numbered, readFen, side } from "./fen.js";
import { faultOf, isFault, movesOf } from "./words.js";

/** @import {Move, Position} from "./api.js" */
/** @import {Trail} from "./explore.js" */
/** @typedef {{play: (moves: Move[], length?: number) => void, goTo: (ply: number) => void}} Actions */

const GROUPS = Object.entries({
  win: "Winning",
  "cursed-win": "Winning, but drawn by the fifty-move rule",
  draw: "Drawing",
  "blessed-loss": "Losing, but drawn by the fifty-move rule",
  loss: "Losing",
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
  const next = position.moves.find((move) => move.uci === trail.moves[trail.ply]?.uci);
  const mistake = next?.judged && isFault(next.judged) ? next : undefined;
  showVerdict(position, trail.notes, mistake);
  showMoves(position, mistake, actions);
  showLine(position, actions);
  showGame(trail, actions);
  board.arrow(mistake?.uci ?? "");
  rescueFocus(byId("verdict"));
}

/** @type {(position: Position) => string} */
function heading({ fen, end, moves, solved, unsolved }) {
  if (end === "checkmate") return `Checkmate: ${side(!readFen(fen).white)} has won`;
  if (end && (moves.length === 0 || end === "threefold repetition")) return `Draw by ${end}`;
  return solved?.verdict ?? (unsolved?.missing ? "Not solved yet" : "No verdict");
}

/** @type {(position: Position, notes: string[], mistake?: Move) => void} */
function showVerdict(position, notes, mistake) {
  const { solved, unsolved } = position;
  const { white, clock } = readFen(position.fen);
  const dtz = solved?.dtz ? ` DTZ ${solved.dtz > 100 ? "over 100" : solved.dtz}.` : "";
  const title = "Each side would do better if the other had to move";
  byId("verdict").replaceChildren(
    make("h2", {}, heading(position)),
    paragraph(`${side(white)} to move. Fifty-move clock: ${clock} of 100.${dtz}`, "soft"),
    solved?.mutual_zugzwang ? make("span", { className: "badge", title }, "Mutual zugzwang") : "",
    ...[...(solved?.advice ?? []), ...notes.map(sentence)].map((text) => paragraph(text, "warn")),
    paragraph(unsolved && !unsolved.missing ? sentence(unsolved.error) : "", "warn"),
    paragraph(mistake?.judged ? `Played next: ${mistake.san}, which ${faultOf(mistake.judged)}.` : "", "bad"),
  );
}

/** A button that shows its arrow. @type {(move: Move, onclick: () => void) => HTMLElement} */
function moveButton(move, onclick) {
  const { verdict, cost = 0, dtm50 } = move.judged ?? {};
  const isBest = verdict === "best";
  const detail = [dtm50 ? `#${movesOf(dtm50)}` : "", cost ? `${verdict === "slower" ? "+" : "−"}${cost}` : ""];
  const words = [
    move.san,
    isBest ? "best" : "",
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
function showMoves({ moves }, mistake, { play }) {
  /** @type {(move: Move) => HTMLElement} */
  const button = (move) => {
    const element = moveButton(move, () => play([move]));
    element.classList.toggle("mistake", move === mistake);
    return element;
  };
  const groups = [...GROUPS, [undefined, "Legal moves"]].flatMap(([category, title]) => {
    const group = moves.filter((move) => move.judged?.category === category);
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

/** @type {(trail: Trail, actions: Actions) => void} */
function showGame({ fen, moves, ply }, { goTo }) {
  if (moves.length === 0) return byId("game").replaceChildren();
  const buttons = lineButtons(fen, moves, goTo);
  const list = make("div", { className: "game" }, ...buttons);
  byId("game").replaceChildren(make("h3", {}, "Game"), list);
  const current = buttons[ply - 1];
  if (!current) return;
  current.ariaCurrent = "true";
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
