import assert from "node:assert/strict";
import { resolveLimits } from "../../src/base/limits.js";
import { find } from "../../src/core/ledger/context.js";
import { approvalsOf, decide } from "../../src/core/tree/approvals.js";
import * as requests from "../../src/core/tree/caller-requests.js";
import { spawn } from "../../src/core/tree/spawn.js";
import { Disk } from "./disk.js";
import { History, type Tally } from "./history.js";
import { ModelWorker, type Nature } from "./model-worker.js";
import { promptOf } from "./oracle.js";
import { ResumableWork } from "./resumable-work.js";
import type { Machine } from "./simulated-host.js";
import { World } from "./world.js";

const ACTIONS = 50;
const AGENTS = ["a", "b", "c"];
const NO_WITNESS = { admitted() {}, toldToStop() {}, refusedAsBusy: () => assert.fail("A busy worker got a prompt.") };

/**
 * Runs one history of resumable turns under every fault. It throws unless each prompt that nobody canceled succeeds with
 * its whole text, is counted once and asks once, and no stored step runs again.
 */
export function simulateResuming(seed: number, tally: Tally = {}): Tally {
  const world = new World(seed);
  const limits = resolveLimits({
    ...{ maxRunning: 1 + world.below(3), maxRestarts: 1000, suspendMs: 1 + world.below(60), runMs: 600_000 },
    ...{ heartbeatMs: 2600, stallMs: 9000, readyMs: 300, ackMs: 2600, graceMs: 300, backoffMs: 1, retainMs: 50 },
  });
  const natures = new Map(AGENTS.map((id): [string, Nature] => [id, natureOf(world)]));
  const stored = new Set<string>();
  const witness = {
    ran: (step: string) => assert.ok(!stored.has(step), `The stored step ${step} ran again.`),
    stored: (step: string) => void stored.add(step),
  };
  const machine: Machine = {
    world,
    limits,
    disk: new Disk(),
    policyOf: () => ({ limits, launcher: "model", requires: [], retries: 0 }),
    workers: new Map(),
    launch(id, lifetime, run) {
      const nature = natures.get(id) ?? assert.fail();
      const worker = new ModelWorker(world, nature, NO_WITNESS, limits.maxTurns, lifetime, run, (port, start) => {
        if (start.resume?.count) history.count("resumed");
        return new ResumableWork(world, port, witness, start);
      });
      machine.workers.set(id, worker);
      return worker;
    },
    reported() {},
  };
  const history = new History(machine, tally);
  const anAgent = (): string => world.pick(AGENTS) ?? "";
  const accepted: { id: string; commandId: string }[] = [];
  const canceled = new Set<string | undefined>();
  const decided = new Set<string>();
  let sent = 0;

  const send = (): void => {
    const [id, commandId] = [anAgent(), `c${++sent}`];
    history.ask(
      (context) => {
        if (context.agents.get(id) === undefined) spawn(context, { id });
        requests.send(context, id, { commandId, prompt: promptOf(commandId), newRun: true });
      },
      () => accepted.push({ id, commandId }),
    );
  };
  const cancel = (): void =>
    history.ask((context) => {
      const id = anAgent();
      const commandId = find(context, id).queue[0]?.commandId;
      canceled.add(commandId);
      requests.cancel(context, id, commandId, "user");
    });
  const attend = (): void => {
    history.ask(
      (context) => {
        const approval = world.pick(approvalsOf(context.agents.inMemory().values(), undefined));
        if (approval === undefined) return undefined;
        if (find(context, approval.agentId).record.launch === undefined) history.count("decided without a worker");
        decide(context, approval.id, { action: "continue" });
        return JSON.stringify(approval.request);
      },
      (request) => {
        if (request === undefined) return;
        assert.ok(!decided.has(request), `${request} was asked twice.`);
        decided.add(request);
      },
    );
    world.after(world.below(150), attend);
  };

  attend();
  const isDrained = (): boolean => AGENTS.every((id) => !machine.disk.agent(id)?.queue.length);
  history.run(ACTIONS, 80, { send: [12, send], cancel: [1, cancel], ...history.faults(anAgent) }, isDrained);
  for (const { id, commandId } of accepted) {
    const { status, output, error } =
      machine.disk.turn(id, commandId)?.outcome ?? assert.fail(`${commandId} has no outcome.`);
    history.count(status);
    if (status === "canceled" && canceled.has(commandId)) assert.ok(promptOf(commandId).startsWith(output), output);
    else assert.deepEqual([status, output, error], ["succeeded", promptOf(commandId), undefined]);
  }
  for (const id of AGENTS) {
    const own = accepted.filter((each) => each.id === id);
    if (own.some(({ commandId }) => canceled.has(commandId))) continue;
    assert.equal(machine.disk.agent(id)?.record.lifetimeTurns ?? 0, own.length, `${id} has miscounted its turns.`);
  }
  return tally;
}

function natureOf(world: World): Nature {
  const inbox = world.chance(50);
  const [replay, dedupe] = [inbox && world.chance(70), world.chance(70)];
  return { resume: true, inbox, replay, dedupe, old: false, unruly: false, journal: new Map() };
}
