// Proofs, for Explore and for drills: how long they get, and what is shown meanwhile.

import * as api from "./api.js";
import { count, either, make, paragraph, pause, sentence } from "./dom.js";
import { POLL_MS, attend, offer } from "./work.js";

/** @import {Aim, Game, Move, Position} from "./api.js" */
/** @import {Place} from "./work.js" */
/** @typedef {Place & {show: (position: Position, isWorking?: boolean) => Position}} Stage */

/** The time for a try that nobody asked for, for one that is wanted, and for a longer one. */
export const UNASKED_SECONDS = 5;
export const SECONDS = 60;
const MORE_SECONDS = 240;
/** Most proofs say who wins within this time. */
const FIRST_POLL_MS = 100;

/**
 * Polls what is known of a position, and gives the first answer that `hear` accepts. Each is heard once.
 * @type {(game: Game, signal: AbortSignal, hear: (position: Position) => boolean) => Promise<Position>}
 */
async function listen(game, signal, hear) {
  let heard = "";
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(2 * wait, POLL_MS)) {
    await pause(wait, signal);
    const position = await api.known(game, signal);
    const news = JSON.stringify(position);
    if (position.solved && news !== heard && hear(position)) return position;
    heard = news;
  }
}

/** Shows the bounds as they are proved, until the signal is aborted. @type {(game: Game, stage: Stage) => void} */
export function showBounds(game, { signal, show }) {
  // The work that is watched tells of any failure.
  listen(game, signal, (position) => {
    show(position, true);
    return false;
  }).catch(() => {});
}

/** @type {(place: Place, seconds: number) => import("./work.js").Task} */
export const proving = ({ host, signal }, seconds) => ({
  host,
  signal,
  title: "Proving",
  kind: "proof",
  measure: (fraction) => `${Math.floor(fraction * seconds)} s of at most ${seconds}`,
});

/**
 * Proves a position until that `isEnough`, or nothing is left to prove. If time or memory runs out first, a drill that
 * `needsIt` fails and says which, and any other gets the bounds so far.
 * @param {Game} game
 * @param {Position} position What is known of the position so far.
 * @param {{seconds: number, isEnough: (position: Position) => boolean, needsIt: boolean}} aim
 * @param {Place} place
 * @returns {Promise<Position>}
 */
export async function proveUntil(game, position, { seconds, isEnough, needsIt }, place) {
  if (!position.provable || !position.shortfall || position.end || isEnough(position)) return position;
  return attend(proving(place, seconds), async (signal) => {
    const proof = api.prove(game, { seconds, everyMove: false }, signal);
    const proved = await Promise.race([proof, listen(game, signal, isEnough)]);
    if (!needsIt || !proved.shortfall || isEnough(proved)) return proved;
    const error = `this position is not proved: ${proved.shortfall.words}`;
    throw proved.shortfall.time ? new Error(error) : new api.Refusal({ error, missing: null });
  });
}

/** @type {(position: Position) => boolean} */
const hasOpenMove = ({ moves }) => moves.some(({ judged }) => !judged?.result);

/** A win or a loss is known, but not yet the way to play it. @type {(position: Position) => boolean} */
const lacksWay = ({ solved }) => Boolean(solved?.result && solved.result !== "draw" && solved.line.length === 0);

/**
 * Makes short tries at the position, the move that is `played` next and the other moves; or else a long one at the move
 * that is `named`. Then it offers longer ones, for as long as time may help.
 * @type {(game: Game, position: Position, moves: {played?: Move, named?: Move}, stage: Stage) => Promise<void>}
 */
export async function proveAll(game, position, { played, named }, stage) {
  let isStopped = false;
  /**
   * Renews the position after work on something else. Only the position's own try can say what ran out.
   * @param {Position | null} [news]
   */
  const recall = async (news) => {
    const known = news ?? (await api.known(game, stage.signal));
    position = { ...known, shortfall: known.shortfall && (position.shortfall ?? known.shortfall) };
  };
  /** @type {(seconds: number, everyMove?: boolean, next?: Move) => Promise<void>} */
  const attempt = async (seconds, everyMove = false, next) => {
    const target = next ? { ...game, moves: [...game.moves, next] } : game;
    const proved = await prove(target, { seconds, everyMove }, stage, !next);
    isStopped = !proved;
    if (proved && !next) position = proved;
    else await recall();
    stage.show(position);
  };
  const verdictOnPlayed = () => position.moves.find(({ uci }) => uci === played?.uci)?.judged?.verdict ?? "open";

  if (named) {
    await recall(await prove(game, { seconds: SECONDS, everyMove: false, move: named }, stage, false));
    stage.show(position);
  } else {
    if (position.shortfall) await attempt(UNASKED_SECONDS);
    if (!isStopped && position.shortfall?.time && lacksWay(position)) await attempt(SECONDS);
    if (!isStopped && played && verdictOnPlayed() === "open") await attempt(UNASKED_SECONDS, false, played);
    if (!isStopped && !position.shortfall && hasOpenMove(position)) await attempt(UNASKED_SECONDS, true);
  }

  let seconds = SECONDS;
  while (position.shortfall?.time || (isStopped && hasOpenMove(position))) {
    if ((position.shortfall?.next_try ?? 0) > seconds) seconds = MORE_SECONDS;
    const everyMove = Boolean(position.solved?.category) && !lacksWay(position) && hasOpenMove(position);
    const cause = isStopped ? "The proof was stopped." : sentence(position.shortfall?.words ?? "");
    const text = `${everyMove ? "Some moves are not settled. " : ""}${cause}`;
    const label = everyMove ? "Prove every move" : "Prove it";
    await offer(stage, `${text} A try takes up to ${count(seconds / 60, "minute")}.`, label);
    await attempt(seconds, true);
    if (!isStopped) seconds = MORE_SECONDS;
  }
  if (!position.shortfall) return;
  const card = make("div", { className: "card", role: "alert" }, paragraph(sentence(position.shortfall.words)));
  stage.host.replaceChildren(card);
  stage.signal.addEventListener("abort", () => card.remove());
}

/**
 * Runs a proof, and gives `null` if the user stops it.
 * @type {(game: Game, aim: Aim, stage: Stage, isShown: boolean) => Promise<Position | null>}
 */
async function prove(game, aim, stage, isShown) {
  const stopping = new AbortController();
  const place = { host: stage.host, signal: either(stage.signal, stopping.signal) };
  const title = aim.move ? `Proving ${aim.move.san}` : "Proving";
  try {
    return await attend({ ...proving(place, aim.seconds), title, onStop: () => stopping.abort() }, (signal) => {
      if (isShown) showBounds(game, { ...stage, signal });
      return api.prove(game, aim, signal);
    });
  } catch (error) {
    if (stage.signal.aborted || !stopping.signal.aborted) throw error;
    return null;
  }
}
