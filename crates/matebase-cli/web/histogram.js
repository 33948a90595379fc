// How an ending's wins spread over their depths. A bar leads to a position of its depth.

import * as api from "./api.js";
import { byId, complain, count, make, navigate } from "./dom.js";

let wanted = "";

/** An empty material clears it. @type {(material: string, mateIn: number | null) => Promise<void>} */
export async function showHistogram(material, mateIn) {
  if (material !== wanted) byId("histogram").replaceChildren();
  wanted = material;
  // Two men have no table, and six take minutes to count.
  const sides = material.length > 3 && material.length < 7 ? await api.counts(material).catch(() => null) : null;
  if (!sides || material !== wanted) return;
  const turn = sides[0].wins >= sides[1].wins ? 0 : 1;
  const wins = sides[turn].depths.filter((_, plies) => plies % 2 === 1);
  const most = Math.max(...wins);
  if (wins.length === 0 || most === 0) return;

  const bars = wins.map((positions, i) => {
    const label = `Mate in ${i + 1}: ${count(positions, "position")}`;
    const fill = make("span");
    fill.style.height = positions > 0 ? `max(2px, ${(100 * positions) / most}%)` : "0";
    const go = () =>
      api.pick(material, turn === 0 ? "white" : "black", 2 * i + 1, api.randomSeed()).then(
        (fen) => navigate({ fen }),
        (error) => complain(error.message),
      );
    const ariaCurrent = i + 1 === mateIn ? "true" : null;
    return make(
      "button",
      { title: label, ariaLabel: label, ariaCurrent, disabled: positions === 0, onclick: go },
      fill,
    );
  });
  const { wins: won, draws, losses } = sides[turn];
  const share = Math.round((100 * won) / (won + draws + losses));
  byId("histogram").replaceChildren(
    make(
      "h3",
      {},
      `${material}: ${material.split("v")[turn]} to move wins ${share}% of positions. Click a bar for one.`,
    ),
    make("div", { className: "bars" }, ...bars),
    make("div", { className: "axis" }, make("span", {}, "Mate in 1"), make("span", {}, `Mate in ${wins.length}`)),
  );
}
