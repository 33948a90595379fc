// Victor's challenge: a lone king against two pieces. Say whether it is a win and in how many, then mate in
// exactly that.

import { address, navigate, randomSeed, seedOf } from "./address.js";
import * as api from "./api.js";
import { conclude, newGame, savedGame } from "./attempt.js";
import * as board from "./board.js";
import { byId, complain, control, count, make, onSubmit, paragraph, rescueFocus } from "./dom.js";
import { keepRecord, soundRecords } from "./records.js";
import { Sparring, linkToExplore, resetPanel, solve, tell } from "./sparring.js";
import { movesOf } from "./words.js";
import { attend } from "./work.js";

/** Every pair but two kings. */
const PAIRS = [..."KQRBN"].flatMap((first, i) => [..."KQRBN"].slice(i).map((second) => first + second)).slice(1);
const TASK =
  "Victor has the lone king, and you move. Can you mate him, and in how many moves? Then do it in just that.";

/** @type {import("./address.js").Mode} */
export async function victor(query, signal) {
  resetPanel();
  byId("task").replaceChildren(make("h2", {}, "Victor's challenge"), paragraph(TASK, "soft"));
  const seed = seedOf(query) ?? randomSeed();
  const fen = query.get("fen");
  history.replaceState(history.state, "", address({ mode: "victor", seed: String(seed), ...(fen && { fen }) }));
  const ending = `${PAIRS[seed % PAIRS.length]}vK`;
  const task = { host: byId("working"), title: "Setting up", signal };
  const pick = () => attend(task, (signal) => api.pick(ending, "white", null, seed, signal));
  const game = savedGame() ?? newGame(fen ?? (await pick()));
  const start = await solve({ fen: game.fen, moves: [] }, true, signal);
  if (start.solved?.source !== "table") throw new Error("this position has no count to claim");
  const par = movesOf(start.solved.dtm50 ?? 0);
  board.face(start.fen, false);
  board.show({ fen: start.fen, closed: "first say whether it is a win, and in how many moves" });
  byId("help").hidden = false;
  byId("next").onclick = () => navigate({ mode: "victor" });
  linkToExplore(game, 0);

  if (game.claim === undefined) {
    showClaim(true);
    game.claim = await claim();
    // The end of a challenge tells its count, and so does its record.
    if (soundRecords().some(({ goal, fen }) => goal === "victor" && fen === start.fen)) game.hints += 1;
  }
  signal.throwIfAborted();
  showClaim(false);
  complain("");
  /** @type {(result: import("./records.js").DrillResult) => void} */
  const onEnd = (result) => keepRecord({ ending, goal: "victor", seed, fen: start.fen, par, ...result });
  const passed = game.claim === par;
  if (passed && par > 0) {
    tell("good", `✓ Right. Now mate in ${count(par, "move")}.`);
    rescueFocus(matchMedia("(pointer: fine)").matches ? byId("san") : byId("board"));
    return new Sparring(game, start, { holdFor: null, exact: true, seed, signal, onEnd }).resume();
  }
  const truth = par ? `It is mate in ${par}.` : "There is no win.";
  tell(passed ? "good" : "bad", `${passed ? "✓ Passed." : "✗ Failed."} ${truth}`);
  board.show({ fen: start.fen, closed: "this challenge is over" });
  rescueFocus(byId("feedback"));
  onEnd(conclude(game, passed, 0));
}

/** While the claim is open, nothing leads to the answer. @type {(isOpen: boolean) => void} */
function showClaim(isOpen) {
  byId("claim").hidden = !isOpen;
  byId("again").hidden = isOpen;
  byId("look").hidden = isOpen;
}

/** The moves that the player claims. No win is a claim of 0. @returns {Promise<number>} */
function claim() {
  control("claimed").value = "";
  return new Promise((resolve) => {
    onSubmit("claim", () => resolve(Number(control("claimed").value)));
    byId("no-win").onclick = () => resolve(0);
  });
}
