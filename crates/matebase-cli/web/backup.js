// The file that carries all that the page keeps to another browser: records, sets and dropped reviews.

import { count } from "./dom.js";
import { mergeRecords, recordList } from "./records.js";
import { dropList } from "./reviews.js";
import { setList } from "./sets.js";
import { parse } from "./storage.js";

const VERSION = 1;
const LISTS = Object.entries({ records: recordList, sets: setList, dropped: dropList });

/** @type {() => boolean} */
export const hasWork = () => LISTS.some(([, list]) => list.byId().size > 0);

/** The file's text. A damaged list is saved as a string, so the others stay readable. @type {() => string} */
export function exportAll() {
  const fields = LISTS.map(([name, list]) => /** @type {const} */ ([name, list.entries() ?? list.text()]));
  const filled = fields.filter(([, entries]) => entries.length > 0);
  return `${JSON.stringify({ version: VERSION, records: [], ...Object.fromEntries(filled) })}\n`;
}

/** A list that is damaged as a whole counts as one damaged entry. @type {(field: unknown) => unknown[]} */
const entriesOf = (field = []) => (Array.isArray(field) ? field : [null]);

/** Adds what is new in an export, or later than what is here, and says what it did. @type {(text: string) => string} */
export function importAll(text) {
  const parsed = parse(text);
  const file = Array.isArray(parsed) ? { records: parsed } : parsed;
  if (file?.version > VERSION) throw new Error("these records are from a newer Matebase");
  if (!LISTS.some(([name]) => Array.isArray(file?.[name]))) throw new Error("this file is not an export of records");
  const records = mergeRecords(entriesOf(file.records));
  const sets = setList.merge(entriesOf(file.sets));
  const dropped = dropList.merge(entriesOf(file.dropped));
  const added = [
    count(records.added, "record"),
    ...(sets.added > 0 ? [count(sets.added, "set")] : []),
    ...(dropped.added > 0 ? [count(dropped.added, "dropped review")] : []),
  ];
  /** @type {(kind: keyof typeof records) => number} */
  const total = (kind) => records[kind] + sets[kind] + dropped[kind];
  const updated = total("updated") > 0 ? ` Updated: ${total("updated")}.` : "";
  const others = `Already here: ${total("known")}. Damaged: ${total("damaged")}.`;
  return `Imported ${new Intl.ListFormat("en-GB").format(added)}.${updated} ${others}`;
}
