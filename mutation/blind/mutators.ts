// Asks cosmic-ray and Stryker for the mutants of a file. Neither of them runs any test here.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Logger } from "@stryker-mutator/api/logging";
import { Instrumenter } from "@stryker-mutator/instrumenter";

/** One change to one file. */
export interface Mutant {
  file: string;
  /** Counted from 1. */
  line: number;
  column: number;
  /** Tells this mutant from the others at the same place. */
  change: string;
  /** The whole file with the change. */
  source(): string;
}

const COSMIC_RAY = fileURLToPath(new URL("cosmic_ray_mutants.py", import.meta.url));

/** `python` is an interpreter that can import cosmic_ray. */
export function pythonMutants(file: string, python: string): Mutant[] {
  const ask = (...args: string[]): string => execFileSync(python, [COSMIC_RAY, file, ...args], { encoding: "utf8" });
  const listed: { operator: string; occurrence: number; line: number; column: number }[] = JSON.parse(ask());
  return listed.map(({ operator, occurrence, line, column }) => ({
    file,
    line,
    column,
    change: `${operator} ${occurrence}`,
    source: () => ask(operator, `${occurrence}`),
  }));
}

export async function typeScriptMutants(file: string): Promise<Mutant[]> {
  const content = readFileSync(file, "utf8");
  const silent = new Proxy({} as Logger, { get: () => () => false });
  const { mutants } = await new Instrumenter(silent).instrument([{ name: file, content, mutate: true }], {
    plugins: null,
    excludedMutations: [],
    ignorers: [],
  });
  const lines = content.split(/(?<=\n)/);
  const offset = ({ line, column }: { line: number; column: number }): number =>
    lines.slice(0, line).join("").length + column;
  return mutants.map(({ location: { start, end }, mutatorName, replacement }) => {
    // Stryker replaces a node of the syntax tree, so as text a new operator needs brackets to keep its operands.
    const text = mutatorName === "LogicalOperator" ? `(${replacement})` : replacement;
    return {
      file,
      line: start.line + 1,
      column: start.column,
      change: `${mutatorName} ${end.line}:${end.column} ${replacement}`,
      source: () => content.slice(0, offset(start)) + text + content.slice(offset(end)),
    };
  });
}
