// A worker: carries out one order at a time.

import load, { Solver } from "./solver.js";
import { begin } from "./watch.js";

/** WebAssembly has 4 GiB of addresses, and the allocator needs some room. */
const MOST_GIB = 2.5;
/** Only some browsers tell how much the machine has. */
const gibibytes = Math.min(MOST_GIB, Number(Reflect.get(navigator, "deviceMemory") ?? Infinity) / 2);
const loading = load().then(() => new Solver(gibibytes * 2 ** 30));

/** @type {(solver: Solver, order: import("./messages.js").Order) => string} */
function carryOut(solver, { route, fields, material = "", men, isLarge = false, pgn }) {
  if (pgn) return solver.games(fields, pgn);
  if (route === "builds") return solver.build(material);
  return solver.answer(route, fields, men, isLarge);
}

onmessage = async ({ data: { order, ticket } }) => {
  try {
    const solver = await loading;
    begin(ticket);
    postMessage({ outcome: carryOut(solver, order) });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
