// Reads and writes the text of a FEN.

/** The men by square, as in `{e1: "K"}`. @typedef {Record<string, string>} Men */

/** From a8 to h1, as a FEN runs. */
export const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));

/** @type {(fen: string) => {men: Men, white: boolean, rights: string, clock: number, number: number}} */
export function readFen(fen) {
  const [board = "", turn, rights = "-", , clock, number] = fen.split(" ");
  const letters = board.replaceAll("/", "").replace(/\d/g, (run) => ".".repeat(Number(run)));
  const men = SQUARES.map((square, i) => [square, letters[i] ?? "."]).filter(([, man]) => man !== ".");
  return { men: Object.fromEntries(men), white: turn !== "b", rights, clock: Number(clock), number: Number(number) };
}

/** The first field of a FEN. @type {(men: Men) => string} */
export function writeBoard(men) {
  const letters = SQUARES.map((square, i) => (i > 0 && i % 8 === 0 ? "/" : "") + (men[square] ?? ".")).join("");
  return letters.replace(/\.+/g, (run) => String(run.length));
}

/** @type {(white: boolean) => string} */
export const side = (white) => (white ? "White" : "Black");

/** Each move with its number, where PGN would give it one. @type {(fen: string, sans: string[]) => string[]} */
export function numbered(fen, sans) {
  const { white, number } = readFen(fen);
  return sans.map((san, i) => {
    const ply = i + Number(!white);
    return ply % 2 === 0 ? `${number + ply / 2}. ${san}` : i === 0 ? `${number}… ${san}` : san;
  });
}
