/** The solver's messages name the command's options, which the page has in other forms. @type {(text: string) => string} */
export const withoutOptions = (text) =>
  text
    .replace("`--letters` names the language", "English has K, Q, R, B and N, and Train also takes other piece letters")
    .replace(/`--letters ([^`]*)`/, "the piece letters “$1”, in Train")
    .replace(/`--encoding ([^`]*)`/, "the encoding “$1”");

/** The request itself is at fault, so asking again would not help. */
export class Refusal extends Error {
  /** @param {import("./api.js").Cause} cause */
  constructor({ error, missing }) {
    super(withoutOptions(error));
    /** The table that would answer, if it may be built. */
    this.missing = missing;
  }
}
