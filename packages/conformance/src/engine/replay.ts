import { resolve } from "node:path";
import type { Report } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import { Secrets } from "../base/secrets/secrets.js";
import { excerpt } from "../base/wording.js";
import { withheldNames } from "../process/environment.js";
import { conclude } from "./conclude.js";
import type { SubjectOptions } from "./options.js";
import { readReplay } from "./replay-file.js";
import { liveResults } from "./rule-results.js";
import { folderOfCheck, GIVE_A_COMMAND, savedCommand } from "./saved-command.js";
import { Search } from "./search.js";
import { Selection } from "./selection.js";
import { ShortWaits } from "./short-waits.js";
import type { Suite } from "./suite.js";

/** How often a replay is tried, because a race may need several tries to show again. */
const MAX_ATTEMPTS = 10;
const ATTEMPTS_BUDGET_MS = 8000;

/** What `replay` takes. Each option takes precedence over what the file says. */
export interface ReplayOptions extends Partial<SubjectOptions> {
  /** Called before anything is run, with the command that will be. Secrets in it are masked. */
  onStart?: ((command: readonly string[]) => void) | undefined;
}

/** Runs a saved failure again with the suite that wrote it. The report fails if that rule, or any MUST, is violated. */
export async function replayWith(suites: readonly Suite[], path: string, options: ReplayOptions): Promise<Report> {
  const { suite, saved } = readReplay(path, suites);
  const env = {
    ...Object.fromEntries(Object.entries(saved.env).filter((entry): entry is [string, string] => entry[1] !== null)),
    ...options.env,
  };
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
  const settings = { ...options, ...subject, env, timeoutMs: options.timeoutMs ?? saved.timeout_ms };
  const search = new Search(suite, () => true, 0);
  let attempts = 0;
  const summary = await suite.replay(saved, settings, async (context, scenario) => {
    options.onStart?.(secrets.maskAll(subject.command));
    const deadline = performance.now() + ATTEMPTS_BUDGET_MS;
    const decided = (): boolean => search.violated.includes(saved.rule) || search.failed || context.signal.aborted;
    do search.add(await suite.run({ ...context, shortWaits: new ShortWaits() }, scenario), path, attempts++);
    while (attempts < MAX_ATTEMPTS && !decided() && performance.now() < deadline);
    return search.findings;
  });
  const { results } = liveResults(suite, search.findings, summary);
  const interrupted = options.signal?.aborted ?? false;
  const unready = results.find(({ id, verdict }) => id === suite.startRule && verdict === "violated");
  // A subject that was ready when the file was saved, and exits before that here, has most likely not been found.
  const exited = unready?.exchange?.some(
    ({ record }) => record.from === "os" && record.event === "exit" && record.code,
  );
  if (exited && options.command === undefined && saved.rule !== suite.startRule && saved.files === undefined) {
    const said = unready?.stderr === undefined ? "" : ` It said: ${excerpt(secrets.mask(unready.stderr))}`;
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
  const report = conclude(results, new Selection({}, suite.rules, suite.rules), { live: false, reasons, warnings });
  return {
    ...secrets.maskAll(report),
    seed: saved.seed,
    ...summary.reportFields,
    ...(interrupted && { interrupted }),
  };
}
