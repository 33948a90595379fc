// Draws a map on the board, with its key: the result with one man on each square, or the corresponding squares.

import * as api from "./api.js";
import * as board from "./board.js";
import { count, make, messageOf, paragraph, sentence } from "./dom.js";
import { countMen } from "./fen.js";
import { SECONDS, UNASKED_SECONDS, proving } from "./proof.js";
import { attend, offer } from "./work.js";

/** @import {Place} from "./work.js" */

/** The most men of a map that is solved. With more, it is proved. */
const MOST_SOLVED = 5;

/**
 * The map of the man on `square`, with White or Black to move. `onPress` hears of a press on any square, with the
 * position that has the man there, if that is legal.
 * @param {{fen: string, square: string, white: boolean}} subject
 * @param {(square: string, fen?: string) => void} onPress
 * @param {Place} place
 */
export function showMap({ fen, square, white }, onPress, place) {
  /** @type {(map: api.SquareMap) => (Node | string)[]} */
  const paint = ({ caption, marks, legend }) => {
    /** @type {(mark: api.Mark) => [string, board.Marking]} */
    const marking = ({ square: at, sign, mate_in: moves }) => {
      const { symbol = "", meaning = "" } = legend.find((entry) => entry.sign === sign) ?? {};
      const mate = moves ? make("small", { className: "mate" }, String(moves)) : "";
      const words = meaning + (moves ? `, mate in ${moves}` : "");
      return [at, { className: `mapped ${sign}`, words, parts: [badge(sign, symbol), mate] }];
    };
    const press = (/** @type {string} */ at) => onPress(at, marks.find((mark) => mark.square === at)?.fen);
    board.cover({ markings: new Map(marks.map(marking)), chosen: square, onPress: press });
    const entries = legend.map(({ sign, symbol, meaning }) => make("li", {}, badge(sign, symbol), meaning));
    const numbers = make("li", { className: "soft" }, "Numbers: moves to mate, with the clock ignored");
    const mates = marks.some((mark) => mark.mate_in) ? numbers : "";
    return [make("h4", {}, caption), make("ul", { className: "legend" }, ...entries, mates)];
  };
  board.cover({ markings: new Map(), chosen: square, onPress });
  work(fen, "square", (seconds, signal) => api.map(fen, square, white, seconds, signal), paint, place);
}

/** A press on a numbered square shows its partners. @type {(fen: string, place: Place) => void} */
export function showCorresponding(fen, place) {
  /** @type {(found: api.Corresponding) => (Node | string)[]} */
  const paint = ({ groups, open }) => {
    const partners = make("p", { role: "status" }, "Tap a number to see its partners.");
    /** @type {(chosen: string) => void} */
    const cover = (chosen) => {
      board.cover({ markings: numbers(groups, chosen), chosen, onPress: cover });
      if (chosen) partners.textContent = partnersOf(groups, chosen);
    };
    cover("");
    const none = open > 0 ? "No mutual zugzwang is proved." : "These men allow no mutual zugzwang.";
    if (groups.length === 0) return [paragraph(none)];
    const key = SIDES.map((side) => make("li", {}, make("span", { className: `number ${side}` }, "1"), KINGS[side]));
    const meaning = paragraph("With both kings on the same number, whoever has to move is worse off for it.");
    return [make("ul", { className: "legend" }, ...key), meaning, partners];
  };
  board.cover({ markings: new Map(), chosen: "", onPress: () => {} });
  work(fen, "placement", (seconds, signal) => api.corresponding(fen, seconds, signal), paint, place);
}

/** @type {(sign: string, symbol: string) => HTMLElement} */
const badge = (sign, symbol) => make("span", { className: `sign ${sign}` }, symbol);

const SIDES = /** @type {const} */ (["white", "black"]);
const KINGS = { white: "White's king", black: "Black's king" };

/** @type {(groups: api.Group[], chosen: string) => Map<string, board.Marking>} */
function numbers(groups, chosen) {
  /** @type {(square: string) => [string, board.Marking]} */
  const marking = (square) => {
    const labels = SIDES.map((side) => ({
      side,
      label: groups.flatMap((group, i) => (group[side].includes(square) ? [i + 1] : [])).join(","),
    })).filter(({ label }) => label);
    const isPartner = groups.some(
      ({ white, black }) =>
        (white.includes(chosen) && black.includes(square)) || (black.includes(chosen) && white.includes(square)),
    );
    const parts = labels.map(({ side, label }) =>
      make("span", { className: `number ${side} ${label.length > 3 ? "long" : ""}` }, label.replaceAll(",", ",\u200b")),
    );
    const words = labels.map(({ side, label }) => `${KINGS[side]} ${label}`).join(", ");
    return [square, { className: isPartner ? "numbered hinted" : "numbered", words, parts }];
  };
  return new Map(groups.flatMap(({ white, black }) => [...white, ...black]).map(marking));
}

/** @type {(groups: api.Group[], square: string) => string} */
function partnersOf(groups, square) {
  const sentences = SIDES.flatMap((side) => {
    const other = side === "white" ? "black" : "white";
    const squares = groups.flatMap((group) => (group[side].includes(square) ? group[other] : []));
    return squares.length > 0 ? [`${KINGS[side]} on ${square} corresponds to ${squares.join(", ")}.`] : [];
  });
  return sentences.join(" ") || `No square is known to correspond to ${square}.`;
}

/**
 * Makes a short try, and offers longer ones for as long as time may help. The map goes when the signal is aborted.
 * @template {api.Surveyed} T
 * @param {string} fen
 * @param {string} noun What may stay open.
 * @param {(seconds: number, signal: AbortSignal) => Promise<T>} ask
 * @param {(answer: T) => (Node | string)[]} paint Covers the board, and gives the key.
 * @param {Place} place
 */
async function work(fen, noun, ask, paint, { host, signal }) {
  const key = make("div", { className: "key" });
  const card = { host: make("div", { tabIndex: -1 }), signal };
  host.replaceChildren(key, card.host);
  signal.addEventListener("abort", () => {
    host.replaceChildren();
    board.cover(null);
  });
  const isProved = countMen(fen) > MOST_SOLVED;
  try {
    for (let seconds = UNASKED_SECONDS; ; seconds = SECONDS) {
      const task = { ...proving(card, seconds), title: "Mapping", ...(!isProved && { measure: undefined }) };
      const answer = await attend(task, (signal) => ask(seconds, signal));
      signal.throwIfAborted();
      key.replaceChildren(...paint(answer));
      if (answer.open === 0) return;
      const text = sentence(
        `not settled: ${count(answer.open, noun)}. ${sentence(answer.shortfall?.words ?? "")}`.trim(),
      );
      if (!answer.shortfall?.time) return card.host.replaceChildren(paragraph(text, "warn"));
      await offer(card, text, "Prove more of the map");
    }
  } catch (error) {
    if (!signal.aborted) card.host.replaceChildren(paragraph(sentence(messageOf(error)), "bad"));
  }
}
