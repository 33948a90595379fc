// The games of a set that are still to be judged. They are large, so they are kept in IndexedDB, apart from the records.
//
// Nothing here fails: where the browser keeps none, a set can only be resumed until the page is closed.

/** @import {Ending} from "./api.js" */

const STORE = "endings";

/** The backlogs that are in memory, by the set's id. @type {Map<string, Ending[]>} */
const inMemory = new Map();

/** @type {(mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest) => Promise<any>} */
function transact(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("matebase.backlog", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = use(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => undefined);
}

/** All the endings of a set, judged or not. @type {(id: string) => Promise<Ending[] | undefined>} */
export const backlogOf = async (id) => inMemory.get(id) ?? transact("readonly", (store) => store.get(id));

/** @type {(id: string, endings: Ending[]) => Promise<void>} */
export async function keepBacklog(id, endings) {
  inMemory.set(id, endings);
  await transact("readwrite", (store) => store.put(endings, id));
}

/**
 * Removes a stored backlog. It stays in memory, in case a set's removal is undone.
 * @type {(id: string) => Promise<void>}
 */
export async function dropBacklog(id) {
  const endings = await backlogOf(id);
  if (!endings) return;
  inMemory.set(id, endings);
  await transact("readwrite", (store) => store.delete(id));
}
