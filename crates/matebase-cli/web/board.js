// The board: it draws a position, and turns clicks, drags, keys and typed text into moves.

import { byId, complain, control, draw, make, onSubmit } from "./dom.js";
import { SQUARES, readFen, side } from "./fen.js";

/** @import {Move} from "./api.js" */
/**
 * @typedef {object} Scene
 * @property {string} fen
 * @property {boolean} [check]
 * @property {string} [last] The last move, in UCI's notation.
 * @property {Move[]} [moves] Those that the user may play.
 * @property {(move: Move) => unknown} [onMove]
 * @property {(from: string, to: string | null) => unknown} [onEdit] Takes any drag; a click has the same two squares.
 */

/** @type {Record<string, string>} */
const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

/** @type {(man: string) => boolean} */
const isWhite = (man) => man < "a";

/** @type {(man: string) => string} */
export const nameOf = (man) => `${side(isWhite(man)).toLowerCase()} ${NAMES[man.toLowerCase()]}`;

/** @type {(man: string) => SVGElement} */
export const picture = (man) =>
  draw(
    "svg",
    { class: `man ${isWhite(man) ? "white" : "black"}` },
    draw("use", { href: `/board/pieces.svg#${man.toLowerCase()}` }),
  );

const root = byId("board");
const buttons = SQUARES.map((_, i) => make("button", { type: "button", tabIndex: i === 56 ? 0 : -1 }));
const arrows = draw("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
root.append(...buttons, arrows);

/** @type {Scene} */
let scene = { fen: "8/8/8/8/8/8/8/8 w" };
let flipped = false;
let chosen = "";
let hinted = "";

/** @type {(place: number) => string} */
const squareAt = (place) => SQUARES[flipped ? 63 - place : place] ?? "";
/** @type {(square: string) => number} */
const placeOf = (square) => (flipped ? 63 - SQUARES.indexOf(square) : SQUARES.indexOf(square));
/** @type {(prefix: string) => Move[]} */
const movesFrom = (prefix) => (prefix ? (scene.moves ?? []).filter((move) => move.uci.startsWith(prefix)) : []);

/** @type {(next: Scene) => void} */
export function show(next) {
  [scene, chosen, hinted] = [next, "", ""];
  root.querySelector(".promotion")?.remove();
  arrow("");
  render();
}

/** @type {(blackBelow?: boolean) => void} */
export function flip(blackBelow = !flipped) {
  flipped = blackBelow;
  arrow("");
  render();
}

/** @type {(square: string) => void} */
export function point(square) {
  hinted = square;
  render();
}

/** Draws the arrow of a move in UCI's notation; an empty text takes it away. @type {(uci: string) => void} */
export function arrow(uci) {
  if (!uci) return arrows.replaceChildren();
  const [from, to] = [placeOf(uci.slice(0, 2)), placeOf(uci.slice(2, 4))];
  const [dx, dy] = [(to % 8) - (from % 8), (to >> 3) - (from >> 3)];
  const [tip, neck] = [Math.hypot(dx, dy), Math.hypot(dx, dy) - 0.42];
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  const transform = `translate(${(from % 8) + 0.5} ${(from >> 3) + 0.5}) rotate(${degrees})`;
  arrows.replaceChildren(draw("path", { transform, d: `M.25 -.08H${neck}V-.24L${tip} 0L${neck} .24V.08H.25z` }));
}

function render() {
  const { men, white } = readFen(scene.fen);
  buttons.forEach((button, place) => {
    const square = squareAt(place);
    const man = men[square];
    const marks = Object.entries({
      dark: (place + (place >> 3)) % 2 === 1,
      last: scene.last?.includes(square),
      chosen: square === chosen,
      hinted: square === hinted,
      target: chosen && movesFrom(chosen + square).length > 0,
      check: scene.check && man === (white ? "K" : "k"),
    }).flatMap(([mark, holds]) => (holds ? [mark] : []));
    button.className = ["square", ...marks].join(" ");
    button.dataset.square = square;
    button.ariaLabel = [square, ...(man ? [nameOf(man)] : []), ...marks.filter((mark) => mark !== "dark")].join(", ");
    button.replaceChildren(
      ...(place % 8 === 0 ? [make("span", { className: "coordinate rank" }, square.charAt(1))] : []),
      ...(place >= 56 ? [make("span", { className: "coordinate file" }, square.charAt(0))] : []),
      ...(man ? [picture(man)] : []),
    );
  });
}

/** Plays the move between two squares, if there is one. @type {(from: string, to: string) => boolean} */
function attempt(from, to) {
  const [first, ...others] = from ? movesFrom(from + to) : [];
  if (!first) return false;
  if (others.length === 0) scene.onMove?.(first);
  else askPromotion([first, ...others]);
  return true;
}

/** @type {(moves: Move[]) => void} */
function askPromotion(moves) {
  const { white } = readFen(scene.fen);
  const choices = [..."qrbn"].flatMap((role) =>
    moves
      .filter((move) => move.uci.endsWith(role))
      .map((move) =>
        make(
          "button",
          { ariaLabel: `Promote to ${NAMES[role]}`, onclick: () => scene.onMove?.(move) },
          picture(white ? role.toUpperCase() : role),
        ),
      ),
  );
  const picker = make("div", { className: "promotion", role: "dialog", ariaLabel: "Promotion" }, ...choices);
  picker.addEventListener("pointerdown", (event) => event.target === picker && picker.remove());
  picker.addEventListener("keydown", (event) => event.key === "Escape" && picker.remove());
  root.append(picker);
  choices[0]?.focus();
}

/** @type {(square: string) => void} */
function press(square) {
  if (scene.onEdit) return void scene.onEdit(square, square);
  if (attempt(chosen, square)) return;
  chosen = square !== chosen && movesFrom(square).length > 0 ? square : "";
  render();
}

/** @type {(event: PointerEvent) => string | null} */
function squareUnder({ clientX, clientY }) {
  const { left, top, width } = root.getBoundingClientRect();
  const [file, rank] = [Math.floor(((clientX - left) / width) * 8), Math.floor(((clientY - top) / width) * 8)];
  return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? squareAt(rank * 8 + file) : null;
}

/** @type {(button: HTMLElement, from: string, down: PointerEvent) => void} */
function drag(button, from, down) {
  const wasChosen = chosen === from;
  if (!scene.onEdit) {
    if (attempt(chosen, from)) return;
    chosen = movesFrom(from).length > 0 ? from : "";
    render();
    if (!chosen) return;
  }
  button.setPointerCapture(down.pointerId);
  button.onpointermove = (event) => {
    const { left, top, width } = button.getBoundingClientRect();
    const man = button.querySelector("svg");
    man?.classList.add("dragged");
    man?.style.setProperty("translate", `${event.clientX - left - width / 2}px ${event.clientY - top - width / 2}px`);
  };
  button.onpointerup = button.onpointercancel = (event) => {
    button.onpointermove = button.onpointerup = button.onpointercancel = null;
    const to = squareUnder(event);
    if (to !== from || wasChosen) chosen = "";
    render();
    if (event.type === "pointercancel") return;
    if (scene.onEdit) scene.onEdit(from, to);
    else if (to) attempt(from, to);
  };
}

buttons.forEach((button, place) => {
  button.addEventListener("pointerdown", (event) => event.button === 0 && drag(button, squareAt(place), event));
  // The arrow keys walk the board only for those who tabbed into it.
  button.onmousedown = (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  };
  // A pointer's click was dealt with when it went down.
  button.addEventListener("click", (event) => event.detail === 0 && press(squareAt(place)));
  button.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = buttons[place + (STEPS[event.key] ?? 0)] ?? button;
    [button.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  };
});

onSubmit("typed", () => {
  const bare = (/** @type {string} */ text) => text.replace(/[x+#=!?:\s-]/g, "").replaceAll("0", "O");
  const typed = bare(control("san").value);
  const fitting = (/** @type {(text: string) => string} */ fold) =>
    (scene.moves ?? []).filter((move) => [bare(move.san), move.uci].map(fold).includes(fold(typed)));
  // Case counts first, as "bc4" and "Bc4" may both be legal.
  const [move] = [...fitting(String), ...fitting((text) => text.toLowerCase())];
  if (!move) return complain(`“${control("san").value}” is not a legal move here`);
  control("san").value = "";
  complain("");
  scene.onMove?.(move);
});
byId("flip").onclick = () => flip();
render();
