// Carries the page's requests to `matebase serve`. The static site has another file in this one's place.

import { Refusal } from "./refusal.js";

/** @type {import("./api.js").Send} */
export async function send(route, { method, query, body, signal }) {
  const request = { method, signal, body: !body || body instanceof Blob ? body : new URLSearchParams(body) };
  const [response, text] = await fetch(`board/${route}?${new URLSearchParams(query)}`, request)
    .then(async (response) => /** @type {const} */ ([response, await response.text()]))
    .catch(() => {
      signal?.throwIfAborted();
      throw new Error("the server does not answer; see that `matebase serve` is still running");
    });
  signal?.throwIfAborted();
  if (response.ok) return JSON.parse(text);
  if (response.status === 422) throw new Refusal(JSON.parse(text));
  if (response.status === 413) throw new Refusal({ error: "this text is too long; paste one game", missing: null });
  throw new Error(text || `the server answers ${response.status}`);
}
