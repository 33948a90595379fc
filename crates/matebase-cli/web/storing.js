// The tables that are being stored in the background, each with its progress and a way to stop it.

import * as api from "./api.js";
import { byId, make, percent } from "./dom.js";

const POLL_MS = 700;

/** The endings whose builds have a card of their own. @type {Set<string>} */
export const attended = new Set();

/** @type {Map<string, {row: HTMLElement, text: HTMLElement}>} */
const rows = new Map();
let timer = 0;

/** Shows the builds until none is left. Call it whenever an answer may have started one. */
export function watchStoring() {
  clearTimeout(timer);
  timer = setTimeout(look, POLL_MS);
}

async function look() {
  // If the server has gone, so have its builds.
  const { jobs } = await api.queue().catch(() => ({ jobs: [] }));
  const storing = jobs.filter(({ kind }) => kind === "store");
  const shown = storing.filter(({ material }) => !attended.has(material));
  for (const [material, { row }] of rows) {
    if (shown.some((job) => job.material === material)) continue;
    row.remove();
    rows.delete(material);
  }
  for (const { material, fraction } of shown) {
    const state = fraction === null ? "waiting" : percent(fraction);
    (rows.get(material) ?? add(material)).text.textContent = `Storing the table ${material} for next time: ${state}`;
  }
  if (storing.length > 0) watchStoring();
}

/** @type {(material: string) => {row: HTMLElement, text: HTMLElement}} */
function add(material) {
  const text = make("span");
  const onclick = () => api.cancelBuild(material).catch(() => {});
  const row = make("p", {}, text, make("button", { onclick, ariaLabel: `Stop storing ${material}` }, "Stop"));
  byId("storing").append(row);
  rows.set(material, { row, text });
  return { row, text };
}
