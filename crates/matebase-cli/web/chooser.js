// The form that chooses a drill: a random position of some ending, or one of the textbook's.

import { navigate, randomSeed } from "./address.js";
import { byId, control, make, onSubmit } from "./dom.js";

/** @import {Chapter, Lesson} from "./api.js" */
/**
 * @typedef {object} Wish
 * @property {string} name A material, or a lesson of the textbook.
 * @property {string} goal "win" or "hold".
 * @property {number | null} depth The moves to mate, or to hold for.
 * @property {boolean} hidesPar
 */

/** @type {Map<string, {title: string, goal?: string, depth: number}>} */
const CLASSICS = new Map(
  Object.entries({
    KQvK: { title: "Queen mate", depth: 8 },
    KRvK: { title: "Rook mate", depth: 12 },
    KBBvK: { title: "Two bishops", depth: 15 },
    KBNvK: { title: "Bishop and knight", depth: 25 },
    KPvK: { title: "King and pawn", depth: 18 },
    KQvKR: { title: "Queen against rook", depth: 20 },
    KQvKP: { title: "Queen against pawn", depth: 15 },
    KRvKP: { title: "Rook against pawn", depth: 20 },
    KRBvKR: { title: "Rook and bishop against rook", goal: "hold", depth: 20 },
  }),
);

/** The lessons that the form offers. @type {Map<string, Lesson>} */
const offered = new Map();

/** @type {(name: string, lessons: Lesson[]) => string} */
export const titleOf = (name, lessons) =>
  (CLASSICS.get(name) ?? lessons.find((lesson) => lesson.name === name))?.title ?? name;

/** The position as the books print it. @type {(lesson: Lesson) => Record<string, string>} */
export const lessonQuery = ({ name }) => ({ mode: "drill", ending: name, seed: "0" });

/** @type {(wish: Wish, seed: number) => Record<string, string>} */
export function wishQuery({ name, goal, depth, hidesPar }, seed) {
  const par = Object.fromEntries(hidesPar ? [["par", "hidden"]] : []);
  return { mode: "drill", ending: name, goal, depth: String(depth ?? ""), seed: String(seed), ...par };
}

/** @type {(chapters: Chapter[]) => void} */
export function offerLessons(chapters) {
  if (offered.size > 0) return;
  for (const { title, lessons } of chapters) {
    for (const lesson of lessons) offered.set(lesson.name, lesson);
    const options = lessons.map((lesson) => make("option", { value: lesson.name }, lesson.title));
    byId("classic").append(make("optgroup", { label: title }, ...options));
  }
}

/** @type {(wish: Wish) => void} */
export function fillForm({ name, goal, depth, hidesPar }) {
  const isListed = CLASSICS.has(name) || offered.has(name);
  control("classic").value = isListed ? name : "";
  if (!isListed) control("material").value = name;
  control("goal").value = goal;
  control("depth").value = String(depth ?? "");
  control("hide-par").checked = hidesPar;
  adjustForm();
}

function adjustForm() {
  const name = control("classic").value;
  const holds = control("goal").value === "hold";
  // The depth of a win is its par, so a hidden par is left to chance.
  const isSecret = !holds && control("hide-par").checked;
  if (isSecret) control("depth").value = "";
  byId("own").hidden = Boolean(name);
  byId("depth-label").textContent = holds ? "Moves to hold" : "Mate in";
  control("goal").disabled = offered.has(name);
  control("depth").disabled = isSecret || (offered.has(name) && !holds);
}

byId("classic").append(
  make(
    "optgroup",
    { label: "A random position" },
    ...[...CLASSICS].map(([value, { title }]) => make("option", { value }, title)),
    make("option", { value: "" }, "Other material…"),
  ),
);
byId("classic").onchange = () => {
  const name = control("classic").value;
  control("goal").value = (CLASSICS.get(name) ?? offered.get(name))?.goal ?? "win";
  control("depth").value = String(CLASSICS.get(name)?.depth ?? "");
  adjustForm();
};
byId("goal").onchange = adjustForm;
byId("hide-par").onchange = adjustForm;
onSubmit("choice", () => {
  const wish = {
    name: control("classic").value || control("material").value.trim(),
    goal: control("goal").value,
    depth: Number(control("depth").value) || null,
    hidesPar: control("hide-par").checked,
  };
  navigate(wishQuery(wish, Number(control("seed").value || randomSeed())));
});
fillForm({ name: "KQvKR", goal: "win", depth: 20, hidesPar: false });
