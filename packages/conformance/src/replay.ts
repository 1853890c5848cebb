import { resolve } from "node:path";
import type { HostReplay, Replay, Report, RuleResult } from "@turnwire/protocol/files";
import { hostContext } from "./host-check/options.js";
import { HOST_SCENARIOS, hostResults } from "./host-check/results.js";
import { InputError } from "./input-error.js";
import { withheldNames } from "./live/environment.js";
import { openContext, type WorkerOptions } from "./live/options.js";
import { Patience } from "./live/patience.js";
import { readReplay } from "./live/replay-file.js";
import { folderOfCheck, GIVE_A_COMMAND, savedCommand } from "./live/saved-command.js";
import { type ScenarioKind, Search, type SearchContext } from "./live/search.js";
import { conclude } from "./report/conclude.js";
import { Selection } from "./report/selection.js";
import { Secrets } from "./secrets/secrets.js";
import { liveResults, WORKER_SCENARIOS } from "./worker-check/live-results.js";
import { quote } from "./worker-check/quote.js";

/** A race may need several tries to show again. */
const MAX_ATTEMPTS = 10;
const ATTEMPTS_BUDGET_MS = 8000;

/** What `replay` takes. Each option wins over what the file says. */
export interface ReplayOptions extends Partial<WorkerOptions> {
  /** Called before anything is run, with the command that will be. Secrets in it are masked. */
  onStart?: ((command: readonly string[]) => void) | undefined;
}

interface Replayed {
  results: RuleResult[];
  attempts: number;
}

/** Runs a saved failure of a worker or a host again. The report fails if that rule, or any MUST, is violated. */
export async function replay(path: string, options: ReplayOptions = {}): Promise<Report> {
  const saved = readReplay(path);
  const env = {
    ...Object.fromEntries(Object.entries(saved.env).filter((entry): entry is [string, string] => entry[1] !== null)),
    ...options.env,
  };
  const ofWorker = saved.format === "turnwire-replay";
  const withheld = withheldNames(options.passEnv ?? []);
  const missing = Object.keys(saved.env).filter(
    (name) => !(name in env) && (process.env[name] === undefined || withheld.includes(name)),
  );
  const warnings = missing.map(
    (name) => `The value of ${name} was not saved, as it may be a secret. Give it with --env or --pass-env.`,
  );
  const subject =
    options.command === undefined
      ? savedCommand(path, saved, options.cwd)
      : { command: options.command, cwd: options.cwd ?? (saved.cwd && resolve(folderOfCheck(path, saved), saved.cwd)) };
  const secrets = new Secrets({ command: subject.command, env });
  const settings = {
    ...options,
    ...subject,
    env,
    timeoutMs: options.timeoutMs ?? saved.timeout_ms,
    onStart: (command: readonly string[]) => options.onStart?.(secrets.maskAll(command)),
  };
  const { results, attempts } = await (ofWorker
    ? replayWorker(path, saved, settings)
    : replayHost(path, saved, settings));
  const interrupted = options.signal?.aborted ?? false;
  const unready = results.find(({ id, verdict }) => id === "ready:first" && verdict === "violated");
  // A worker that was ready when the file was saved, and exits before that here, has most likely not been found.
  const exited = unready?.exchange?.some(
    ({ record }) => record.from === "os" && record.event === "exit" && record.code,
  );
  if (exited && options.command === undefined && saved.rule !== "ready:first" && saved.files === undefined) {
    const said = unready?.stderr === undefined ? "" : ` It said: ${quote(secrets.mask(unready.stderr), false)}`;
    throw new InputError(`The command in ${path} exits before it is ready. ${GIVE_A_COMMAND}${said}`);
  }
  const reproduced = results.some(({ id, verdict }) => id === saved.rule && verdict === "violated");
  const reasons = interrupted
    ? ["The replay was interrupted."]
    : reproduced
      ? [`The saved failure of ${saved.rule} is still there.`]
      : [];
  if (reasons.length === 0)
    warnings.push(
      `The saved failure of ${saved.rule} did not come back in ${attempts} ${attempts === 1 ? "try" : "tries"}.`,
    );
  const report = conclude(results, new Selection({}, ofWorker ? "worker" : "host"), { live: false, reasons, warnings });
  return {
    ...secrets.maskAll(report),
    seed: saved.seed,
    ...(ofWorker && { scripts: saved.scripts }),
    ...(interrupted && { interrupted }),
  };
}

async function replayWorker(path: string, saved: Replay, options: ReplayOptions & WorkerOptions): Promise<Replayed> {
  const { scripts } = saved;
  const { context, model } = await openContext(
    { ...options, transport: options.transport ?? saved.transport },
    scripts,
  );
  try {
    options.onStart?.(options.command);
    const { findings, attempts } = await attempt(WORKER_SCENARIOS, context, saved, path);
    return { ...liveResults(findings, { scripts, ready: findings.held.has("ready:first") }), attempts };
  } finally {
    await model.close();
  }
}

async function replayHost(path: string, saved: HostReplay, options: ReplayOptions & WorkerOptions): Promise<Replayed> {
  const context = hostContext(options);
  const scenario = { ...saved.scenario, transport: options.transport ?? saved.scenario.transport };
  options.onStart?.(options.command);
  const { findings, attempts } = await attempt(HOST_SCENARIOS, context, { rule: saved.rule, scenario }, path);
  return { ...hostResults(findings, () => undefined), attempts };
}

async function attempt<Scenario extends { steps: unknown[] }, Shared extends SearchContext>(
  kind: ScenarioKind<Scenario, Shared>,
  context: Shared,
  { rule, scenario }: { rule: string; scenario: Scenario },
  path: string,
): Promise<Pick<Search<Scenario, Shared>, "findings"> & { attempts: number }> {
  const search = new Search(kind, () => true, 0);
  const deadline = performance.now() + ATTEMPTS_BUDGET_MS;
  let attempts = 0;
  do search.add(await kind.run({ ...context, patience: new Patience() }, scenario), path, attempts++);
  while (
    attempts < MAX_ATTEMPTS &&
    !search.findings.blame().violated.has(rule) &&
    !search.failed &&
    !context.signal.aborted &&
    performance.now() < deadline
  );
  return { findings: search.findings, attempts };
}
