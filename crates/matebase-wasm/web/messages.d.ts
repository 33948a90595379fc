// What passes between the page and a worker.

export interface Order {
  route: string;
  /** The request's fields, as in a URL's query. */
  fields: string;
  /** The ending, if the request names one. */
  material?: string;
  /** The most men that the order may solve. */
  men: number;
  /** The order is for the worker that keeps the proofs. */
  isLarge?: boolean;
  pgn?: Uint8Array;
}

/** Progress; or the order's end, as an `Outcome` in JSON; or the worker's crash. */
export interface News {
  /** The solver has arrived, and begins the order. */
  loaded?: boolean;
  material?: string;
  fraction?: number;
  /** The order's position as far as it is known, in JSON. */
  position?: string;
  outcome?: string;
  crash?: string;
}

export interface Outcome {
  reply?: any;
  refusal?: { error: string; missing: string | null } | null;
  /** The worker for large positions may know more. */
  large: boolean;
}
