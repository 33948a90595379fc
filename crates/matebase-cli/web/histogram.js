// How an ending's wins spread over their depths. A bar leads to a position of its depth.
//
// Counting, and storing the table first, take a while. They go on from move to move, until the material changes.

import { navigate, randomSeed } from "./address.js";
import * as api from "./api.js";
import { byId, complain, count, make, messageOf, paragraph } from "./dom.js";
import { countMen, isWhite, readFen } from "./fen.js";
import { movesOf } from "./words.js";
import { attend, build, isBuilding, offer } from "./work.js";

const host = byId("histogram");

/** @type {api.Position | null} */
let shown = null;
/** @type {[api.Counts, api.Counts] | null} */
let sides = null;
let counting = new AbortController();

export function clearHistogram() {
  counting.abort();
  counting = new AbortController();
  shown = null;
  sides = null;
  host.replaceChildren();
}

/** @type {(position: api.Position, isSettled: boolean) => void} */
export function showHistogram(position, isSettled) {
  const isNew = position.material !== shown?.material;
  if (isNew) clearHistogram();
  // Two men have no table, and six take minutes to count.
  const men = countMen(position.fen);
  if (isNew && (men < 3 || men > 5)) return;
  // The position's own work goes into the server's queue first.
  if (isNew && !isSettled) return;
  shown = position;
  const { signal } = counting;
  if (!isNew) return render(signal);
  load(position.material, signal).catch((error) => signal.aborted || complain(messageOf(error)));
}

/** @type {(material: string, signal: AbortSignal) => Promise<void>} */
async function load(material, signal) {
  /** @type {import("./work.js").Task} */
  const task = { host, signal, material, kind: "scan", title: `Counting the positions of ${material}` };
  while (!sides) {
    try {
      sides = await attend(task, (signal) => api.counts(material, signal));
    } catch (error) {
      if (!(error instanceof api.Refusal)) throw error;
      if (!error.missing) return host.replaceChildren(paragraph(`No histogram: ${error.message}.`, "soft small"));
      const queue = await api.queue(signal);
      const cause = queue.failures[material];
      const text = cause ? `${material} was not stored: ${cause}.` : `The table ${material} is not stored.`;
      if (!isBuilding(queue, material)) await offer(task, text, `Build ${material}`);
      await build(material, host, signal);
    }
  }
  render(signal);
}

/**
 * Which side of the material's name wins this position, if one does.
 * @type {(position: api.Position) => 0 | 1 | null}
 */
function winnerOf({ fen, material, solved }) {
  if (!solved?.result || solved.result === "draw") return null;
  const { men, white } = readFen(fen);
  const whiteWins = white === (solved.result === "win");
  const winners = Object.values(men).filter((man) => isWhite(man) === whiteWins);
  const sorted = (/** @type {string} */ letters) => [...letters.toUpperCase()].sort().join("");
  return sorted(material.split("v")[0] ?? "") === sorted(winners.join("")) ? 0 : 1;
}

/**
 * A share as a percentage, which is never rounded to all or nothing.
 * @type {(part: number, whole: number) => string}
 */
function shareInWords(part, whole) {
  const tenths = Math.floor((1000 * part) / whole);
  return tenths === 0 ? "under 0.1%" : `${tenths / 10}%`;
}

/** @type {(signal: AbortSignal) => void} */
function render(signal) {
  if (!shown || !sides) return;
  const { material, solved } = shown;
  const turn = winnerOf(shown) ?? (sides[0].wins >= sides[1].wins ? 0 : 1);
  const { wins, draws, losses, depths } = sides[turn];
  if (wins === 0) return host.replaceChildren();
  const byMoves = depths.filter((_, plies) => plies % 2 === 1);
  // The bars ignore the clock, so a position whose mate it delays belongs to none.
  const mateIn = solved?.dtm50 && solved.dtm50 === solved.dtm ? movesOf(solved.dtm50) : null;
  const most = Math.max(...byMoves);
  const bars = byMoves.map((positions, i) => {
    const button = bar(i + 1, positions, positions / most);
    button.ariaCurrent = i + 1 === mateIn ? "true" : null;
    button.onclick = () => visit(material, turn === 0 ? "white" : "black", 2 * i + 1, signal);
    return button;
  });
  const chart = make("div", { className: "bars" }, ...bars);
  const rest = `It draws ${draws.toLocaleString("en")} and loses ${losses.toLocaleString("en")}.`;
  const share = shareInWords(wins, wins + draws + losses);
  host.replaceChildren(
    make("h3", {}, `${material}: ${material.split("v")[turn]} to move wins ${share} of positions. ${rest}`),
    chart,
    paragraph("Moves to mate, with the clock ignored. Choose a bar for such a position.", "soft small"),
  );
  chart.scrollLeft = (bars[(mateIn ?? 1) - 1]?.offsetLeft ?? 0) - chart.clientWidth / 2;
}

/** @type {(moves: number, positions: number, height: number) => HTMLElement} */
function bar(moves, positions, height) {
  const title = `Mate in ${moves}: ${count(positions, "position")}`;
  const fill = make("span");
  fill.style.height = positions > 0 ? `max(2px, ${100 * height}%)` : "0";
  const label = moves === 1 || moves % 5 === 0 ? make("small", {}, String(moves)) : "";
  return make("button", { title, ariaLabel: title, disabled: positions === 0 }, fill, label);
}

/** @type {(material: string, turn: string, plies: number, signal: AbortSignal) => Promise<void>} */
async function visit(material, turn, plies, signal) {
  const from = location.href;
  /** @type {import("./work.js").Task} */
  const task = { host: byId("searching"), signal, material, kind: "scan", title: "Looking for a position" };
  try {
    const fen = await attend(task, (signal) => api.pick(material, turn, plies, randomSeed(), signal));
    if (location.href === from) navigate({ fen });
  } catch (error) {
    if (!signal.aborted) complain(messageOf(error));
  }
}
