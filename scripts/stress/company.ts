import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent, TurnHandle } from "@turnwire/runtime";
import { begin, echo, KINDS, keptItsWorker, succeeds, tree } from "./load.js";
import type { Rig, Setup } from "./rig.js";

/** Far shorter than by default, so that a host that misjudges its workers does so within a scenario. */
export const HEARTBEAT_MS = 2000;

/** The healthy agents that go through each scenario: one of each kind in the middle of a turn, and a tree. */
export interface Company {
  /** New work, beside theirs. */
  work(): Promise<void>;
  /** Lets their turns end, without a word to the host. */
  release(): void;
  /** Their turns, and those queued behind them, must succeed on the workers that they began with. */
  check(): Promise<void>;
}

export async function startWithCompany(rig: Rig, setup: Setup = {}): Promise<Company> {
  const limits = { heartbeatMs: HEARTBEAT_MS, maxRunning: 32, maxWorkers: 64, ...setup.limits };
  const host = await rig.start({ ...setup, limits });
  const file = join(rig.folder, "release");
  const enlist = async (kind: string, prompt: string, output: string): Promise<[Agent, [TurnHandle, string][]]> => {
    const agent = await host.spawn(kind);
    const running = await begin(agent, prompt);
    return [
      agent,
      [
        [running, output],
        [await agent.send("echo queued"), "queued"],
      ],
    ];
  };
  const members = await Promise.all([
    ...KINDS.map((kind) => enlist(kind, `await ${file}`, "so far")),
    enlist("handler", `tree handler,handler await ${file}`, "so far+so far"),
  ]);
  const busy = await host.spawn("stdio");
  await echo(busy);
  const release = (): void => writeFileSync(file, "");
  return {
    work: () => echo(busy).then(() => tree(busy, ["handler"])),
    release,
    async check() {
      release();
      for (const [agent, turns] of members) {
        for (const [turn, output] of turns) await succeeds(turn, output);
        await keptItsWorker(agent);
      }
      await tree(busy, ["handler"]);
      await keptItsWorker(busy);
    },
  };
}
