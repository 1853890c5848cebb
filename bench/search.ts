// What the kit's generated sequences catch alone. Each mutant's own figures go to standard error.
import { readFileSync } from "node:fs";
import type { CheckHostOptions, Report } from "@turnwire/conformance";
import type { HostReplay, Replay } from "@turnwire/protocol/files";
import { check as runCheck } from "../packages/conformance/src/engine/check.js";
import { hostSuite } from "../packages/conformance/src/suites/host/suite.js";
import { ALL_RULES } from "../packages/conformance/src/suites/index.js";
import { workerSuite } from "../packages/conformance/src/suites/worker/suite.js";
import { HOST_MUTANTS, testHost } from "../packages/conformance/test/hosts/index.js";
import { MUTANTS, subject } from "../packages/conformance/test/subjects/index.js";
import { inScratchFolder, type Options, type Row, spread } from "./measure.js";

const CAUGHT_SHARE = 0.9;
const MAX_COMMANDS = 6;
const SEARCH_ONLY = { searchOnly: true };

type Check = (mutant: string, options: Omit<CheckHostOptions, "command" | "transport">) => Promise<Report>;

interface Catch {
  /** The number of the sequence that showed the fault, or 0 for the plain turn that begins every check. */
  sequence: number;
  /** To the report, so with the shrinking. */
  seconds: number;
  commands: number;
}

export function benchSearchWorkers({ only }: Options): Promise<Row[]> {
  const check: Check = (mutant, options) =>
    runCheck(workerSuite, ALL_RULES, { ...subject(mutant), ...options }, SEARCH_ONLY);
  return search("workers", MUTANTS, 1, only, check);
}

export function benchSearchHosts({ only }: Options): Promise<Row[]> {
  const check: Check = (mutant, options) =>
    runCheck(hostSuite, ALL_RULES, { ...testHost(mutant), ...options }, SEARCH_ONLY);
  // The generators are tuned on the low seeds, which would flatter them.
  return search("hosts", HOST_MUTANTS, 1001, only, check);
}

async function search(
  side: string,
  mutants: Record<string, string[]>,
  firstSeed: number,
  only: RegExp,
  check: Check,
): Promise<Row[]> {
  // A seed for each mutant, so that no lucky one carries them all.
  const cases = Object.entries(mutants)
    .flatMap(([rule, names]) => names.map((mutant) => ({ rule, mutant })))
    .map((one, index) => ({ ...one, seed: firstSeed + index }))
    .filter(({ rule, mutant }) => only.test(`${rule} ${mutant}`));
  const catches: Catch[] = [];
  for (const { rule, mutant, seed } of cases) {
    const caught = await hunt(rule, (replayDir) => check(mutant, { only: [rule], seed, replayDir }));
    console.error(`${rule} ${mutant}: ${caught === undefined ? "missed" : JSON.stringify(caught)}`);
    if (caught !== undefined) catches.push(caught);
  }
  const small = catches.filter(({ commands }) => commands <= MAX_COMMANDS).length;
  const share = (part: number, whole: number): string => `${part} of ${whole}, ${((100 * part) / whole).toFixed(1)}%`;
  const figure = (what: string, key: keyof Catch, digits: number): Row => {
    const values = catches.map((caught) => caught[key]);
    return { what: `Search, ${side}: ${what}`, measured: spread(values, digits), target: "", met: true };
  };
  return [
    {
      what: `Search, ${side}: mutants caught`,
      measured: share(catches.length, cases.length),
      target: `${100 * CAUGHT_SHARE}% at least`,
      met: catches.length >= CAUGHT_SHARE * cases.length,
    },
    figure("sequences to catch one", "sequence", 0),
    figure("seconds to catch and shrink one", "seconds", 1),
    figure("commands when shrunk", "commands", 0),
    {
      what: `Search, ${side}: shrunk to ${MAX_COMMANDS} commands or fewer`,
      measured: share(small, catches.length),
      target: "all",
      met: small === catches.length,
    },
  ];
}

/** A fault that is blamed on another rule is not caught. */
function hunt(rule: string, check: (replayDir: string) => Promise<Report>): Promise<Catch | undefined> {
  return inScratchFolder(async (replayDir) => {
    const started = performance.now();
    const { rules } = await check(replayDir);
    const seconds = Math.round((performance.now() - started) / 100) / 10;
    const { replay, source = "" } = rules.find(({ id, verdict }) => id === rule && verdict === "violated") ?? {};
    if (replay === undefined) return undefined;
    const { scenario } = JSON.parse(readFileSync(replay, "utf8")) as Replay | HostReplay;
    return { sequence: Number(/\d+/.exec(source)?.[0] ?? 0), seconds, commands: scenario.steps.length };
  });
}
