// The bar that undoes what was dropped or removed, the latest first.

import { byId, guarded, rescueFocus } from "./dom.js";

/** @type {{text: string, undo: () => void}[]} */
const deeds = [];

/** @type {(text: string, undo: () => void) => void} */
export function offerUndo(text, undo) {
  deeds.push({ text, undo });
  render();
  byId("undo").focus({ preventScroll: true });
}

function render() {
  byId("undo-bar").hidden = deeds.length === 0;
  byId("undo-text").textContent = deeds.at(-1)?.text ?? "";
  rescueFocus(byId("side"));
}

byId("undo").onclick = guarded(() => {
  deeds.at(-1)?.undo();
  deeds.pop();
  render();
});
byId("dismiss").onclick = () => {
  deeds.length = 0;
  render();
};
