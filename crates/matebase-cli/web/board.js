// The board: it draws a position, and turns clicks, drags, keys and typed text into moves.

import { byId, complain, control, draw, make, onSubmit, rescueFocus } from "./dom.js";
import { EMPTY, SQUARES, isWhite, readFen, side } from "./fen.js";

/** @import {Move} from "./api.js" */
/**
 * @typedef {object} Scene
 * @property {string} fen
 * @property {boolean} [check]
 * @property {string} [last] The last move, in UCI's notation.
 * @property {Move[]} [moves] The moves that the user may play.
 * @property {(move: Move) => unknown} [onMove]
 * @property {string} [closed] Why no move may be played now.
 * @property {boolean} [loading] The moves are on their way, and a typed one waits for them.
 * @property {(from: string, to: string | null) => unknown} [onEdit] Takes any drag; a click has the same two squares.
 */
/**
 * @typedef {{className: string, words: string, parts: (Node | string)[]}} Marking What a cover adds to a square.
 * @typedef {{markings: Map<string, Marking>, chosen: string, onPress: (square: string) => void}} Cover
 *   While a map covers the board, a press is the map's, and moves no man.
 */

/** @type {Record<string, string>} */
const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };
/** A second press so soon is the rest of a double click. */
const DOUBLE_CLICK_MS = 400;
const RETRY_MS = 2000;
/** The key in `sessionStorage` for the way that the board faces. */
const FACING = "matebase.facing";

/** @type {(man: string) => string} */
export const nameOf = (man) => `${side(isWhite(man)).toLowerCase()} ${NAMES[man.toLowerCase()]}`;

/** @type {(man: string) => SVGElement} */
export const picture = (man) =>
  draw("svg", { class: `man ${isWhite(man) ? "white" : "black"}` }, draw("use", { href: `#${man.toLowerCase()}` }));

/** The men's shapes join the page, as a browser would fetch them again for each man, and fail once the server has gone. */
async function loadShapes() {
  try {
    const response = await fetch("board/pieces.svg");
    if (!response.ok) throw new Error(response.statusText);
    const file = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
    document.body.append(draw("svg", { class: "shapes", "aria-hidden": "true" }, ...file.querySelectorAll("symbol")));
  } catch {
    setTimeout(loadShapes, RETRY_MS);
  }
}

const root = byId("board");
const buttons = SQUARES.map((_, i) => make("button", { type: "button", tabIndex: i === 56 ? 0 : -1 }));
const arrows = draw("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
root.append(...buttons, arrows);

/** @type {Scene} */
let scene = { fen: EMPTY };
/** @type {Cover | null} */
let covering = null;
/** The cover that the last press of a pointer went down on. @type {Cover | null} */
let pressedCover = null;
/** Which way the board faces, and the game that it was last turned for. It outlasts a reload. */
let { flipped = false, game: facedGame = "" } = recallFacing();
let chosen = "";
let hinted = "";
let closePromotion = () => {};
/** The placement of the men for which a typed move is waiting. */
let typedAhead = "";

/** @type {(place: number) => string} */
const squareAt = (place) => SQUARES[flipped ? 63 - place : place] ?? "";
/** @type {(square: string) => number} */
const placeOf = (square) => (flipped ? 63 - SQUARES.indexOf(square) : SQUARES.indexOf(square));
/** @type {(prefix: string) => Move[]} */
const movesFrom = (prefix) => (prefix ? (scene.moves ?? []).filter((move) => move.uci.startsWith(prefix)) : []);

/** @type {(scene: Scene) => string} */
const placementOf = ({ fen }) => fen.split(" ")[0] ?? "";

/** @type {(next: Scene) => void} */
export function show(next) {
  // When only the values have arrived, a move that the user has begun goes on.
  const goesOn = next.fen === scene.fen && Boolean(next.moves?.length && scene.moves?.length);
  scene = next;
  showIfClosed();
  if (!next.loading) {
    if (typedAhead === placementOf(next)) queueMicrotask(playTyped);
    typedAhead = "";
  }
  if (goesOn) return;
  chosen = "";
  hinted = "";
  closePromotion();
  arrow("");
  render();
}

function showIfClosed() {
  root.ariaDisabled = String(!covering && Boolean(scene.closed || scene.loading));
}

/** Scrolls up, unless the board and its controls are on the screen. */
export function reveal() {
  const { top, bottom } = root.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight || byId("controls").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

/** @type {(blackBelow?: boolean) => void} */
export function flip(blackBelow = !flipped) {
  flipped = blackBelow;
  try {
    sessionStorage.setItem(FACING, JSON.stringify({ flipped, game: facedGame }));
  } catch {
    // The board then only forgets it at a reload.
  }
  arrow("");
  render();
}

/** Turns the board for a new game. One that goes on stays as its player left it. @type {(game: string, blackBelow: boolean) => void} */
export function face(game, blackBelow) {
  if (game === facedGame) return;
  facedGame = game;
  flip(blackBelow);
}

/** @returns {{flipped?: boolean, game?: string}} */
function recallFacing() {
  try {
    return JSON.parse(sessionStorage.getItem(FACING) ?? "{}");
  } catch {
    return {};
  }
}

/** @type {(next: Cover | null) => void} */
export function cover(next) {
  covering = next;
  showIfClosed();
  chosen = "";
  render();
}

/** @type {(square: string) => void} */
export function point(square) {
  hinted = square;
  render();
}

/**
 * Draws the arrow of a move in UCI's notation; an empty text takes it away.
 * @type {(uci: string, isMistake?: boolean) => void}
 */
export function arrow(uci, isMistake = false) {
  if (!uci) return arrows.replaceChildren();
  const from = placeOf(uci.slice(0, 2));
  const to = placeOf(uci.slice(2, 4));
  const dx = (to % 8) - (from % 8);
  const dy = (to >> 3) - (from >> 3);
  const tip = Math.hypot(dx, dy);
  const neck = tip - 0.42;
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  const transform = `translate(${(from % 8) + 0.5} ${(from >> 3) + 0.5}) rotate(${degrees})`;
  const d = `M.25 -.08H${neck}V-.24L${tip} 0L${neck} .24V.08H.25z`;
  arrows.replaceChildren(draw("path", { transform, d, class: isMistake ? "wrong" : "" }));
}

function render() {
  const { men, white } = readFen(scene.fen);
  buttons.forEach((button, place) => {
    const square = squareAt(place);
    const man = men[square];
    const marking = covering?.markings.get(square);
    const marks = Object.entries({
      dark: (place + (place >> 3)) % 2 === 1,
      last: scene.last?.includes(square),
      chosen: square === (covering?.chosen ?? chosen),
      hinted: square === hinted,
      target: chosen && movesFrom(chosen + square).length > 0,
      check: scene.check && man === (white ? "K" : "k"),
    }).flatMap(([mark, holds]) => (holds ? [mark] : []));
    button.className = ["square", ...marks, marking?.className ?? ""].join(" ").trim();
    button.dataset.square = square;
    const words = [square, man && nameOf(man), ...marks.filter((mark) => mark !== "dark"), marking?.words];
    button.ariaLabel = words.filter(Boolean).join(", ");
    button.replaceChildren(
      ...(place % 8 === 0 ? [make("span", { className: "coordinate rank" }, square.charAt(1))] : []),
      ...(place >= 56 ? [make("span", { className: "coordinate file" }, square.charAt(0))] : []),
      ...(man ? [picture(man)] : []),
      ...(marking?.parts ?? []),
    );
  });
}

/** @type {(move: Move) => void} */
function play({ uci }) {
  closePromotion();
  complain("");
  control("san").value = "";
  // The scene may have been renewed since the move was offered.
  const [move] = movesFrom(uci);
  if (move) scene.onMove?.(move);
}

/**
 * Plays the one move, or asks which of a pawn's promotions. Says whether there was any.
 * @type {(moves: Move[]) => boolean}
 */
function choose(moves) {
  if (moves.length > 1) askPromotion(moves);
  else if (moves[0]) play(moves[0]);
  return moves.length > 0;
}

/** @type {(from: string, to: string) => boolean} */
const attempt = (from, to) => choose(from ? movesFrom(from + to) : []);

/** @type {(moves: Move[]) => void} */
function askPromotion(moves) {
  closePromotion();
  const { white } = readFen(scene.fen);
  const choices = [..."qrbn"].flatMap((role) =>
    moves
      .filter((move) => move.uci.endsWith(role))
      .map((move) =>
        make(
          "button",
          { ariaLabel: `Promote to ${NAMES[role]}`, onclick: () => play(move) },
          picture(white ? role.toUpperCase() : role),
        ),
      ),
  );
  const picker = make("div", { className: "promotion", role: "dialog", ariaLabel: "Promotion" }, ...choices);
  const opener = document.activeElement;
  const opened = performance.now();
  closePromotion = () => {
    closePromotion = () => {};
    picker.remove();
    rescueFocus(opener instanceof HTMLElement && byId("table").contains(opener) ? opener : root);
  };
  picker.onpointerdown = (event) => {
    if (event.target === picker && event.timeStamp > opened + DOUBLE_CLICK_MS) closePromotion();
  };
  // A press beside the men must not take the focus, and with it the keys, from the picker.
  picker.onmousedown = (event) => event.preventDefault();
  picker.onkeydown = (event) => steerPromotion(event, choices);
  root.append(picker);
  choices[0]?.focus();
}

/** While the picker is open, every key is its own. @type {(event: KeyboardEvent, choices: HTMLElement[]) => void} */
function steerPromotion(event, choices) {
  event.stopPropagation();
  if (event.key === "Escape") closePromotion();
  const step = event.key === "Tab" ? (event.shiftKey ? -1 : 1) : Math.sign(STEPS[event.key] ?? 0);
  if (step === 0) return;
  event.preventDefault();
  const current = choices.findIndex((choice) => choice === document.activeElement);
  choices.at((current + step) % choices.length)?.focus();
}

/** @type {(square: string) => void} */
function press(square) {
  if (covering) return covering.onPress(square);
  if (scene.onEdit) return void scene.onEdit(square, square);
  if (attempt(chosen, square)) return;
  chosen = square !== chosen && movesFrom(square).length > 0 ? square : "";
  render();
}

/** @type {(event: PointerEvent) => string | null} */
function squareUnder({ clientX, clientY }) {
  const { left, top, width } = root.getBoundingClientRect();
  const file = Math.floor(((clientX - left) / width) * 8);
  const rank = Math.floor(((clientY - top) / width) * 8);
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
  button.addEventListener("pointerdown", (event) => {
    pressedCover = covering;
    if (event.button === 0 && !covering) drag(button, squareAt(place), event);
  });
  // The arrow keys walk the board only for those who tabbed into it.
  button.onmousedown = (event) => {
    event.preventDefault();
    if (document.activeElement?.matches("input, textarea")) root.focus({ preventScroll: true });
  };
  // A pointer's click was dealt with when it went down, but for a map, over which a finger may scroll.
  button.addEventListener(
    "click",
    (event) => (event.detail === 0 || (pressedCover && covering)) && press(squareAt(place)),
  );
  button.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = buttons[place + (STEPS[event.key] ?? 0)] ?? button;
    button.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
});

/** The move that a text names; or, if it leaves out the new piece, each promotion. @type {(text: string) => Move[]} */
function movesNamed(text) {
  const bare = (/** @type {string} */ name) => name.replace(/[x+#=!?:()\s-]/g, "").replaceAll("0", "O");
  /** @type {(move: Move) => string[]} */
  const namesOf = ({ san, uci }) => {
    const names = [bare(san), uci];
    return uci.length > 4 ? [...names, ...names.map((name) => name.slice(0, -1))] : names;
  };
  const fitting = (/** @type {(name: string) => string} */ fold) =>
    (scene.moves ?? []).filter((move) =>
      namesOf(move)
        .map(fold)
        .includes(fold(bare(text))),
    );
  // Case counts first, as "bc4" and "Bc4" may both be legal.
  const exact = fitting(String);
  const moves = exact.length > 0 ? exact : fitting((name) => name.toLowerCase());
  return moves.filter((move) => move.uci.slice(0, 4) === moves[0]?.uci.slice(0, 4));
}

function playTyped() {
  const text = control("san").value.trim();
  if (!text) return complain("");
  if (scene.closed) return complain(scene.closed);
  if (scene.loading) typedAhead = placementOf(scene);
  else if (!choose(movesNamed(text)))
    complain(`“${text}” is not a legal move for ${side(readFen(scene.fen).white)} here`);
}

onSubmit("typed", playTyped);
byId("flip").onclick = () => flip();
render();
loadShapes();
