// Shows what the address asks for. Every change of mode or position goes through the address, so Back works.

import { navigate } from "./address.js";
import { hasWork } from "./backup.js";
import * as board from "./board.js";
import { victor } from "./contest.js";
import { byId, complain, messageOf, rescueFocus, showMode } from "./dom.js";
import { drill } from "./drill.js";
import { editor } from "./editor.js";
import { explore } from "./explore.js";
import { clearHistogram } from "./histogram.js";
import { askToPersist } from "./persistence.js";
import { records } from "./results.js";
import { showDue } from "./reviews.js";
import { watchStoring } from "./storing.js";
import { train } from "./train.js";

/** @type {Map<string, import("./address.js").Mode>} */
const MODES = new Map(Object.entries({ explore, editor, drill, train, victor, records }));

let visit = new AbortController();

function route() {
  const query = new URLSearchParams(location.search);
  const [mode, show] = [...MODES].find(([name]) => name === query.get("mode")) ?? ["explore", explore];
  // What was asked for the last address is withdrawn.
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  if (mode !== "explore") clearHistogram();
  complain("");
  showMode(mode);
  showDue();
  if ((mode === "train" || mode === "records") && hasWork()) askToPersist();
  document.body.dataset.mode = mode;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("data-modes")?.split(" ").includes(mode) ? "page" : null;
  }
  show(query, signal).catch((error) => signal.aborted || complain(messageOf(error)));
  rescueFocus(byId("side"));
}

addEventListener("popstate", route);
addEventListener("navigated", () => {
  route();
  board.reveal();
});

/** @type {EventTarget | null} */
let lastClicked = null;
// The rest of a double click is not meant for whatever has since come under the pointer.
addEventListener(
  "click",
  (event) => {
    const target = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (event.detail <= 1) lastClicked = target;
    else if (target && target !== lastClicked) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href^='./']") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(Object.fromEntries(new URL(link.href).searchParams));
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") board.flip();
  const button = { ArrowLeft: byId("back"), ArrowRight: byId("forward") }[event.key];
  if (button && !button.hidden) button.click();
});

// An address that is opened anew starts afresh, though a browser may keep its state as for a reload.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (arrival?.type === "navigate") history.replaceState(null, "");
route();
watchStoring();
