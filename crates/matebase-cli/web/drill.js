// Drill: choose an ending, and win it or hold it. The address holds all that it takes to share one.

import * as api from "./api.js";
import * as board from "./board.js";
import { byId, control, count, make, navigate, onSubmit, paragraph } from "./dom.js";
import { readFen, side, writeBoard } from "./fen.js";
import { addRecord } from "./records.js";
import { Sparring, resetPanel } from "./sparring.js";

/** A classic with a FEN is that position or its mirror image, and has one goal.
 * @type {Record<string, {title: string, goal?: string, depth?: number, fen?: string}>} */
const CLASSICS = {
  KQvK: { title: "Queen mate", depth: 8 },
  KRvK: { title: "Rook mate", depth: 12 },
  KBBvK: { title: "Two bishops", depth: 15 },
  KBNvK: { title: "Bishop and knight", depth: 25 },
  KPvK: { title: "King and pawn", depth: 18 },
  KQvKR: { title: "Queen against rook", depth: 20 },
  KQvKP: { title: "Queen against pawn", depth: 15 },
  KRvKP: { title: "Rook against pawn", depth: 20 },
  KRBvKR: { title: "Rook and bishop against rook", goal: "hold", depth: 20 },
  Lucena: { title: "Lucena position", goal: "win", fen: "1K1k4/1P6/8/8/8/8/r7/2R5 w" },
  Philidor: { title: "Philidor's defence", goal: "hold", fen: "4k3/7R/r7/3KP3/8/8/8/8 b" },
};
const HOLD_FOR = 15;

/** @type {(name: string) => (typeof CLASSICS)[string] | undefined} */
const classic = (name) => (Object.hasOwn(CLASSICS, name) ? CLASSICS[name] : undefined);

/** @type {(query: URLSearchParams, isCurrent: () => boolean) => Promise<void>} */
export async function drill(query, isCurrent) {
  const name = query.get("ending");
  resetPanel("");
  board.show({ fen: "8/8/8/8/8/8/8/8 w" });
  byId("task").replaceChildren(
    make("h2", {}, name ? "Setting up…" : "Drill an ending"),
    paragraph("The defence is perfect, and each of your moves is judged.", "soft"),
  );
  if (!name) return;
  const fixed = classic(name)?.fen;
  const goal = (fixed ? classic(name)?.goal : query.get("goal")) === "hold" ? "hold" : "win";
  const [depth, seed, hidesPar] = [
    Number(query.get("depth")) || null,
    Number(query.get("seed")),
    query.get("par") === "hidden",
  ];
  fillForm(name, goal, depth, hidesPar);

  const setUp = async () =>
    api.position(
      fixed ? mirrored(fixed, seed % 2 === 1) : await api.pick(name, goal, goal === "win" ? depth : null, seed),
    );
  const start = await setUp().finally(() => isCurrent() && byId("task").replaceChildren());
  if (!isCurrent()) return;
  if (start.unsolved) throw new api.Refusal(start.unsolved);
  const [{ white }, holdFor] = [readFen(start.fen), goal === "hold" ? (depth ?? HOLD_FOR) : null];
  const par = holdFor ?? Math.ceil((start.solved?.line.length ?? 0) / 2);
  const aim = holdFor ? `hold the draw for ${count(holdFor, "move")}` : "win";
  const title = classic(name)?.title ?? start.material;
  const hint = holdFor || hidesPar ? "" : `Par: ${count(par, "move")}. `;
  byId("task").replaceChildren(
    make("h2", {}, `${side(white)} to play and ${aim}`),
    paragraph(`${title}. ${hint}Seed ${seed}: share this page's address.`, "soft"),
  );
  resetPanel(start.fen);
  board.flip(!white);
  byId("next").onclick = () => navigate({ ...Object.fromEntries(query), seed: String(api.randomSeed()) });
  new Sparring(start, {
    holdFor,
    exact: false,
    seed,
    isCurrent,
    onEnd: (result) => addRecord({ ending: name, goal, seed, fen: start.fen, par, ...result }),
  });
}

/** @type {(fen: string, mirror: boolean) => string} */
function mirrored(fen, mirror) {
  const image = (/** @type {string} */ square) => "hgfedcba".charAt(square.charCodeAt(0) - 97) + square.charAt(1);
  const men = Object.entries(readFen(fen).men).map(([square, man]) => [mirror ? image(square) : square, man]);
  return `${writeBoard(Object.fromEntries(men))} ${fen.at(-1)}`;
}

/** @type {(name: string, goal: string, depth: number | null, hidesPar: boolean) => void} */
function fillForm(name, goal, depth, hidesPar) {
  control("classic").value = classic(name) ? name : "";
  if (!classic(name)) control("material").value = name;
  control("goal").value = goal;
  control("depth").value = String(depth ?? "");
  control("hide-par").checked = hidesPar;
  adjustForm();
}

function adjustForm() {
  const [chosen, holds] = [classic(control("classic").value), control("goal").value === "hold"];
  byId("own").hidden = Boolean(chosen);
  byId("depth-label").textContent = holds ? "Moves to hold" : "Mate in";
  control("goal").disabled = Boolean(chosen?.fen);
  control("depth").disabled = Boolean(chosen?.fen) && !holds;
}

byId("classic").append(
  ...Object.entries(CLASSICS).map(([value, { title }]) => make("option", { value }, title)),
  make("option", { value: "" }, "Other material…"),
);
byId("classic").onchange = () => {
  const name = control("classic").value;
  fillForm(
    name || control("material").value || "KRvKN",
    classic(name)?.goal ?? "win",
    classic(name)?.depth ?? null,
    control("hide-par").checked,
  );
  control("classic").value = name;
  adjustForm();
};
byId("goal").onchange = adjustForm;
onSubmit("choice", () => {
  navigate({
    mode: "drill",
    ending: control("classic").value || control("material").value.trim(),
    goal: control("goal").value,
    depth: control("depth").value,
    seed: control("seed").value || String(api.randomSeed()),
    ...(control("hide-par").checked ? { par: "hidden" } : {}),
  });
  scrollTo(0, 0);
});
fillForm("KQvKR", "win", 20, false);
