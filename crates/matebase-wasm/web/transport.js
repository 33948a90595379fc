// Carries the page's requests to workers, in place of a server. As there, small work never waits for large.

import { Lane } from "./lane.js";
import { Refusal } from "./refusal.js";

/** @import {Job} from "./lane.js" */
/** @import {Order, Outcome} from "./messages.js" */
/** @import {Queue} from "./api.js" */

/** The most men that are solved in a moment. */
const SMALL = 4;
const SCANS = ["pick", "counts"];
/** Of a file of PGN: some thousands of games. */
const MOST_BYTES = 8 << 20;

const answers = new Lane();
const scans = new Lane();
/** For five men and for proofs. */
const large = new Lane();

/** By ending, the way to stop its build. @type {Map<string, AbortController>} */
const builds = new Map();
/** @type {Record<string, string>} */
const failures = {};

// There is no service worker on plain HTTP, but for localhost. The page then only lacks offline use.
navigator.serviceWorker?.register("offline.js").catch(() => {});

/** @type {import("./api.js").Send} */
export async function send(route, { method, query, body, signal = new AbortController().signal }) {
  signal.throwIfAborted();
  if (route === "builds") return manageBuilds(method, query.material ?? "");
  const fields = new URLSearchParams({ ...query, ...(body instanceof Blob ? {} : body) }).toString();
  const order = { route, fields, material: query.material, men: Number(query.solve ?? SMALL) };
  if (body instanceof Blob) return reply(await scans.run({ ...order, pgn: await bytesOf(body) }, signal));
  if (route === "prove") return reply(await large.run(order, signal));
  return reply(await answer(order, signal));
}

/** @type {(order: Order, signal: AbortSignal) => Promise<Outcome>} */
async function answer(order, signal) {
  const isScan = SCANS.includes(order.route);
  const outcome = await (isScan ? scans : answers).run({ ...order, men: Math.min(order.men, SMALL) }, signal);
  if (!outcome.large) return outcome;
  if (isScan || order.men > SMALL || large.isResting) return large.run(order, signal);
  const proof = JSON.parse(large.jobs[0]?.news.proof ?? "null");
  return proof && proof.fen === outcome.reply?.fen ? { ...outcome, reply: { ...outcome.reply, proof } } : outcome;
}

/** @type {(outcome: Outcome) => any} */
function reply({ reply, refusal }) {
  if (refusal) throw new Refusal(refusal);
  return reply;
}

/** @type {(pgn: Blob) => Promise<Uint8Array>} */
async function bytesOf(pgn) {
  if (pgn.size > MOST_BYTES) throw Refusal.tooLong();
  return new Uint8Array(await pgn.arrayBuffer());
}

/** @type {(method: string, material: string) => Queue} */
function manageBuilds(method, material) {
  if (method === "POST" && !builds.has(material)) build(material);
  if (method === "DELETE") builds.get(material)?.abort(new Error("its build was stopped"));
  return { jobs: [answers, scans, large].flatMap((lane) => lane.jobs.map(describe)), failures: { ...failures } };
}

/** There is memory for one five-man table at a time. @type {(material: string) => Promise<void>} */
async function build(material) {
  const stopping = new AbortController();
  builds.set(material, stopping);
  delete failures[material];
  large.restartLater();
  try {
    reply(await large.run({ route: "builds", fields: "", material, men: 0 }, stopping.signal));
  } catch (error) {
    failures[material] = error instanceof Error ? error.message : String(error);
  } finally {
    builds.delete(material);
  }
}

/** @type {(job: Job) => Queue["jobs"][number]} */
function describe({ order, started, news }) {
  const { route, fields, material = news.material ?? "" } = order;
  if (route === "prove") {
    // Nobody can tell how much of a proof is left, so its progress is the share of its time.
    const time = 1000 * Number(new URLSearchParams(fields).get("seconds"));
    return { material, kind: "proof", fraction: started && Math.min(1, (performance.now() - started) / time) };
  }
  const kind = route === "builds" ? "store" : SCANS.includes(route) ? "scan" : "answer";
  return { material, kind, fraction: started && (news.fraction ?? 0) };
}
