// Reads and writes the text of a FEN.

/** The men by square, as in `{e1: "K"}`. @typedef {Record<string, string>} Men */

/** The squares from a8 to h1, as a FEN runs. */
export const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));

export const EMPTY = "8/8/8/8/8/8/8/8 w";

/**
 * Reads a FEN. It takes any text, and makes what it can of it.
 * @type {(fen: string) => {men: Men, white: boolean, rights: string, passant: string, clock: number, number: number}}
 */
export function readFen(fen) {
  const [board = "", turn, rights = "-", passant = "-", clock, number] = fen.split(" ");
  const ranks = board.split("/").map((rank) => rank.replace(/\d/g, (run) => ".".repeat(Number(run))));
  const men = SQUARES.map((square, i) => [square, ranks[i >> 3]?.[i % 8] ?? "."]);
  return {
    men: Object.fromEntries(men.filter(([, man = "."]) => "KQRBNPkqrbnp".includes(man))),
    white: turn !== "b",
    rights,
    passant,
    clock: Number(clock) || 0,
    number: Number(number) || 1,
  };
}

/** What looks like a FEN in a text or link, legal or not; else nothing. @type {(text: string) => string} */
export function findFen(text) {
  const plain = text.replace(/%2F/gi, "/").replace(/(%20|[\s_+])+/g, " ");
  return plain.match(/(?<![\w.])([kqrbnp\d]+\/){5,}[kqrbnp\d]+( [\w-]+){0,5}/i)?.[0] ?? "";
}

/** @type {(fen: string) => number} */
export const countMen = (fen) => Object.keys(readFen(fen).men).length;

/** @type {(man: string) => boolean} */
export const isWhite = (man) => man < "a";

/** The first field of a FEN. @type {(men: Men) => string} */
export function writeBoard(men) {
  const letters = SQUARES.map((square, i) => (i > 0 && i % 8 === 0 ? "/" : "") + (men[square] ?? ".")).join("");
  return letters.replace(/\.+/g, (run) => String(run.length));
}

/** @type {(white: boolean) => string} */
export const side = (white) => (white ? "White" : "Black");

/** Each move with its number, where PGN would give it one. @type {(fen: string, moves: {san: string}[]) => string[]} */
export function numbered(fen, moves) {
  const { white, number } = readFen(fen);
  return moves.map(({ san }, i) => {
    const ply = i + Number(!white);
    return ply % 2 === 0 ? `${number + ply / 2}. ${san}` : i === 0 ? `${number}… ${san}` : san;
  });
}
