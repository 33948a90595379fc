// Explore: walks through a game, and has each position solved or proved.

import { address, navigate, randomSeed, wholeNumber } from "./address.js";
import { clearAnalysis, freezeAnalysis, showAnalysis } from "./analysis.js";
import * as api from "./api.js";
import * as board from "./board.js";
import { byId, complain, control, either, messageOf, onSubmit } from "./dom.js";
import { EMPTY, findFen } from "./fen.js";
import { clearHistogram, showHistogram } from "./histogram.js";
import { closeMap, mapQuery, openMap } from "./mapping.js";
import { proveAll, showBounds } from "./proof.js";
import { follow, lineOf, pathOf, sharedPlies } from "./trail.js";
import { attend } from "./work.js";

/** @import {Trail} from "./trail.js" */

const FIRST = "8/8/1QK2kr1/8/8/8/8/8 w - - 0 1";
/** A longer text, such as a whole game, would not fit in a request's address after a reload. */
const LONGEST_IN_ADDRESS = 300;

/** The game's trail, which is kept in the browser's history. @type {Trail | null} */
let trail = null;
/** What → plays, a move at a time, once the trail has ended. @type {api.Move[]} */
let bestLine = [];
/** → was pressed before there was a move to play. */
let isForwardDue = false;
/** The position on the board, legal or not. */
let fenShown = EMPTY;

/** @type {import("./address.js").Mode} */
export async function explore(query, signal) {
  const host = byId("solving");
  // The rest of a best line that is being followed lets → go on before the position is answered.
  const rest = history.state?.rest ?? [];
  bestLine = rest;
  isForwardDue = false;
  trail = history.state?.trail ?? null;
  trail ??= await readTrail(query, signal);
  const here = trail;
  const game = { fen: here.fen, moves: pathOf(here) };
  const last = game.moves.at(-1);
  const fen = last?.fen ?? here.fen;
  history.replaceState({ trail }, "", address({ fen }));
  showBare(fen, fen, last?.uci);
  freezeAnalysis(signal);
  openMap(fen, query, signal);

  /** The reasons that were asked for, by move. @type {Map<string, Promise<string>>} */
  const reasons = new Map();
  /** @type {(move: api.Move) => Promise<string>} */
  const explain = (move) => {
    // A reason is an extra, so its failure is not worth telling.
    const ask = () =>
      api.reason(game, move, signal).then(
        ({ reason }) => reason ?? "",
        () => "",
      );
    const reason = reasons.get(move.uci) ?? ask();
    reasons.set(move.uci, reason);
    return reason;
  };
  let proofs = new AbortController();
  /** Ends the proofs that are running or offered, and starts anew. @type {(position: api.Position, named?: api.Move) => void} */
  const prove = (position, named) => {
    proofs.abort();
    proofs = new AbortController();
    const stage = { host, signal: either(signal, proofs.signal), show };
    const moves = { played: lineOf(here)[here.ply], named };
    proveAll(game, position, moves, stage).catch((error) => stage.signal.aborted || complain(messageOf(error)));
  };

  /** @type {import("./proof.js").Stage["show"]} */
  const show = (position, isWorking = false) => {
    const { check, moves, solved } = position;
    const isCounted = solved?.source === "table" && !solved.counting;
    // A move that holds may yet turn out to lose a win, and the one that resists longest is the last to be found.
    const isOpen = !solved?.result || (solved.result === "loss" && position.shortfall);
    const isEarly = isWorking && position.provable && isOpen;
    bestLine = rest.length > 0 && !isCounted ? rest : isEarly ? [] : (solved?.line ?? []);
    control("play-out").disabled = Boolean(position.end) || !(solved || position.provable);
    const closed = moves.length === 0 ? "the game is over" : "";
    board.show({ fen, check, moves, closed, last: last?.uci, onMove: (move) => play([move]) });
    /** @type {(move: api.Move) => void} */
    const proveMove = (move) => {
      isForwardDue = false;
      prove(position, move);
      host.scrollIntoView({ block: "center" });
    };
    const mayProve = position.provable && !position.unsolved?.missing;
    showAnalysis(position, here, { play, goTo, explain, ...(mayProve && { proveMove }) });
    showHistogram(position, isCounted);
    if (isForwardDue && bestLine.length > 0) play(bestLine, 1);
    return position;
  };
  /** @type {(title: string, material: string, effort: api.Effort) => Promise<api.Position>} */
  const improve = (title, material, effort) =>
    attend({ host, title, material, signal }, async (signal) => {
      if (!effort.count) showBounds(game, { host, signal, show });
      const position = await api.position(game, effort, signal);
      if (position.unsolved && !position.provable) throw new Error(position.unsolved.error);
      return position;
    }).then((position) => show(position, position.provable));

  // First what is known, so that moves can be made while the rest is worked out.
  let position = show(await attend({ host, title: "Asking", signal }, (signal) => api.known(game, signal)), true);
  const { material } = position;
  if (position.unsolved?.missing) {
    position = await improve(`Solving ${material}`, material, { solve: true, count: false });
  }
  if (position.provable) return prove(position);
  if (!position.solved?.counting) return;
  showHistogram(await improve("Counting the mate", material, { solve: true, count: true }), true);
}

/** @type {(query: URLSearchParams, signal: AbortSignal) => Promise<Trail>} */
async function readTrail(query, signal) {
  const text = history.state?.text ?? query.get("fen") ?? FIRST;
  // If the position turns out to be illegal, it stays on the board, and Edit can mend it.
  showBare(text, findFen(text) || EMPTY);
  clearAnalysis();
  clearHistogram();
  const task = { host: byId("solving"), title: "Reading", signal };
  const game = await attend(task, (signal) => api.game(text, query.get("moves") ?? "", signal)).catch((error) => {
    signal.throwIfAborted();
    closeMap();
    board.show({ fen: fenShown, closed: "there is no legal position to move in; Edit sets one up" });
    throw error;
  });
  return { ...game, ply: wholeNumber(query, "ply", game.moves.length) ?? game.moves.length };
}

/**
 * Puts a position on the board before anything is known of it.
 * @type {(text: string, fen: string, last?: string) => void}
 */
function showBare(text, fen, last) {
  fenShown = fen;
  control("fen").value = text;
  control("back").disabled = !trail?.ply;
  control("play-out").disabled = true;
  control("to-game").hidden = !trail?.line;
  board.show({ fen, last, loading: true });
}

/** Plays the first `length` moves of a line. @type {(moves: api.Move[], length?: number) => void} */
function play(moves, length = moves.length) {
  if (!trail) return;
  const played = moves.slice(0, length).map(({ uci, san, fen }) => ({ uci, san, fen }));
  goTo([...pathOf(trail), ...played], moves.slice(length));
}

/** @type {(path: api.Move[], rest?: api.Move[]) => void} */
function goTo(path, rest = []) {
  if (!trail) return;
  const fen = path.at(-1)?.fen ?? trail.fen;
  navigate({ fen, ...mapQuery(fen) }, { trail: follow(trail, path), rest });
}

byId("back").onclick = () => trail && goTo(pathOf(trail).slice(0, -1));
byId("forward").onclick = () => {
  const next = trail && lineOf(trail)[trail.ply];
  if (next && next.uci !== bestLine[0]?.uci) play([next]);
  else if (bestLine.length > 0) play(bestLine, 1);
  else isForwardDue = true;
};
// Whoever stops the work, or asks for more, no longer waits for the move.
byId("solving").onclick = () => (isForwardDue = false);
byId("to-game").onclick = () => trail && goTo(trail.moves.slice(0, sharedPlies(trail.moves, lineOf(trail))));
byId("play-out").onclick = () => navigate({ mode: "drill", fen: fenShown, seed: String(randomSeed()) });
byId("edit").onclick = () => navigate({ mode: "editor", fen: fenShown }, { fromExplore: true });
byId("to-about").onclick = () => {
  byId("about").setAttribute("open", "");
  byId("about").scrollIntoView();
  byId("about").querySelector("summary")?.focus();
};

onSubmit("paste", () => {
  const text = control("fen").value;
  // This also puts a phone's keyboard away.
  byId("verdict").focus({ preventScroll: true });
  navigate(text.length <= LONGEST_IN_ADDRESS ? { fen: text } : {}, { text });
});
byId("fen").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  byId("go").click();
};
