import type { Report } from "@turnwire/protocol/files";
import { conclude } from "../report/conclude.js";
import { Selection } from "../report/selection.js";
import { liveResults } from "./live-results.js";
import { openContext, type WorkerOptions } from "./options.js";
import { Patience } from "./patience.js";
import { readReplay } from "./replay-file.js";
import { runScenario } from "./run-scenario.js";
import { Search } from "./search.js";

/** A race may need several tries to show again. */
const MAX_ATTEMPTS = 10;
const ATTEMPTS_BUDGET_MS = 8000;

/** What `replay` takes. Each option wins over what the file says. */
export interface ReplayOptions extends Partial<WorkerOptions> {
  /** Called before anything is run, with the command that will be. */
  onStart?: ((command: readonly string[]) => void) | undefined;
}

/** Runs a saved failure again. The report fails if that rule, or any MUST, is violated. */
export async function replay(path: string, options: ReplayOptions = {}): Promise<Report> {
  const saved = readReplay(path);
  const env = {
    ...Object.fromEntries(Object.entries(saved.env).filter((entry): entry is [string, string] => entry[1] !== null)),
    ...options.env,
  };
  const missing = Object.keys(saved.env).filter((name) => !(name in env) && process.env[name] === undefined);
  const warnings = missing.map(
    (name) => `The value of ${name} was not saved, as it may be a secret. Give it with --env.`,
  );
  const command = options.command ?? saved.command;
  const { context, model } = await openContext(
    {
      ...options,
      command,
      env,
      cwd: options.cwd ?? saved.cwd,
      transport: options.transport ?? saved.transport,
      timeoutMs: options.timeoutMs ?? saved.timeout_ms,
    },
    saved.scripts,
  );
  options.onStart?.(command);
  const search = new Search(() => true, 0);
  const deadline = performance.now() + ATTEMPTS_BUDGET_MS;
  const reproduced = (): boolean => search.findings.blame().violated.has(saved.rule);
  let attempts = 0;
  try {
    do search.add(await runScenario({ ...context, patience: new Patience() }, saved.scenario), path, attempts++);
    while (
      attempts < MAX_ATTEMPTS &&
      !reproduced() &&
      !search.failed &&
      !context.signal.aborted &&
      performance.now() < deadline
    );
  } finally {
    await model?.close();
  }
  const { results } = liveResults(search.findings, {
    scripts: saved.scripts,
    ready: search.findings.held.has("ready:first"),
  });
  const interrupted = context.signal.aborted;
  const reasons = interrupted
    ? ["The replay was interrupted."]
    : reproduced()
      ? [`The saved failure of ${saved.rule} is still there.`]
      : [];
  if (reasons.length === 0)
    warnings.push(
      `The saved failure of ${saved.rule} did not come back in ${attempts} ${attempts === 1 ? "try" : "tries"}.`,
    );
  const report = conclude(results, new Selection({}), { live: false, reasons, warnings });
  return { ...report, seed: saved.seed, scripts: saved.scripts, ...(interrupted && { interrupted }) };
}
