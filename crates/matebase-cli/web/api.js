// The server's routes for this page. Every rule of movement, and every value, comes from there.

/**
 * @typedef {{result: "win" | "draw" | "loss", dtm: number | null, dtz: number | null, category: string}} Value
 * @typedef {Value & {verdict: "best" | "slower" | "faster" | "fifty-move" | "blunder", cost: number}} Judged
 * @typedef {{uci: string, san: string, fen: string, judged: Judged | null}} Move
 * @typedef {Value & {verdict: string, advice: string[], line: Move[], mutual_zugzwang: boolean}} Solved
 * @typedef {{error: string, missing: string | null}} Cause
 * @typedef {{fen: string, material: string, check: boolean, dead: boolean, notes: string[], moves: Move[],
 *   solved: Solved | null, unsolved: Cause | null}} Position
 * @typedef {{wins: number, draws: number, losses: number, depths: number[]}} Counts
 * @typedef {{queue: string[], fraction: number, failed: [string, string] | null}} Builds
 */

export class Refusal extends Error {
  /** @param {Cause} cause */
  constructor({ error, missing }) {
    super(error);
    /** The table that would answer, if the server may build it. */
    this.missing = missing;
  }
}

/** @type {(route: string, query: Record<string, string>, method?: string) => Promise<any>} */
async function ask(route, query, method = "GET") {
  const response = await fetch(`/board/${route}?${new URLSearchParams(query)}`, { method }).catch(() => {
    throw new Error("the server does not answer; is `matebase serve` still running");
  });
  if (response.status === 422) throw new Refusal(await response.json());
  if (response.status === 403)
    throw new Error("the server only builds for a page opened by its address or as localhost");
  if (!response.ok) throw new Error((await response.text()) || `the server answers ${response.status}`);
  return response.json();
}

/** The clean FEN of a legal position. @type {(fen: string) => Promise<string>} */
export const check = (fen) => ask("check", { fen });

/** @type {(fen: string) => Promise<Position>} */
export const position = (fen) => ask("position", { fen });

/** @type {(fen: string, seed: number) => Promise<Move>} */
export const defence = (fen, seed) => ask("defence", { fen, seed: String(seed) });

/**
 * A FEN. The goal is "win", "hold", or the side to move; the depth is moves for "win", and else plies.
 * @type {(material: string, goal: string, depth: number | null, seed: number) => Promise<string>}
 */
export const pick = (material, goal, depth, seed) =>
  ask("pick", { material, goal, seed: String(seed), ...(depth === null ? {} : { depth: String(depth) }) });

/** With White to move, and with Black. @type {(material: string) => Promise<[Counts, Counts]>} */
export const counts = (material) => ask("counts", { material });

/** @type {() => Promise<Builds>} */
export const builds = () => ask("builds", {});

/** @type {(material: string) => Promise<Builds>} */
export const build = (material) => ask("builds", { material }, "POST");

/** @type {() => number} */
export const randomSeed = () => Math.floor(Math.random() * 1e6);
