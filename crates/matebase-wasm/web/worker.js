// A worker: carries out one order at a time.

import load, { Solver } from "./solver.js";
import { begin } from "./watch.js";

/** @type {Promise<Solver> | undefined} */
let loading;

/** @type {(solver: Solver, order: import("./messages.js").Order) => string} */
function carryOut(solver, { route, fields, material = "", men, isLarge = false, pgn }) {
  if (pgn) return solver.games(fields, pgn);
  if (route === "builds") return solver.build(material);
  return solver.answer(route, fields, men, isLarge);
}

onmessage = async ({ data: { order, ticket, memory } }) => {
  try {
    const solver = await (loading ??= load().then(() => new Solver(memory)));
    postMessage({ loaded: true });
    begin(ticket);
    postMessage({ outcome: carryOut(solver, order) });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
