// Explore beyond the tables: offers to prove a position, and shows the bounds as they are proved.

import * as api from "./api.js";
import { count, pause } from "./dom.js";
import { POLL_MS, attend, offer } from "./work.js";

/** @typedef {{host: HTMLElement, signal: AbortSignal, show: (position: api.Position) => api.Position}} Stage */

/** The time for a first try, and for a longer one. */
const SECONDS = 60;
const MORE_SECONDS = 240;

/** The user has asked for a proof in this game, and has not stopped one, so each position is proved as it comes. */
let isFollowing = false;

export function stopFollowing() {
  isFollowing = false;
}

/** @type {(bounds?: api.Bounds | null) => boolean} */
const isSettled = (bounds) => Boolean(bounds && bounds.at_least === bounds.at_most);

/**
 * Goes on until the position and its moves are settled, or the user has moved on.
 * @type {(game: api.Game, position: api.Position, stage: Stage) => Promise<void>}
 */
export async function offerProof(game, position, stage) {
  let seconds = SECONDS;
  let outcome = "";
  while (!position.proof?.moves.every(isSettled)) {
    const everyMove = isSettled(position.proof);
    if (everyMove || outcome || !isFollowing) await offer(stage, ...offerOf(everyMove, seconds, outcome));
    isFollowing = true;
    const proof = await prove(game, position, { seconds, everyMove }, stage);
    isFollowing = Boolean(proof);
    position = stage.show(proof ? { ...position, proof } : await known(game, stage.signal));
    const isStep = !everyMove && isSettled(position.proof);
    outcome = isStep ? "" : proof ? "The time or the memory ran out." : "The proof was stopped.";
    seconds = isStep ? SECONDS : proof ? MORE_SECONDS : seconds;
  }
}

/** A text, and a button's label. @type {(everyMove: boolean, seconds: number, outcome: string) => [string, string]} */
function offerOf(everyMove, seconds, outcome) {
  const aim = everyMove ? "Some moves are not settled." : "Its result may be proved without tables.";
  const text = `${outcome || aim} A try takes up to ${count(seconds / 60, "minute")}.`;
  return [text, everyMove ? "Prove every move" : "Prove it"];
}

/** @type {(game: api.Game, signal: AbortSignal) => Promise<api.Position>} */
const known = (game, signal) => api.position(game, { solve: false, count: false }, signal);

/**
 * `null` if the user stops it.
 * @type {(game: api.Game, position: api.Position, aim: api.Aim, stage: Stage) => Promise<api.Proof | null>}
 */
async function prove(game, position, aim, stage) {
  const stopping = new AbortController();
  /** @type {import("./work.js").Task} */
  const task = {
    host: stage.host,
    signal: AbortSignal.any([stage.signal, stopping.signal]),
    title: "Proving",
    material: position.material,
    kind: "proof",
    measure: (fraction) => `${Math.floor(fraction * aim.seconds)} s of at most ${aim.seconds}`,
    onStop: () => stopping.abort(),
  };
  try {
    return await attend(task, (signal) => {
      // It ends with the proof, which tells of any failure.
      showBounds(game, position, { ...stage, signal }).catch(() => {});
      return api.prove(position, aim, signal);
    });
  } catch (error) {
    if (stage.signal.aborted || !stopping.signal.aborted) throw error;
    return null;
  }
}

/** @type {(game: api.Game, shown: api.Position, stage: Stage) => Promise<void>} */
async function showBounds(game, shown, { signal, show }) {
  for (;;) {
    await pause(POLL_MS, signal);
    const position = await known(game, signal);
    if (position.proof && JSON.stringify(position.proof) !== JSON.stringify(shown.proof)) shown = show(position);
  }
}
