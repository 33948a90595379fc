/** The request itself is at fault, so asking again would not help. */
export class Refusal extends Error {
  /** @param {import("./api.js").Cause} cause */
  constructor({ error, missing }) {
    super(error);
    /** The table that would answer, if it may be built. */
    this.missing = missing;
  }

  static tooLong() {
    return new Refusal({ error: "this text is too long; paste one game", missing: null });
  }
}
