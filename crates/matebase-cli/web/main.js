// Shows what the address asks for. Every change of mode or position goes through the address, so Back works.

import { flip } from "./board.js";
import { clearOffer, explain } from "./builds.js";
import { victor } from "./contest.js";
import { byId, complain, navigate, showMode } from "./dom.js";
import { drill } from "./drill.js";
import { explore } from "./explore.js";
import { showRecords } from "./records.js";

/** @type {Map<string, (query: URLSearchParams, isCurrent: () => boolean) => Promise<void>>} */
const MODES = new Map(Object.entries({ explore, drill, victor, records: showRecords }));

let visits = 0;

function route() {
  const query = new URLSearchParams(location.search);
  const [mode, show] = [...MODES].find(([name]) => name === query.get("mode")) ?? ["explore", explore];
  const visit = ++visits;
  // An answer that comes after the user has moved on is dropped.
  const isCurrent = () => visit === visits;
  complain("");
  clearOffer();
  showMode(mode);
  document.body.dataset.mode = mode;
  document
    .querySelectorAll("nav a")
    .forEach((link) => (link.ariaCurrent = link.getAttribute("data-mode") === mode ? "page" : null));
  show(query, isCurrent).catch((error) => isCurrent() && explain(error, route));
}

addEventListener("popstate", route);
byId("again").onclick = route;

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href^='/']") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(Object.fromEntries(new URL(link.href).searchParams));
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") flip();
  const button = { ArrowLeft: byId("back"), ArrowRight: byId("forward") }[event.key];
  if (button && !button.hidden) button.click();
});

route();
