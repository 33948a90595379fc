// How the solver tells of its progress, and learns that its work is no longer wanted.
//
// A busy worker gets no messages, and shared memory needs headers that a static host may not send. So each order
// comes with a ticket, the address of an empty blob. The page withdraws the order by revoking that.

const LOOK_EVERY_MS = 100;

let ticket = "";
let lastLook = 0;
let isWanted = true;

/** @type {(next: string) => void} */
export function begin(next) {
  ticket = next;
  lastLook = performance.now();
  isWanted = true;
}

/** @type {(position: string) => void} */
export const knowing = (position) => postMessage({ position });

/** @type {(material: string, fraction: number) => boolean} */
export function working(material, fraction) {
  if (isWanted && performance.now() - lastLook >= LOOK_EVERY_MS) {
    postMessage({ material, fraction });
    isWanted = isValid(ticket);
    lastLook = performance.now();
  }
  return isWanted;
}

/** @type {(address: string) => boolean} */
function isValid(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}
