// The service worker, which keeps the site for use offline. `cargo site` writes VERSION and FILES above this.
//
// A new version takes over once the old one's pages are closed, so that no page mixes the two.

/* global VERSION, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** One host may have several copies of the site. */
const PREFIX = `matebase ${scope} `;
const CACHE = PREFIX + VERSION;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  // Some hosts redirect the page's own name to its folder.
  await cache.addAll(FILES.map((file) => new Request(file.replace("index.html", "./"), { cache: "no-cache" })));
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @type {(request: Request) => Promise<Response>} */
async function serve(request) {
  const path = new URL(request.url).pathname.replace(/\/index\.html$/, "/");
  return (await caches.match(path, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(serve(event.request));
});
