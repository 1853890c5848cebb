import assert from "node:assert/strict";
import { type Limits, resolveLimits } from "../../src/base/limits.js";
import type { Policy } from "../../src/core/agent/state.js";
import { approvalOf } from "../../src/core/approvals/decisions.js";
import { descendantsOf, find } from "../../src/core/ledger/context.js";
import { approvalsOf, decide } from "../../src/core/tree/approvals.js";
import * as requests from "../../src/core/tree/caller-requests.js";
import { spawn } from "../../src/core/tree/spawn.js";
import { Delegator } from "./delegator.js";
import { Disk } from "./disk.js";
import { History, type Tally } from "./history.js";
import { ModelWorker, type Nature } from "./model-worker.js";
import type { Machine } from "./simulated-host.js";
import { agentsOf, TreeOracle } from "./tree-oracle.js";
import { World } from "./world.js";

const ACTIONS = 25;
const NAMES = ["a", "b", "c"];
const NO_WITNESS = { admitted() {}, toldToStop() {}, refusedAsBusy: () => assert.fail("A busy worker got a prompt.") };

/** Runs one history of trees that grow at random, under cancels, failures and crashes. Throws if a promise is broken. */
export function simulateTrees(seed: number, tally: Tally = {}): Tally {
  const world = new World(seed);
  const limits = limitsFor(world);
  const policies = Object.fromEntries(NAMES.map((name) => [name, policyFor(world, limits, name)]));
  const meter = world.chance(50);
  const natures = new Map<string, Nature>();
  const machine: Machine = {
    world,
    limits,
    disk: new Disk(),
    policyOf: ({ name }) => policies[name ?? ""] ?? { limits, launcher: undefined, requires: [], retries: 0 },
    workers: new Map(),
    launch(id, lifetimeTurns, currentRunTurns) {
      const inbox = world.chance(60);
      const fresh = { inbox, replay: inbox && world.chance(80), dedupe: world.chance(70), old: false, unruly: false };
      const nature = natures.get(id) ?? { ...fresh, meter, journal: new Map() };
      const taker = { hostsDeadAtLaunch: oracle.hostsDead };
      const worker = new ModelWorker(
        world,
        nature,
        NO_WITNESS,
        limits.maxTurns,
        lifetimeTurns,
        currentRunTurns,
        (port, start) => {
          const witness = oracle.started(machine.disk.agent(id) ?? assert.fail(), start, taker, () => machine.disk);
          return new Delegator(world, port, witness, start);
        },
      );
      natures.set(id, nature);
      machine.workers.set(id, worker);
      return worker;
    },
    reported() {},
    committed: () => oracle.auditTokens(machine.disk),
    died: () => oracle.hostsDead++,
  };
  const history = new History(machine, tally);
  const oracle = new TreeOracle(policies, history.count);
  const anAgent = (): string => world.pick(machine.disk.agentIds({ active: true })) ?? "nobody";
  let ids = 0;

  const prompt = (): void => {
    const id = `root${world.below(2)}`;
    const wanted = { id, name: "a", tokenBudget: world.chance(70) ? 200 + world.below(3000) : undefined };
    history.ask((s) => {
      if (s.agents.get(id) === undefined) spawn(s, wanted);
      requests.send(s, id, { commandId: `c${++ids}`, prompt: "go", newRun: true });
    });
  };
  const cutOff = (end: (s: Parameters<typeof find>[0], id: string) => void) => (): void => {
    const id = anAgent();
    history.ask((s) => {
      end(s, id);
      for (const below of descendantsOf(s, id)) {
        const { record, queue } = find(s, below);
        const { task } = record.tree ?? {};
        assert.ok(task?.closed || task?.ended, `${below} has outlived the cancel of ${id}.`);
        assert.equal(
          queue.length,
          record.delivery?.ending ? 1 : 0,
          `${below} has turns left after the cancel of ${id}.`,
        );
      }
    });
  };
  /** Someone who answers sooner or later. */
  const attend = (): void => {
    history.ask(
      (s) => {
        const { id, request } = world.pick(approvalsOf(s.agents.inMemory().values(), undefined)) ?? {};
        const decision = world.chance(30)
          ? { action: world.chance(80) ? "pause" : "abort" }
          : request && approvalOf(request);
        if (id !== undefined) decide(s, id, decision);
        return id && decision?.action;
      },
      (action) => action && history.count(action),
    );
    // Some waits are longer than a stall, and than a run.
    world.after(world.below(world.chance(2) ? 3000 : 80), attend);
  };

  prompt();
  attend();
  const calm = world.chance(35);
  history.run(
    ACTIONS,
    120,
    {
      prompt: [6, prompt],
      cancel: [2, cutOff((s, id) => requests.cancel(s, id, undefined, "user"))],
      stop: [1, cutOff(requests.stop)],
      nothing: [12, () => {}],
      ...history.faults(anAgent, calm),
    },
    () =>
      agentsOf(machine.disk).every(
        ({ queue, record }) => queue.length === 0 && (record.tree?.task?.ended ?? !record.tree?.task),
      ),
  );
  oracle.audit(machine.disk);
  if (limits.maxRunning === 1 && agentsOf(machine.disk).some(({ spec }) => spec.ancestors.length === 3)) {
    history.count("deep tree on one slot");
  }
  return tally;
}

function limitsFor(world: World): Limits {
  return resolveLimits({
    maxRunning: world.chance(50) ? 1 : 2 + world.below(3),
    maxRunningPerParent: 1 + world.below(2),
    maxChildren: 2 + world.below(3),
    maxTreeSize: 25,
    maxTurns: 2 + world.below(3),
    approvalMs: world.chance(20) ? 100 : 0,
    ...{ heartbeatMs: 400, stallMs: 2600, runMs: 20_000, readyMs: 300, ackMs: 700, graceMs: 300 },
    ...{ queueMs: 600_000, backoffMs: 10, retainMs: 50 },
  });
}

function policyFor(world: World, limits: Limits, name: string): Policy {
  return {
    ...{ limits, launcher: "model", requires: [], retries: 0 },
    delegates: NAMES.filter((other) => other === "a" || world.chance(70)).map((other) => ({ name: other })),
    deniedTools: world.chance(60) ? [`denied-${name}`] : undefined,
    disabledTools: world.chance(40) ? [`disabled-${name}`] : undefined,
    siblingFailurePolicy: world.chance(30) ? "cancel-siblings" : undefined,
  };
}
