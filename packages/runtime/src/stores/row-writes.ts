// Puts many rows into one statement, because each call of the driver costs about as much as storing a row.
import type { Cell } from "./sqlite.js";
import type { Write } from "./write-thread.js";

/** A power of two. Every statement has such a number of rows, so that the thread prepares only a few variants. */
const MAX_ROWS = 32;
/** A prepared statement keeps its last values in memory, so large rows are not put together. */
const MAX_UNITS = 64 * 1024;

/** A statement in which `$rows` stands for a list of rows, as in `INSERT INTO names VALUES $rows`. */
export class RowsStatement<Item> {
  readonly #sql: string;
  readonly #rowOf: (item: Item) => Cell[];
  /** The statement's text for each number of rows. */
  readonly #texts = new Map<number, string>();

  constructor(sql: string, rowOf: (item: Item) => Cell[]) {
    this.#sql = sql;
    this.#rowOf = rowOf;
  }

  /** Yields the writes for these items, in their order. It encodes an item only when its write is asked for. */
  *writes(items: readonly Item[]): Generator<Write> {
    for (let next = 0; next < items.length; ) {
      const cells: Cell[] = [];
      const first = next;
      for (let units = 0; next < items.length && next - first < MAX_ROWS && units < MAX_UNITS; next++) {
        for (const cell of this.#rowOf(items[next] as Item)) {
          cells.push(cell);
          if (typeof cell === "string") units += cell.length;
        }
      }
      const width = cells.length / (next - first);
      while (cells.length > 0) {
        const rows = 2 ** Math.floor(Math.log2(cells.length / width));
        yield [this.#textFor(rows, width), cells.splice(0, rows * width)];
      }
    }
  }

  #textFor(rows: number, width: number): string {
    let text = this.#texts.get(rows);
    if (text === undefined) {
      const row = `(${Array(width).fill("?").join()})`;
      text = this.#sql.replace("$rows", Array(rows).fill(row).join());
      this.#texts.set(rows, text);
    }
    return text;
  }
}
