// The position editor. The address holds the set-up, and the server says whether it is legal, and why not.

import { address, navigate } from "./address.js";
import * as api from "./api.js";
import * as board from "./board.js";
import { byId, control, make, messageOf, onSubmit, sentence, withCommands } from "./dom.js";
import { EMPTY, findFen, readFen, writeBoard } from "./fen.js";
import { missingKing } from "./words.js";

/** @import {Men} from "./fen.js" */

const RETRY_MS = 1500;

/** @type {Men} */
let men = {};
/** A man's letter, or nothing to take men off. */
let brush = "K";
/** Aborted when the user leaves the editor. */
let visit = AbortSignal.abort();
const rights = [...byId("rights").querySelectorAll("input")];

/** @type {import("./address.js").Mode} */
export async function editor(query, signal) {
  const position = readFen(findFen(query.get("fen") ?? "") || EMPTY);
  visit = signal;
  men = position.men;
  control("turn").value = position.white ? "w" : "b";
  control("clock").value = String(position.clock);
  control("number").value = String(position.number);
  rights.forEach((right) => (right.checked = position.rights.includes(right.value)));
  offerPassant(position.passant);
  await update();
}

/**
 * Lists the squares that a pawn may just have passed, and keeps `chosen` if it is one.
 * @type {(chosen: string) => void}
 */
function offerPassant(chosen) {
  const [pawn, from, over, to] = control("turn").value === "w" ? "p765" : "P234";
  const files = [..."abcdefgh"].filter((file) => men[file + to] === pawn && !men[file + over] && !men[file + from]);
  const squares = files.map((file) => file + over);
  byId("passant").replaceChildren(
    make("option", { value: "-" }, "None"),
    ...squares.map((square) => make("option", { value: square, selected: square === chosen }, square)),
  );
}

/** @returns {string} */
function currentFen() {
  const castling = rights.map((right) => (right.checked ? right.value : "")).join("") || "-";
  const counters = `${control("clock").value || 0} ${control("number").value || 1}`;
  return `${writeBoard(men)} ${control("turn").value} ${castling} ${control("passant").value} ${counters}`;
}

/** @type {(from: string, to: string | null) => void} */
function onEdit(from, to) {
  const old = men[from];
  if (from !== to && !old) return;
  const man = from !== to ? old : old === brush ? "" : brush;
  delete men[from];
  // A side has one king, so placing it moves it.
  for (const [square, other] of Object.entries(men)) if (other === man && "Kk".includes(other)) delete men[square];
  if (to && man) men[to] = man;
  update();
}

/** Why a set-up cannot be solved, or nothing. @type {(fen: string, signal: AbortSignal) => Promise<string>} */
async function illegalityOf(fen, signal) {
  try {
    const clean = await api.check(fen, signal);
    if (readFen(clean).rights === readFen(fen).rights) return "";
    return "a castling right needs its king and rook on their first squares";
  } catch (error) {
    // The solver may only be away, and then the set-up needs no change to be taken.
    if (!(error instanceof api.Refusal)) setTimeout(() => signal.aborted || fen !== currentFen() || check(), RETRY_MS);
    return messageOf(error);
  }
}

async function update() {
  offerPassant(control("passant").value);
  const fen = currentFen();
  history.replaceState(history.state, "", address({ mode: "editor", fen }));
  board.show({ fen, onEdit });
  await check();
}

async function check() {
  const fen = currentFen();
  const signal = visit;
  const fault = await illegalityOf(fen, signal);
  if (signal.aborted || fen !== currentFen()) return;
  const remark = missingKing(fen);
  const verdict = fault ? `✗ ${sentence(fault)}` : `✓ This position is legal. ${remark}`.trim();
  byId("legality").replaceChildren(...withCommands(verdict));
  byId("legality").className = fault ? "bad" : remark ? "warn" : "good";
  control("solve").disabled = Boolean(fault);
}

const brushes = [..."KQRBNP", "", ..."kqrbnp"].map((man) => {
  const ariaLabel = man ? board.nameOf(man) : "take men off";
  const button = make(
    "button",
    { type: "button", ariaLabel, ariaPressed: String(man === brush) },
    man ? board.picture(man) : "Erase",
  );
  button.onclick = () => {
    brush = man;
    brushes.forEach((other) => (other.ariaPressed = String(other === button)));
  };
  return button;
});
byId("palette").append(...brushes);
byId("editor").oninput = update;
byId("clear").onclick = () => {
  men = {};
  update();
};
byId("cancel").onclick = () => (history.state?.fromExplore ? history.back() : navigate({}));
onSubmit("editor", () => navigate({ fen: currentFen() }));
