// The position editor. The server says whether a position is legal, and why not.

import * as api from "./api.js";
import * as board from "./board.js";
import { clearOffer } from "./builds.js";
import { byId, complain, control, make, navigate, onSubmit, sentence, showMode } from "./dom.js";
import { readFen, writeBoard } from "./fen.js";

/** @import {Men} from "./fen.js" */

/** @type {Men} */
let men = {};
/** A man's letter, or nothing to take men off. */
let brush = "K";
const rights = [...byId("rights").querySelectorAll("input")];

/** @type {(fen: string) => void} */
export function edit(fen) {
  const position = readFen(fen);
  men = position.men;
  control("turn").value = position.white ? "w" : "b";
  control("clock").value = String(position.clock);
  rights.forEach((right) => (right.checked = position.rights.includes(right.value)));
  complain("");
  clearOffer();
  showMode("editor");
  update();
}

/** @returns {string} */
function currentFen() {
  const castling = rights.map((right) => (right.checked ? right.value : "")).join("") || "-";
  return `${writeBoard(men)} ${control("turn").value} ${castling} - ${control("clock").value || 0} 1`;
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

async function update() {
  const fen = currentFen();
  board.show({ fen, onEdit });
  const dropped = (/** @type {string} */ clean) =>
    readFen(clean).rights === readFen(fen).rights
      ? ""
      : "a castling right needs its king and rook on their first squares";
  const fault = await api.check(fen).then(dropped, (/** @type {Error} */ error) => error.message);
  if (fen !== currentFen()) return;
  Object.assign(byId("legality"), {
    textContent: fault ? `✗ ${sentence(fault)}` : "✓ This position is legal.",
    className: fault ? "bad" : "good",
  });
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
byId("cancel").onclick = () => dispatchEvent(new PopStateEvent("popstate"));
onSubmit("editor", () => navigate({ fen: currentFen() }));
