// Keeps agents busy through every change of host, and then compares what the host says with what the workers did.
import { setMaxListeners } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Agent, connectHost, type Host, HostError, type Outcome } from "@turnwire/runtime";

/** Its arguments are the folder for its notes, and the agent's id. */
export const NOTING_WORKER = fileURLToPath(new URL("crash-worker.mjs", import.meta.url));
/** Each agent's sender stays this many prompts ahead of the outcomes. */
const AHEAD = 4;
const PATIENCE_MS = 120_000;

/** Everything under `faults` must be 0. */
export interface LoadReport {
  accepted: number;
  outcomes: Record<string, number>;
  /** How often a resumable turn was taken up by another worker. */
  resumes: number;
  faults: Record<
    | "withoutOutcome"
    | "startedTwice"
    | "outOfOrder"
    | "wrongOutcome"
    | "secondWorkers"
    | "stepsRunAgain"
    | "standstills",
    number
  >;
}

/** An agent's id is its definition's name, a dash and a digit. */
export class Load {
  /** The outcomes so far, by command id. */
  readonly seen = new Map<string, Outcome>();
  readonly #folder: string;
  readonly #ids: string[];
  readonly #resumable: boolean;
  readonly #assertHost: () => void;
  readonly #giveUp = new AbortController();
  readonly #senders: Promise<string[][]>;
  #client: Promise<Host> | undefined;
  /** How many outcomes each agent has had. */
  readonly #progress = new Map<string, number>();
  #standstills = 0;
  #done = false;

  /** The host's state directory is `state` in the folder. `assertHost` throws if no host is going to come. */
  constructor(folder: string, ids: string[], resumable: boolean, assertHost: () => void) {
    this.#resumable = resumable;
    this.#folder = folder;
    this.#ids = ids;
    this.#assertHost = assertHost;
    setMaxListeners(0, this.#giveUp.signal);
    this.#senders = Promise.all(ids.map((id) => this.#sendAll(id)));
    this.#senders.catch(() => this.#giveUp.abort());
  }

  get hasFailed(): boolean {
    return this.#giveUp.signal.aborted;
  }

  /** Waits until every agent has so many more outcomes. An agent that needs over 30 s counts as a standstill. */
  async advance(outcomes: number): Promise<void> {
    const before = new Map(this.#progress);
    const isBehind = (id: string): boolean => (this.#progress.get(id) ?? 0) < (before.get(id) ?? 0) + outcomes;
    for (let tries = 0; tries < 3000 && this.#ids.some(isBehind) && !this.hasFailed; tries++) await sleep(10);
    this.#standstills += this.#ids.filter(isBehind).length;
  }

  /** Repeats the call through every change of host. */
  async persist<Value>(call: (host: Host) => Promise<Value>): Promise<Value> {
    for (;;) {
      this.#client ??= connectHost({ stateDir: join(this.#folder, "state") });
      const used = this.#client;
      try {
        return await call(await used);
      } catch (error) {
        if (!(error instanceof HostError && ["no_host", "host_closed"].includes(error.code))) throw error;
        this.#assertHost();
        if (this.#client === used) this.#client = undefined;
        await sleep(10);
      }
    }
  }

  stop(): void {
    this.#done = true;
  }

  async finish(): Promise<LoadReport> {
    this.stop();
    const faults = {
      withoutOutcome: 0,
      startedTwice: 0,
      outOfOrder: 0,
      wrongOutcome: 0,
      secondWorkers: 0,
      stepsRunAgain: 0,
      standstills: this.#standstills,
    };
    const report: LoadReport = { accepted: 0, outcomes: {}, resumes: 0, faults };
    const patience = setTimeout(() => this.#giveUp.abort(), PATIENCE_MS).unref();
    for (const [index, accepted] of (await this.#senders).entries()) {
      const id = this.#ids[index] ?? "";
      const outcomes = await Promise.all(accepted.map((commandId) => this.#outcomeOf(id, commandId)));
      audit(report, accepted, outcomes, this.seen, join(this.#folder, `${id}.log`), this.#resumable);
      faults.stepsRunAgain += countStepsRunAgain(join(this.#folder, `${id}.steps`));
    }
    clearTimeout(patience);
    return report;
  }

  #outcomeOf(id: string, commandId: string): Promise<Outcome | undefined> {
    const { signal } = this.#giveUp;
    return this.persist(async (host) => (await agentOf(host, id)).turn(commandId).wait({ signal })).catch(
      () => undefined,
    );
  }

  async #sendAll(id: string): Promise<string[]> {
    const accepted: string[] = [];
    while (!this.#done) {
      const commandId = `${id}/${accepted.length}`;
      await this.persist(async (host) => (await agentOf(host, id)).send(promptOf(commandId), { commandId }));
      accepted.push(commandId);
      const behind = accepted.at(-AHEAD);
      const outcome = behind && (await this.#outcomeOf(id, behind));
      if (!outcome) continue;
      this.seen.set(behind, outcome);
      this.#progress.set(id, (this.#progress.get(id) ?? 0) + 1);
    }
    return accepted;
  }
}

async function agentOf(host: Host, id: string): Promise<Agent> {
  return (await host.get(id)) ?? host.spawn(id.slice(0, -2), { id });
}

function audit(
  report: LoadReport,
  accepted: string[],
  outcomes: (Outcome | undefined)[],
  seen: Map<string, Outcome>,
  log: string,
  resumable: boolean,
): void {
  const { faults } = report;
  const lines = linesIn(log);
  const started = lines.filter((line) => line !== "second-worker");
  const once = new Set(started);
  const place = new Map(accepted.map((commandId, index) => [commandId, index]));
  report.accepted += accepted.length;
  faults.secondWorkers += lines.length - started.length;
  if (resumable) report.resumes += started.length - once.size;
  else faults.startedTwice += started.length - once.size;
  faults.outOfOrder += started.filter(
    (id, index) => !((place.get(id) ?? -1) >= (place.get(started[index - 1] ?? "") ?? 0)),
  ).length;
  for (const [index, commandId] of accepted.entries()) {
    const outcome = outcomes[index];
    if (outcome === undefined) {
      faults.withoutOutcome++;
      continue;
    }
    const kind = outcome.error?.code ?? outcome.status;
    const prompt = promptOf(commandId);
    const isTrue =
      kind === "succeeded"
        ? once.has(commandId) && outcome.output === prompt
        : !resumable && kind === "worker_lost" && prompt.startsWith(outcome.output);
    const isSame = JSON.stringify(seen.get(commandId) ?? outcome) === JSON.stringify(outcome);
    faults.wrongOutcome += Number(!isTrue || !isSame);
    report.outcomes[kind] = (report.outcomes[kind] ?? 0) + 1;
  }
}

/** Counts the steps that ran after a worker had been told that they were stored. */
function countStepsRunAgain(file: string): number {
  const stored = new Set<string>();
  let count = 0;
  for (const line of linesIn(file)) {
    if (line.startsWith("stored ")) stored.add(line.slice("stored ".length));
    else count += Number(stored.has(line.slice("ran ".length)));
  }
  return count;
}

function linesIn(file: string): string[] {
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}

function promptOf(commandId: string): string {
  return `${commandId} one two three`;
}
