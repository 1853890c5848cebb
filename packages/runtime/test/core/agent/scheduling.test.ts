import { describe, expect, test } from "vitest";
import { canDeliver, isActive, isLiveChild, queuePositionOf, standingOf } from "../../../src/core/agent/scheduling.js";
import { idle, MINUTE, NOTHING, running, sent, spawned, starting } from "./harness.js";

const WORKTREE = { repository: "/repo", base: "abc", prefix: "", path: "/tree" };
const CHILD = { ancestors: ["root"] };
const DONE = { lastStatus: "succeeded" };

/** A running turn that has given up its slot, as the supervisor makes it do. */
function yielded(setup = {}) {
  const agent = running(setup);
  agent.feed({ type: "yieldSlot" });
  return agent;
}

describe("a slot", () => {
  test("is wanted at the place of the first open turn, until it is granted", () => {
    const agent = spawned();
    expect(queuePositionOf(agent.state)).toBeUndefined();
    for (const id of ["c1", "c2", "c3"]) agent.send(id);
    agent.cancel("c1");
    expect(queuePositionOf(agent.state)).toBe(2);
    expect(agent.feed({ type: "grant" })).toMatchObject({ ...NOTHING, needsReconcile: false });
    expect(queuePositionOf(agent.state)).toBeUndefined();
  });

  test.each([
    ["this host can't launch it", spawned, { launcher: undefined }, () => {}],
    ["it is held for other steps", spawned, { tree: { task: { heldFor: ["s1"] } } }, () => {}],
    ["its worker is going", idle, {}, (agent) => agent.feed({ type: "evict" })],
    ["its worker is not yet attached", idle, { capabilities: ["replay"] }, (agent) => agent.nextHost()],
  ])("is not wanted while %s", (_, begin, setup, act) => {
    const agent = begin(setup);
    agent.send("c1");
    act(agent);
    expect([queuePositionOf(agent.state), agent.state.live.slot]).toEqual([undefined, false]);
  });

  test.each([
    ["its last turn is canceled", starting, (agent) => agent.cancel(), false],
    ["its worker is evicted before the start", starting, (agent) => agent.feed({ type: "evict" }), false],
    ["its turn ends, though another waits", running, (agent) => [agent.send("c2"), agent.ends()], false],
    ["its worker dies before the start", starting, (agent) => agent.exits({ signal: "SIGKILL" }), false],
    ["its running turn is stopped", running, (agent) => agent.stop(), true],
  ])("is held only for work that goes on, when %s", (_, begin, act, slot) => {
    const agent = begin();
    act(agent);
    expect(agent.state.live.slot).toBe(slot);
  });

  test("is needed for a delivery, as are a turn and a worker that is ready", () => {
    const agent = idle();
    agent.send("c1");
    expect(canDeliver(agent.state)).toBe(false);
    agent.feed({ type: "grant" });
    expect(canDeliver(agent.state)).toBe(true);
    expect([starting(), sent()].map(({ state }) => canDeliver(state))).toEqual([false, false]);
  });

  test("is wanted by a turn that has yielded only once it can go on, and that wait has no limit", () => {
    const agent = yielded({ limits: { queueMs: MINUTE } });
    expect(queuePositionOf(agent.state)).toBeUndefined();
    agent.feed({ type: "requestSlot" });
    expect(queuePositionOf(agent.state)).toBe(1);
    expect(agent.due).toBe(7 * MINUTE);
    expect(agent.feed({ type: "grant" })).toMatchObject({ save: "lazy", needsReconcile: true });
    expect(agent.state).toMatchObject({
      record: { delivery: { yielded: undefined } },
      live: { slot: true, resuming: undefined },
    });
  });

  test("is not taken back for a yielded turn by the next host, until its worker has gone", () => {
    const agent = yielded({ capabilities: ["dedupe"] });
    agent.nextHost();
    expect(agent.state.live.slot).toBe(false);
    agent.exits({});
    expect(queuePositionOf(agent.state)).toBe(1);
  });
});

test("a fleet is told whether an agent is idle, working, waiting or leaving", () => {
  const stopping = running();
  stopping.stop();
  const standings = [spawned(), idle(), running(), yielded(), stopping].map(({ state }) => standingOf(state));
  expect(standings).toEqual(["idle", "idle", "working", "waiting", "leaving"]);
});

describe("a child", () => {
  test.each([
    ["has yet to get work", {}, true],
    ["has done its turns", { record: DONE }, false],
    ["could not be started", { record: { error: { code: "start_failed", message: "" } } }, false],
    ["was stopped", { record: { stopped: true } }, false],
    ["has live tasks", { record: DONE, tree: { tasks: ["k1"] } }, true],
    ["is a task that has not ended", { record: DONE, tree: { task: {} } }, true],
    ["is a task that has ended", { tree: { task: { ended: true } } }, false],
  ])("that %s counts towards its parent's width, and stays in memory, or neither", (_, setup, live) => {
    const { state } = spawned({ spec: CHILD, ...setup });
    expect([isLiveChild(state), isActive(state)]).toEqual([live, live]);
  });

  test("counts again for a follow-up", () => {
    const agent = spawned({ spec: CHILD, record: DONE });
    agent.send("c1");
    expect(isLiveChild(agent.state)).toBe(true);
  });
});

describe("a root", () => {
  test("stays in memory while it has a worker or a turn", () => {
    const queued = spawned();
    queued.send("c1");
    expect([spawned(), idle(), queued].map(({ state }) => isActive(state))).toEqual([false, true, true]);
  });

  test.each([
    [{ tasks: ["k1"] }, false, true],
    [{ task: {} }, true, true],
    [{ requests: { open: [{ id: "r1" }], answered: [] } }, false, true],
    [{ tasks: [], requests: { open: [], answered: [{ id: "r1" }] } }, true, false],
    [{ worktree: WORKTREE }, true, true],
    [{ worktree: WORKTREE }, false, false],
    [{ worktree: { ...WORKTREE, kept: true } }, true, false],
    [{ worktree: { ...WORKTREE, path: undefined } }, true, false],
  ])("with %j (stopped: %s) stays in memory only if something is left to do", (tree, stopped, active) => {
    expect(isActive(spawned({ tree, record: { stopped } }).state)).toBe(active);
  });
});
