// Explore: a position's verdict, its moves and its best line.

import * as api from "./api.js";
import * as board from "./board.js";
import { explain } from "./builds.js";
import { address, byId, complain, control, count, make, navigate, onSubmit, paragraph, sentence } from "./dom.js";
import { edit } from "./editor.js";
import { numbered, readFen, side } from "./fen.js";
import { showHistogram } from "./histogram.js";

/** The positions walked through, and which one is shown. It is kept in the browser's history.
 * @typedef {{steps: {fen: string, uci: string}[], at: number}} Trail */

const FIRST = "8/8/1QK2kr1/8/8/8/8/8 w - - 0 1";
const GROUPS = Object.entries({
  win: "Winning",
  "cursed-win": "Winning, but drawn by the fifty-move rule",
  draw: "Drawing",
  "blessed-loss": "Losing, but drawn by the fifty-move rule",
  loss: "Losing",
});

/** @type {Trail} */
let trail = { steps: [], at: 0 };
/** @type {api.Position | null} */
let shown = null;

/** @type {(query: URLSearchParams, isCurrent: () => boolean) => Promise<void>} */
export async function explore(query, isCurrent) {
  const text = query.get("fen") ?? FIRST;
  shown = null;
  trail = history.state?.steps ? history.state : { steps: [{ fen: text, uci: "" }], at: 0 };
  control("fen").value = text;
  control("back").disabled = trail.at === 0;
  control("edit").disabled = true;
  ["moves", "line"].forEach((id) => (byId(id).inert = true));
  const slow = setTimeout(() => isCurrent() && byId("verdict").replaceChildren(make("h2", {}, "Solving…")), 250);
  const position = await api.position(text).catch((error) => void (isCurrent() && complain(error.message)));
  clearTimeout(slow);
  if (!isCurrent()) return;
  control("edit").disabled = false;
  ["verdict", "moves", "line"].forEach((id) => Object.assign(byId(id), { inert: false }).replaceChildren());
  if (!position) {
    board.show({ fen: "8/8/8/8/8/8/8/8 w" });
    return showHistogram("", null);
  }
  shown = position;
  const { fen, check, moves, solved, unsolved } = position;
  history.replaceState(trail, "", address({ fen }));
  control("fen").value = fen;
  board.show({ fen, check, moves, last: trail.steps[trail.at]?.uci, onMove: (move) => play([move]) });
  if (unsolved?.missing) explain(new api.Refusal(unsolved), () => dispatchEvent(new PopStateEvent("popstate")));
  showVerdict(position);
  showMoves(position);
  showLine(position);
  await showHistogram(solved ? position.material : "", solved?.dtm ? Math.ceil(solved.dtm / 2) : null);
}

/** Plays the first `length` moves, and keeps the rest ahead. @type {(moves: api.Move[], length?: number) => void} */
function play(moves, length = moves.length) {
  walk({
    steps: [...trail.steps.slice(0, trail.at + 1), ...moves.map(({ fen, uci }) => ({ fen, uci }))],
    at: trail.at + length,
  });
}

/** @type {(next: Trail) => void} */
function walk(next) {
  const fen = next.steps[next.at]?.fen;
  if (fen) navigate({ fen }, next);
}

/** @type {(position: api.Position) => void} */
function showVerdict({ fen, check, moves, notes, solved, unsolved }) {
  const { white, clock } = readFen(fen);
  const end = check ? `Checkmate: ${side(!white)} has won` : "Draw by stalemate";
  const dtz = solved?.dtz ? ` DTZ ${solved.dtz > 100 ? "over 100" : solved.dtz}.` : "";
  byId("verdict").replaceChildren(
    make("h2", {}, moves.length === 0 ? end : (solved?.verdict ?? "No verdict")),
    paragraph(`${side(white)} to move. Fifty-move clock: ${clock} of 100.${dtz}`, "soft"),
    ...(solved?.mutual_zugzwang
      ? [
          make(
            "span",
            { className: "badge", title: "Each side would do better if the other had to move" },
            "Mutual zugzwang",
          ),
        ]
      : []),
    ...[...(solved?.advice ?? []), ...notes.map(sentence)].map((text) => paragraph(text, "warn")),
    paragraph(unsolved && !unsolved.missing ? sentence(unsolved.error) : "", "warn"),
  );
}

/**
 * A button that shows its arrow.
 * @type {(move: api.Move, onclick: () => void, ...label: (Node | string)[]) => HTMLElement}
 */
function moveButton(move, onclick, ...label) {
  const [show, hide] = [() => board.arrow(move.uci), () => board.arrow("")];
  return make("button", { onclick, onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide }, ...label);
}

/** @type {(position: api.Position) => void} */
function showMoves({ moves }) {
  /** @type {(move: api.Move) => HTMLElement} */
  const button = (move) => {
    const { verdict, cost = 0, dtm } = move.judged ?? {};
    const mateIn = dtm ? `#${Math.ceil(dtm / 2)}` : "";
    const detail = verdict === "slower" ? `${mateIn} +${cost}` : verdict === "faster" ? `${mateIn} −${cost}` : mateIn;
    const element = moveButton(
      move,
      () => play([move]),
      `${verdict === "best" ? "★ " : ""}${move.san}`,
      make("small", {}, detail),
    );
    const words = [
      verdict === "best" ? "best" : "",
      dtm ? `mate in ${Math.ceil(dtm / 2)}` : "",
      cost ? `${verdict} by ${count(cost, "move")}` : "",
    ];
    element.title = element.ariaLabel = [move.san, ...words].filter(Boolean).join(", ");
    element.classList.toggle("best", verdict === "best");
    return element;
  };
  const groups = [...GROUPS, [undefined, "Legal moves"]].flatMap(([category, title]) => {
    const group = moves.filter((move) => move.judged?.category === category);
    return group.length === 0
      ? []
      : [make("h3", {}, `${title} (${group.length})`), make("div", { className: "moves" }, ...group.map(button))];
  });
  byId("moves").replaceChildren(...groups);
}

/** @type {(position: api.Position) => void} */
function showLine({ fen, solved }) {
  if (!solved?.dtm) return;
  const { line } = solved;
  const labels = numbered(
    fen,
    line.map((move) => move.san),
  );
  const buttons = line.map((_, i) => make("button", { onclick: () => play(line, i + 1) }, labels[i] ?? ""));
  byId("line").replaceChildren(make("h3", {}, "Best line"), make("div", { className: "line" }, ...buttons));
}

byId("back").onclick = () => walk({ ...trail, at: trail.at - 1 });
byId("forward").onclick = () => {
  if (trail.at + 1 < trail.steps.length) walk({ ...trail, at: trail.at + 1 });
  else if (shown?.solved?.line.length) play(shown.solved.line, 1);
};
byId("edit").onclick = () => edit(shown?.fen ?? FIRST);
onSubmit("paste", () => navigate({ fen: control("fen").value }));
