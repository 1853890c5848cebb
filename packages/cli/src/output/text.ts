import { once } from "node:events";
import { printable } from "@turnwire/conformance/internal";

/** A worker's text with its lines and tabs, and with every other control character escaped. */
export function safeText(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, printable);
}

/** Escapes control characters in streamed text. A surrogate pair or a CRLF may be split between two pieces. */
export class SafeTextStream {
  #held = "";
  #midLine = false;

  push(piece: string): string {
    const text = this.#held + piece;
    this.#held = /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    const whole = text.slice(0, text.length - this.#held.length);
    if (whole !== "") this.#midLine = !whole.endsWith("\n");
    return safeText(whole);
  }

  /** Returns the text that was held back, and a line break if the last line has none. */
  end(): string {
    const rest = this.#midLine || this.#held !== "" ? `${safeText(this.#held)}\n` : "";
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

/** Writes a message for the user to standard error. */
export function printNotice(text: string): void {
  process.stderr.write(`turnwire: ${safeText(text)}\n`);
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
