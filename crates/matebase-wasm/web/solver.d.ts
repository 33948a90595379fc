// What `cargo site` makes of src/lib.rs.
export default function load(): Promise<unknown>;

export class Solver {
  constructor(memory: number);
  answer(name: string, fields: string, men: number, isLarge: boolean): string;
  games(fields: string, pgn: Uint8Array): string;
  build(material: string): string;
}
