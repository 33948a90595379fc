// Carries the page's requests to workers, in place of a server. As there, small work never waits for large.

import { messageOf } from "./dom.js";
import { Lane } from "./lane.js";
import { Refusal } from "./refusal.js";

/** @import {Job} from "./lane.js" */
/** @import {Order, Outcome} from "./messages.js" */
/** @import {Queue} from "./api.js" */

/** The most men that are solved in a moment. */
const SMALL = 4;
const SCANS = ["pick", "counts"];
const PROOFS = ["prove", "map", "corresponding", "reason"];
/** The most positions in `said`. */
const MOST_SAID = 1000;

const answers = new Lane();
const scans = new Lane();
/** The lane for five men and for proofs. */
const large = new Lane();

/** By `gameOf`, the latest that `large` has said of a position. It cannot be asked while it works. @type {Map<string, any>} */
const said = new Map();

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
  if (query.proved === "true") return reply(await askLarge(order, signal));
  return reply(await answer(order, signal));
}

/** @type {(order: Order, signal: AbortSignal) => Promise<Outcome>} */
async function answer(order, signal) {
  const isScan = SCANS.includes(order.route);
  const outcome = await (isScan ? scans : answers).run({ ...order, men: Math.min(order.men, SMALL) }, signal);
  if (!outcome.large) return outcome;
  if (order.route !== "position" || order.men > SMALL || large.isResting) return askLarge(order, signal);
  const running = large.jobs[0];
  const news = running && gameOf(running.order) === gameOf(order) && running.news.position;
  if (!news) return { ...outcome, reply: said.get(gameOf(order)) ?? outcome.reply };
  // News knows no table's cause, and a proof that is still running has not found all.
  const { unsolved, shortfall } = outcome.reply;
  const reply = { ...JSON.parse(news), unsolved, ...(running.order.route === "prove" && { shortfall }) };
  remember(order, reply);
  return { ...outcome, reply };
}

/** @type {(order: Order, signal: AbortSignal) => Promise<Outcome>} */
async function askLarge(order, signal) {
  const outcome = await large.run({ ...order, isLarge: true }, signal);
  if (outcome.reply?.solved) remember(order, outcome.reply);
  return outcome;
}

/** @type {(order: Order) => string} */
function gameOf({ fields }) {
  const query = new URLSearchParams(fields);
  return `${query.get("fen")} ${query.get("moves")}`;
}

/** @type {(order: Order, position: unknown) => void} */
function remember(order, position) {
  said.set(gameOf(order), position);
  if (said.size > MOST_SAID) said.delete(said.keys().next().value ?? "");
}

/** @type {(outcome: Outcome) => any} */
function reply({ reply, refusal }) {
  if (refusal) throw new Refusal(refusal);
  return reply;
}

/** @type {(pgn: Blob) => Promise<Uint8Array>} */
const bytesOf = async (pgn) => new Uint8Array(await pgn.arrayBuffer());

/** @type {(method: string, material: string) => Queue} */
function manageBuilds(method, material) {
  if (method === "POST" && !builds.has(material)) build(material);
  if (method === "DELETE") builds.get(material)?.abort(new Error("its build was stopped"));
  const lanes = [answers, scans, large];
  const jobs = lanes.flatMap((lane) => lane.jobs.map(describe));
  return { jobs, failures: { ...failures }, loading: lanes.some((lane) => lane.isLoading) };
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
    failures[material] = messageOf(error);
  } finally {
    builds.delete(material);
  }
}

/** @type {(job: Job) => Queue["jobs"][number]} */
function describe({ order, started, news }) {
  const { route, material = news.material ?? "" } = order;
  const kind =
    route === "builds" ? "store" : PROOFS.includes(route) ? "proof" : SCANS.includes(route) ? "scan" : "answer";
  return { material, kind, fraction: started && (news.fraction ?? 0) };
}
