// The map in Explore: which one is chosen, and the switches that change that. The address holds the choice.

import { address, navigate } from "./address.js";
import { byId, control, either } from "./dom.js";
import { isWhite, readFen } from "./fen.js";
import { showCorresponding, showMap } from "./map.js";

/** Stands for the corresponding squares in the address, in place of a man's square. */
const KINGS = "kings";

/** The position on the board, and the signal that ends its visit. */
let here = { fen: "", signal: AbortSignal.abort() };
/** A man's square, `KINGS`, or nothing while no map is shown. */
let chosen = "";
let isWhiteToMove = true;
let drawing = new AbortController();

/** Shows the map that an address asks for, of a legal position. @type {(fen: string, query: URLSearchParams, signal: AbortSignal) => void} */
export function openMap(fen, query, signal) {
  here = { fen, signal };
  const turn = query.get("turn");
  isWhiteToMove = turn ? turn !== "b" : readFen(fen).white;
  control("map-switch").disabled = false;
  choose(query.get("map")?.toLowerCase() ?? "");
}

/** Closes the map, for as long as there is no legal position. */
export function closeMap() {
  chosen = "";
  control("map-switch").disabled = true;
  showSwitches();
}

/** The part of the address that keeps the map open in another position of the game. @type {(fen: string) => Record<string, string>} */
export function mapQuery(fen) {
  const [before, after] = [readFen(here.fen).men, readFen(fen).men];
  const man = before[chosen];
  if (!man || after[chosen] === man) return chosen ? { map: chosen } : {};
  const moved = Object.keys(after).find((square) => after[square] === man && before[square] !== man);
  return { map: moved ?? kingOf(fen, isWhite(man)) };
}

/** The square of a side's king; if it has none, that of any man. @type {(fen: string, white: boolean) => string} */
function kingOf(fen, white) {
  const { men } = readFen(fen);
  const squares = Object.keys(men);
  return squares.find((square) => men[square] === (white ? "K" : "k")) ?? squares[0] ?? "";
}

/** @type {(next: string) => void} */
function choose(next) {
  const { fen, signal } = here;
  if (signal.aborted) return showSwitches();
  chosen = next;
  drawing.abort();
  drawing = new AbortController();
  const isTurned = chosen && chosen !== KINGS && isWhiteToMove !== readFen(fen).white;
  const query = { fen, ...(chosen && { map: chosen }), ...(isTurned && { turn: isWhiteToMove ? "w" : "b" }) };
  history.replaceState(history.state, "", address(query));
  showSwitches();
  const place = { host: byId("map-key"), signal: either(signal, drawing.signal) };
  if (chosen === KINGS) showCorresponding(fen, place);
  else if (chosen) showMap({ fen, square: chosen, white: isWhiteToMove }, press, place);
}

/** @type {(square: string, fen?: string) => void} */
function press(square, fen) {
  if (square !== chosen && readFen(here.fen).men[square]) choose(square);
  else if (fen && fen !== here.fen) navigate({ fen, map: square });
}

function showSwitches() {
  byId("map-switch").ariaPressed = String(Boolean(chosen));
  byId("map").hidden = !chosen;
  byId("map-turn").hidden = byId("map-help").hidden = chosen === KINGS;
  byId("map-white").ariaPressed = String(isWhiteToMove);
  byId("map-black").ariaPressed = String(!isWhiteToMove);
  control("corresponding").checked = chosen === KINGS;
  document.body.classList.toggle("mapping", Boolean(chosen));
}

const moversKing = () => kingOf(here.fen, readFen(here.fen).white);

byId("map-switch").onclick = () => choose(chosen ? "" : moversKing());
byId("corresponding").onchange = () => choose(chosen === KINGS ? moversKing() : KINGS);
for (const id of ["map-white", "map-black"]) {
  byId(id).onclick = () => {
    isWhiteToMove = id === "map-white";
    choose(chosen);
  };
}
