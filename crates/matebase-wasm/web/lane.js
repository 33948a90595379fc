// One worker, and the orders that wait for it.

/** @import {News, Order, Outcome} from "./messages.js" */
/**
 * @typedef {object} Job
 * @property {Order} order
 * @property {AbortSignal} signal
 * @property {number | null} started When the job began, by `performance.now()`.
 * @property {News} news The latest news of each kind.
 */

/** WebAssembly has 4 GiB of addresses, and the allocator needs some room. */
const MOST_GIB = 2.5;
/** An iPhone or iPad does not tell its memory, and closes a page that takes much more than this. */
const UNTOLD_MOBILE_GIB = 0.75;

/** The memory for each job: half the machine's, where the browser tells that. @returns {number} */
function gibibytes() {
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const isMobile = /iPhone|iPad|Android|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  const half = Number(Reflect.get(navigator, "deviceMemory")) / 2;
  return Math.min(MOST_GIB, half || (isMobile ? UNTOLD_MOBILE_GIB : MOST_GIB));
}

export class Lane {
  /** The jobs that are still wanted, the running one first. @type {Job[]} */
  jobs = [];
  /** @type {Worker | null} */
  #worker = null;
  /** A promise that is settled once the worker has done all that it was given. @type {Promise<unknown>} */
  #idle = Promise.resolve();

  #isLoaded = false;

  /** Whether an order waits for the solver itself to arrive. */
  get isLoading() {
    return this.jobs.length > 0 && !this.#isLoaded;
  }

  /** Whether the worker may know something, and would say so at once. */
  get isResting() {
    return this.#worker !== null && this.jobs.length === 0;
  }

  /** @type {(order: Order, signal: AbortSignal) => Promise<Outcome>} */
  run(order, signal) {
    signal.throwIfAborted();
    /** @type {Job} */
    const job = { order, signal, started: null, news: {} };
    this.jobs.push(job);
    const done = this.#idle.then(() => this.#carryOut(job));
    this.#idle = done.catch(() => {});
    return new Promise((resolve, reject) => {
      const withdraw = () => {
        end();
        reject(signal.reason);
      };
      const end = () => {
        signal.removeEventListener("abort", withdraw);
        this.jobs = this.jobs.filter((other) => other !== job);
      };
      signal.addEventListener("abort", withdraw);
      done.finally(end).then(resolve, reject);
    });
  }

  /** Once the present orders are done, gives all of the worker's memory back, which nothing else does. */
  restartLater() {
    this.#idle = this.#idle.then(() => this.#stop());
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#isLoaded = false;
  }

  /** @type {(job: Job) => Promise<Outcome>} */
  async #carryOut(job) {
    job.signal.throwIfAborted();
    job.started = performance.now();
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    const ticket = URL.createObjectURL(new Blob());
    const revoke = () => URL.revokeObjectURL(ticket);
    job.signal.addEventListener("abort", revoke);
    /** @type {News} */
    const { outcome, crash } = await new Promise((resolve) => {
      worker.onerror = () => resolve({ crash: "an error in its worker" });
      worker.onmessage = ({ data }) => {
        this.#isLoaded ||= Boolean(data.loaded);
        if (data.outcome || data.crash) resolve(data);
        else Object.assign(job.news, data);
      };
      worker.postMessage({ order: job.order, ticket, memory: gibibytes() * 2 ** 30 });
    });
    job.signal.removeEventListener("abort", revoke);
    revoke();
    if (outcome) return JSON.parse(outcome);
    const wasLoaded = this.#isLoaded;
    this.#stop();
    if (!wasLoaded) throw new Error("the solver could not be downloaded; check the connection");
    throw new Error(`the solver has stopped, perhaps for lack of memory (${crash})`);
  }
}
