import { describe, expect, test } from "vitest";
import { HostError } from "../../../src/base/errors.js";
import { requireFits, send, steer, stop, stopSession } from "../../../src/core/tree/caller-requests.js";
import { spawn } from "../../../src/core/tree/spawn.js";
import { Host, refusal, turnsOf } from "../supervisor/harness.js";

const sending = (prompt, admit) => (s) => send(s, "a", { commandId: "first", prompt, newRun: true }, admit);

describe("send", () => {
  test("prompts reach the worker in order, each with the ids that it may forget", () => {
    const agent = new Host().start("a", { name: "helper" }).send("second", "And then", false);
    agent.finish("one").finish("two");
    expect(agent.commands("turn.start")).toEqual([
      { type: "turn.start", id: "first", payload: { prompt: "Do first", new_run: true } },
      { type: "turn.start", id: "second", payload: { prompt: "And then", settled: ["first"] } },
    ]);
    expect([agent.outcome("first").output, agent.outcome("second").output]).toEqual(["one", "two"]);
  });

  test("the same prompt under the same id is taken once, and is not refused by a host that admits no more", () => {
    const host = new Host();
    const agent = host.spawn("a");
    const closed = () => {
      throw new HostError("host_closed", "No more.");
    };
    expect(refusal(() => host.call(sending("Go", closed)))).toBe("host_closed: No more.");
    host.call(sending("Go"), sending("Go", closed));
    host.call(sending("Go", closed));
    expect(agent.logged("turn.queued")).toMatchObject([{ commandId: "first", prompt: "Go" }]);
  });

  test("an id is not for another prompt, in the same commit or a later one", () => {
    const host = new Host();
    host.spawn("a");
    const reused = 'command_id_reused: The command id "first" was used for another prompt.';
    expect(refusal(() => host.call(sending("Go"), sending("Stay")))).toBe(reused);
    expect(refusal(() => host.call(sending("Stay")))).toBe(reused);
  });

  test("two agents may be sent one id in one commit", () => {
    const host = new Host();
    const agents = [host.spawn("a"), host.spawn("b")];
    host.call(sending("Go"), (s) => send(s, "b", { commandId: "first", prompt: "Go", newRun: true }));
    expect(turnsOf(...agents)).toEqual(["running", "running"]);
  });

  test("a full queue is refused", () => {
    const agent = new Host({ maxQueued: 2 }).start("a").send("second");
    expect(refusal(() => agent.send("third"))).toBe(
      "queue_full: The agent has 2 open turns (maxQueued). Wait for one to end.",
    );
  });

  test("a coordinator takes no prompt", () => {
    expect(refusal(() => new Host().coordinator().send("first"))).toBe(
      'invalid_argument: "main" is a coordinator, and has no worker to take a prompt.',
    );
  });

  test.each([
    ["entries", "x".repeat(18), "x"],
    ["characters of two bytes", "é".repeat(9), "x"],
    ["escapes", "\0".repeat(3), "x"],
  ])("a prompt of %s is measured as JSON", (_, text, more) => {
    const fits = (prompt, maxPromptBytes) => refusal(() => requireFits(prompt, { limits: { maxPromptBytes } }));
    expect(fits(text, 20)).toBe("not refused");
    expect(fits(text, 19)).toMatch(/^prompt_too_large/);
    expect(fits(text + more, 20)).toBe(
      "prompt_too_large: A prompt may have 20 bytes as JSON (maxPromptBytes). Put the bulk in a file that the worker reads.",
    );
  });
});

describe("cancel", () => {
  test("without an id it means the first open turn", () => {
    const agent = new Host().start("a").send("second");
    agent.cancel(undefined, "Not now");
    expect(agent.got("turn.cancel")).toEqual([{ cause: "user", reason: "Not now" }]);
    expect(agent.outcome()).toMatchObject({ status: "canceled", cause: "user" });
    expect(agent.info.turn).toBe("running");
  });

  test("a queued turn is canceled alone", () => {
    const agent = new Host().start("a").send("second");
    const task = agent.task();
    agent.cancel("second");
    expect(agent.outcome("second")).toMatchObject({ status: "canceled", cause: "user" });
    expect(turnsOf(agent, task)).toEqual(["running", "running"]);
  });

  test("a turn that has ended stays as it ended, and one that never was is refused", () => {
    const agent = new Host().start("a").finish();
    agent.cancel("first");
    agent.cancel();
    expect(agent.outcome().status).toBe("succeeded");
    agent.send("second");
    expect(refusal(() => agent.cancel("other"))).toBe('unknown_turn: The agent has no turn "other".');
  });
});

describe("steer", () => {
  const NO_TURN = "steer_rejected: The agent has no running turn to steer. Send a follow-up instead.";
  const steering = (id) => (s) => steer(s, "a", "first", id, "Faster");
  const steerable = () => new Host({ agents: { lead: { more: ["steer", "replay"] } } });

  test("it names the worker's turn", () => {
    const host = steerable();
    const agent = host.start("a");
    host.call(steering("s1"));
    expect(agent.commands("turn.steer")).toEqual([
      { type: "turn.steer", id: "s1", turnId: "turn-first", payload: { text: "Faster" } },
    ]);
  });

  test.each([
    ["has ended", (agent) => agent.finish()],
    ["has given way to the next", (agent) => agent.send("second").finish()],
    ["is being canceled", (agent) => agent.deafen().cancel()],
    ["is with a worker that was left running", (agent) => agent.tell({ type: "detach" })],
  ])("it is refused if the turn %s", (_, change) => {
    const host = steerable();
    change(host.start("a"));
    expect(refusal(() => host.call(steering("s1")))).toBe(NO_TURN);
  });

  test("it is refused until the worker has taken the turn", () => {
    const host = steerable();
    host.spawn("a").deafen().send("first");
    expect(refusal(() => host.call(steering("s1")))).toBe(NO_TURN);
  });

  test("it needs the capability", () => {
    const host = new Host();
    host.start("a");
    expect(refusal(() => host.call(steering("s1")))).toBe(
      "capability_missing: The worker doesn't list the capability steer. Send a follow-up instead.",
    );
  });

  test("a turn may leave 100 unanswered", () => {
    const host = steerable();
    host.start("a");
    host.call(...Array.from({ length: 100 }, (_, index) => steering(`s${index}`)));
    expect(refusal(() => host.call(steering("last")))).toBe(
      "steer_rejected: The turn has yet to take 100 earlier steers.",
    );
  });
});

describe("stop", () => {
  test("it reaches everything below the agent, and names the workers that are going", () => {
    const host = new Host();
    const [a, b, c] = [host.start("a"), host.start("b", { parent: "a" }), host.start("c", { parent: "b" })];
    const d = host.start("d", { parent: "b" }).finish();
    d.exit();
    expect(b.stop()).toEqual([
      { id: "b", epoch: 1 },
      { id: "c", epoch: 1 },
    ]);
    expect(b.got("agent.shutdown")).toEqual([{ origin: "targeted" }]);
    expect(b.outcome().cause).toBeUndefined();
    expect(c.outcome()).toMatchObject({ status: "canceled", origin: "targeted", cause: "parent" });
    expect(a.info.turn).toBe("running");
  });

  test("a second one changes nothing", () => {
    const host = new Host();
    const agent = host.start("a");
    agent.stop();
    host.pass(5);
    expect(agent.stop()).toEqual([]);
    expect(agent.info.updatedAt).toBe(agent.info.createdAt);
  });

  test("it reaches a child of the same commit, and no stranger", () => {
    const host = new Host();
    host.spawn("a");
    host.spawn("b", { parent: "a" });
    const going = host.call(
      (s) => spawn(s, { id: "c", name: "helper" }, "b"),
      (s) => spawn(s, { id: "other", name: "helper" }),
      (s) => stop(s, "b"),
    );
    expect(going.map(({ id }) => id)).toEqual(["b", "c"]);
  });

  test("that of a session leaves the other sessions", () => {
    const host = new Host();
    const [a, b] = [host.start("a", { session: "s" }), host.start("b", { session: "t" })];
    const stopped = host.call(
      (s) => spawn(s, { id: "c", session: "s" }),
      (s) => spawn(s, { id: "d", session: "t" }),
      (s) => stopSession(s, "s"),
    );
    expect(stopped).toMatchObject({ ids: ["a", "c"], going: [{ id: "a" }, { id: "c" }] });
    expect(a.outcome()).toMatchObject({ status: "canceled", origin: "session" });
    expect(b.info.turn).toBe("running");
  });
});
