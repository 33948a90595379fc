// One worker, and the orders that wait for it.

/** @import {News, Order, Outcome} from "./messages.js" */
/**
 * @typedef {object} Job
 * @property {Order} order
 * @property {AbortSignal} signal
 * @property {number | null} started When, by `performance.now()`.
 * @property {News} news The latest of each kind.
 */

export class Lane {
  /** Those that are still wanted, the running one first. @type {Job[]} */
  jobs = [];
  /** @type {Worker | null} */
  #worker = null;
  /** It is settled once the worker has done all that it was given. @type {Promise<unknown>} */
  #idle = Promise.resolve();

  /** Whether it may know something, and would say so at once. */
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
      worker.onerror = () => resolve({ crash: "it could not be loaded" });
      worker.onmessage = ({ data }) => (data.outcome || data.crash ? resolve(data) : Object.assign(job.news, data));
      worker.postMessage({ order: job.order, ticket });
    });
    job.signal.removeEventListener("abort", revoke);
    revoke();
    if (outcome) return JSON.parse(outcome);
    this.#stop();
    throw new Error(`the solver has stopped, perhaps for lack of memory (${crash}); \`matebase serve\` has more`);
  }
}
