// The offer to build a missing table, and its progress.

import * as api from "./api.js";
import { byId, complain, make, paragraph } from "./dom.js";

const POLL_MS = 400;

/**
 * Shows why something failed. If a table would cure it, `retry` is called once that is built.
 * @type {(error: unknown, retry: () => unknown) => void}
 */
export function explain(error, retry) {
  if (error instanceof api.Refusal && error.missing) offer(error.missing, retry);
  else complain(error instanceof Error ? error.message : String(error));
}

export function clearOffer() {
  byId("build").replaceChildren();
}

/** @type {(material: string, retry: () => unknown) => void} */
function offer(material, retry) {
  const text = paragraph(`${material} is not solved yet. It takes from seconds to a few minutes, and is then kept.`);
  const button = make("button", { className: "primary" }, `Build ${material}`);
  const bar = make("progress", { ariaLabel: `Building ${material}`, value: 0 });
  byId("build").replaceChildren(text, button);

  /** @type {(state: api.Builds) => Promise<void>} */
  const follow = async (state) => {
    button.replaceWith(bar);
    // Once the user has gone elsewhere, the build goes on unwatched.
    while (bar.isConnected && state.queue.includes(material)) {
      const [first] = state.queue;
      text.textContent =
        first === material ? `Building ${material}: ${Math.floor(100 * state.fraction)}%` : `Waiting for ${first}…`;
      bar.value = first === material ? state.fraction : 0;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      state = await api.builds();
    }
    if (!bar.isConnected) return;
    clearOffer();
    if (state.failed?.[0] === material) complain(state.failed[1]);
    else retry();
  };
  const fail = (/** @type {Error} */ error) => complain(error.message);
  button.onclick = () => api.build(material).then(follow).catch(fail);
  api
    .builds()
    .then((state) => (state.queue.includes(material) ? follow(state) : undefined))
    .catch(fail);
}
