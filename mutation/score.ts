import { readFileSync } from "node:fs";
import { relative } from "node:path";
import type { MutantResult } from "@stryker-mutator/api/core";

const EXCERPT = 70;

/** How many mutants had each fate. */
export interface Score {
  mutants: number;
  killed: number;
  timedOut: number;
  survived: number;
  uncovered: number;
  /** These and the ignored ones are not among the mutants. */
  errors: number;
  ignored: number;
  percent: number;
}

/** As Stryker scores: the share of the mutants that were killed or timed out. */
export function scoreOf(results: readonly MutantResult[]): Score {
  const count = (wanted: MutantResult["status"]): number => results.filter(({ status }) => status === wanted).length;
  const fates = {
    killed: count("Killed"),
    timedOut: count("Timeout"),
    survived: count("Survived"),
    uncovered: count("NoCoverage"),
  };
  const mutants = fates.killed + fates.timedOut + fates.survived + fates.uncovered;
  const percent = Math.floor((1000 * (fates.killed + fates.timedOut)) / mutants) / 10;
  return { mutants, ...fates, errors: count("RuntimeError"), ignored: count("Ignored"), percent };
}

/** One line for each mutant that no test noticed, under its file's score. */
export function printSurvivors(results: readonly MutantResult[]): void {
  const brief = (code = ""): string => code.replace(/\s+/g, " ").slice(0, EXCERPT);
  for (const file of new Set(results.map(({ fileName }) => fileName).sort())) {
    const own = results.filter(({ fileName }) => fileName === file);
    const { percent, mutants } = scoreOf(own);
    console.log(`\n${relative(".", file)}: ${percent}% of ${mutants}`);
    const lines = readFileSync(file, "utf8").split("\n");
    const left = own.filter(({ status }) => status === "Survived" || status === "NoCoverage");
    left.sort((a, b) => a.location.start.line - b.location.start.line);
    for (const { location, replacement, status } of left) {
      const { start, end } = location;
      const code = lines[start.line - 1]?.slice(start.column - 1, start.line === end.line ? end.column - 1 : undefined);
      console.log(
        `  ${start.line}${status === "NoCoverage" ? " (not run)" : ""}: ${brief(code)} → ${brief(replacement)}`,
      );
    }
  }
}
