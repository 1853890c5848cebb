import type { DescribedResult } from "./described.js";
import { fold, printable } from "./terminal.js";

/** The functions that color the rows of an exchange. */
export interface Paint {
  dim(text: string): string;
  red(text: string): string;
}

const GUTTER = 7;

/** Lays out an exchange in two columns, with the host on the left and the worker on the right. */
export function renderExchange(rule: DescribedResult, width: number, paint: Paint): string[] {
  const left = Math.floor((width - GUTTER - 3) * 0.45);
  const right = width - GUTTER - 3 - left;
  const row = (gutter: string, host: string, bar: string, worker: string): string =>
    `${gutter.padStart(GUTTER - 1)} ${host}${" ".repeat(Math.max(0, left - [...host].length))} ${bar} ${worker}`.trimEnd();
  const rows = [paint.dim(row("line", rule.parties.host, "│", rule.parties.worker))];
  for (const { line_number: number, offending, actor, onWire, owner, label, body } of rule.steps) {
    const byWorker = actor === "worker";
    const parts = (onWire ? [label, body] : [`(${`${label} ${body}`.trimEnd()})`]).filter(Boolean);
    if (owner !== "") parts[0] = `[${owner}] ${parts[0]}`;
    const cells = parts.flatMap((part) => fold(printable(part), byWorker ? right : left, offending ? 6 : 3));
    for (const [index, cell] of cells.entries()) {
      const gutter = index > 0 ? "" : `${offending ? "✗ " : ""}${number}`;
      const bar = index > 0 || !onWire ? "│" : byWorker ? "←" : "→";
      const text = row(gutter, byWorker ? "" : cell, bar, byWorker ? cell : "");
      rows.push(offending ? paint.red(text) : text);
    }
  }
  return rows;
}
