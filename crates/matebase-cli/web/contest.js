// Victor's challenge: a lone king against two pieces. Say whether it is a win and in how many, then mate in
// exactly that.

import * as api from "./api.js";
import * as board from "./board.js";
import { address, byId, control, count, make, navigate, onSubmit, paragraph } from "./dom.js";
import { addRecord } from "./records.js";
import { Sparring, resetPanel, tell } from "./sparring.js";

/** Every pair but two kings. */
const PAIRS = [..."KQRBN"].flatMap((first, i) => [..."KQRBN"].slice(i).map((second) => first + second)).slice(1);

/** @type {(query: URLSearchParams, isCurrent: () => boolean) => Promise<void>} */
export async function victor(query, isCurrent) {
  const seed = Number(query.get("seed") ?? api.randomSeed());
  history.replaceState(null, "", address({ mode: "victor", seed: String(seed) }));
  resetPanel("");
  byId("task").replaceChildren(
    make("h2", {}, "Victor's challenge"),
    paragraph(
      "White moves. Say whether two pieces mate the lone king, and in how many moves. Then mate in exactly that.",
      "soft",
    ),
  );
  const ending = `${PAIRS[seed % PAIRS.length]}vK`;
  const start = await api.position(await api.pick(ending, "white", null, seed));
  if (!isCurrent()) return;
  const par = start.solved?.dtm ? Math.ceil(start.solved.dtm / 2) : 0;
  resetPanel(start.fen);
  board.flip(false);
  board.show({ fen: start.fen });
  byId("claim").hidden = false;
  control("claimed").value = "";
  byId("next").onclick = () => navigate({ mode: "victor" });

  /** @type {(result: import("./sparring.js").Result) => void} */
  const onEnd = (result) => addRecord({ ending, goal: "victor", seed, fen: start.fen, par, ...result });
  /** No win is a claim of 0. @type {(moves: number) => void} */
  const claim = (moves) => {
    byId("claim").hidden = true;
    const truth = par ? `It is mate in ${par}.` : "There is no win.";
    if (moves === par && par > 0) {
      tell("good", `✓ Right. Now mate in ${count(par, "move")}.`);
      return void new Sparring(start, { holdFor: null, exact: true, seed, isCurrent, onEnd });
    }
    tell(moves === par ? "good" : "bad", `${moves === par ? "✓ Passed." : "✗ Failed."} ${truth}`);
    onEnd({ passed: moves === par, moves: 0, hints: 0, takeBacks: 0 });
  };
  onSubmit("claim", () => claim(Number(control("claimed").value)));
  byId("no-win").onclick = () => claim(0);
}
