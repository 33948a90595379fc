// Work that may take a while: its progress, a way to stop it, and a way to try again.

import * as api from "./api.js";
import { either, make, messageOf, paragraph, pause, percent, rescueFocus, sentence, withCommands } from "./dom.js";
import { attended, watchStoring } from "./storing.js";

/** How long work runs before its card is shown. */
const SHOW_AFTER_MS = 250;
export const POLL_MS = 400;

/** @typedef {{host: HTMLElement, signal: AbortSignal}} Place Where a card is shown, and the signal that ends it. */
/**
 * @typedef {object} Task
 * @property {HTMLElement} host Where its card goes.
 * @property {string} title As in "Solving KRPvKR".
 * @property {AbortSignal} signal
 * @property {string} [material] The ending whose job tells its progress, if it scans or stores. Other jobs need none.
 * @property {api.Job["kind"]} [kind] The kind of that job. A job that stores goes on
 *   when the user leaves, unless they stop it.
 * @property {(fraction: number) => string} [measure] Tells its progress, if a percentage would not.
 * @property {() => void} [onStop]
 */

/**
 * Does `work` until it succeeds. After a failure or a stop, the user says when to try again.
 * @template T
 * @param {Task} task
 * @param {(signal: AbortSignal) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function attend(task, work) {
  for (;;) {
    const attempt = new AbortController();
    const signal = either(task.signal, attempt.signal);
    // The card lives until its signal is aborted, and then has nothing to report.
    showProgress(task, signal, task.onStop ?? (() => attempt.abort())).catch(() => {});
    try {
      return await work(signal);
    } catch (error) {
      if (task.signal.aborted || error instanceof api.Refusal) throw error;
      const text = attempt.signal.aborted ? `${task.title} was stopped.` : sentence(messageOf(error));
      attempt.abort();
      await offer(task, text, "Try again");
    } finally {
      attempt.abort();
      watchStoring();
    }
  }
}

/**
 * Shows a card with one button, and waits until that is pressed.
 * @type {(place: Place, text: string, label: string) => Promise<void>}
 */
export async function offer({ host, signal }, text, label) {
  signal.throwIfAborted();
  const button = make("button", { className: "primary" }, label);
  const card = make("div", { className: "card" }, make("p", { role: "alert" }, ...withCommands(text)), button);
  host.replaceChildren(card);
  rescueFocus(button);
  await new Promise((resolve) => {
    button.onclick = resolve;
    signal.addEventListener("abort", resolve, { once: true });
  });
  card.remove();
  signal.throwIfAborted();
  rescueFocus(host);
}

/**
 * Has the server build a table, and waits for it.
 * @type {(material: string, host: HTMLElement, signal: AbortSignal) => Promise<void>}
 */
export function build(material, host, signal) {
  return attend({ host, signal, material, title: `Building the table ${material}`, kind: "store" }, async (signal) => {
    attended.add(material);
    signal.addEventListener("abort", () => attended.delete(material));
    let queue = await api.build(material, signal);
    while (isBuilding(queue, material)) {
      await pause(POLL_MS, signal);
      queue = await api.queue(signal);
    }
    const failure = queue.failures[material];
    if (failure) throw new Error(`${material} was not stored: ${failure}`);
  });
}

/** @type {(queue: api.Queue, material: string) => boolean} */
export const isBuilding = (queue, material) =>
  queue.jobs.some((job) => job.kind === "store" && job.material === material);

/**
 * How far the work of some kind has come: `null` while it waits, and `undefined` if there is none. An answer may lie in
 * another ending than was asked about, as after a promotion, and so only prefers its own.
 * @type {(queue: api.Queue, kind: api.Job["kind"], material?: string) => number | null | undefined}
 */
export function progressOf({ jobs }, kind, material) {
  const kinds = kind === "answer" ? [kind, "proof"] : [kind];
  const own = jobs.filter((job) => job.kind === kind && job.material === material);
  const isAnswer = kind === "answer" || kind === "proof";
  const ours = own.length > 0 || !isAnswer ? own : jobs.filter((job) => kinds.includes(job.kind));
  return (ours.find((job) => job.fraction !== null) ?? ours[0])?.fraction;
}

/** @type {(task: Task, signal: AbortSignal, stop: () => void) => Promise<void>} */
async function showProgress({ host, title, material, kind = "answer", measure = percent }, signal, stop) {
  await pause(SHOW_AFTER_MS, signal);
  const text = paragraph(`${title}…`);
  const bar = make("progress", { ariaLabel: title });
  const button = make("button", { onclick: stop }, "Stop");
  if (kind === "store" && material) {
    // If the server has gone, so has the build.
    button.addEventListener("click", () => api.cancelBuild(material).catch(() => {}));
  }
  const card = make("div", { className: "card" }, text, make("div", { className: "bar" }, bar, button));
  host.replaceChildren(card);
  signal.addEventListener("abort", () => card.remove());
  for (;;) {
    const queue = await api.queue(signal);
    const fraction = progressOf(queue, kind, material);
    if (fraction) bar.value = fraction;
    else bar.removeAttribute("value");
    const state = fraction === null ? ": waiting for other work…" : "…";
    text.textContent = queue.loading ? "Loading the solver…" : title + (fraction ? `: ${measure(fraction)}` : state);
    await pause(POLL_MS, signal);
  }
}
