import { once } from "node:events";
import { printable } from "@turnwire/conformance/internal";

/** A worker's text with its lines and tabs, and with every other control character escaped. */
export function prose(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, printable);
}

/** Makes a stream of pieces safe. A character or a CRLF may be cut between two of them. */
export class ProseStream {
  #held = "";
  #midLine = false;

  push(piece: string): string {
    const text = this.#held + piece;
    this.#held = /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    const whole = text.slice(0, text.length - this.#held.length);
    if (whole !== "") this.#midLine = !whole.endsWith("\n");
    return prose(whole);
  }

  /** What is left, and the end of the last line. */
  end(): string {
    const rest = this.#midLine || this.#held !== "" ? `${prose(this.#held)}\n` : "";
    this.#held = "";
    this.#midLine = false;
    return rest;
  }
}

/** Writes at the reader's pace. Resolves to false once the reader has gone. */
export async function print(text: string): Promise<boolean> {
  const { stdout } = process;
  if (stdout.writable && !stdout.errored && !stdout.write(text)) await once(stdout, "drain").catch(() => {});
  return stdout.writable && !stdout.errored;
}

/** A line for the user that is no part of the command's output. */
export function remark(text: string): void {
  process.stderr.write(`turnwire: ${prose(text)}\n`);
}

export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => `${line(row).trimEnd()}\n`).join("");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
