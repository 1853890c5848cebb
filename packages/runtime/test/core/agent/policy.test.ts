import { describe, expect, test } from "vitest";
import { idle, NEVER, running, sent, spawned, starting } from "./harness.js";

const POLICY = { capabilities: ["policy"] };
const ROSTER = [{ name: "reviewer" }];

describe("a start", () => {
  test.each([
    [{}, undefined],
    [{ deniedTools: [], disabledTools: [] }, undefined],
    [{ persona: "Critic" }, { policy: { persona: "Critic" } }],
    [{ persona: "Critic", spec: { persona: "Fan" } }, { policy: { persona: "Fan" } }],
    [{ maxToolConcurrency: 2 }, { policy: { max_tool_concurrency: 2 } }],
    [{ tokenBudget: 100 }, { policy: { token_budget: 100 } }],
    [
      { inherited: ["a", "b"], deniedTools: ["b", "c"], spec: { deniedTools: ["d"] } },
      { policy: { denied_tools: ["a", "b", "c", "d"] } },
    ],
    [{ disabledTools: ["edit"] }, { policy: { denied_tools: ["edit"], disabled_tools: ["edit"] } }],
    [{ disabledTools: ["edit"], deniedTools: ["edit"] }, { policy: { denied_tools: ["edit"] } }],
    [{ delegates: ROSTER, capabilities: ["delegate"] }, { delegates: ROSTER }],
    [{ delegates: [], capabilities: ["delegate"] }, undefined],
    [{ delegates: ROSTER }, undefined],
  ])("has the terms of %j", (setup, terms) => {
    const [start] = starting({ ...POLICY, ...setup }).boot().effects;
    expect(start.terms).toEqual(terms);
  });
});

describe("denies", () => {
  test("are recorded at the spawn and only grow, while overrides follow the definition", () => {
    const agent = spawned({ ...POLICY, deniedTools: ["shell"], disabledTools: ["ab"] });
    expect(agent.info.deniedTools).toEqual(["shell", "ab"]);
    agent.nextHost({ deniedTools: ["net"], disabledTools: ["a", "b"] });
    agent.send("c1");
    agent.boot();
    expect(agent.info.deniedTools).toEqual(["shell", "net", "a", "b"]);
  });

  test("are all that a host records of an agent that it can't launch", () => {
    const agent = spawned({ launcher: undefined, inherited: ["shell"], tree: { disabled: ["edit"] } });
    expect(agent.info.deniedTools).toEqual(["shell", "edit"]);
  });

  test("fail a turn that calls such a tool, even if it then succeeds", () => {
    const agent = running({ ...POLICY, deniedTools: ["shell"] });
    expect(agent.says("tool.started", { name: "shell" }).did).toEqual(["turn.cancel turn=t1"]);
    agent.ends();
    const error = { code: "policy_violation", message: 'The worker called the tool "shell", which it is denied.' };
    expect(agent.outcomes.c1).toMatchObject({ status: "failed", error, partial: true });
  });

  test.each([
    ["tool.started", { name: "read" }],
    ["tool.started", { name: "shell", turn_id: "t0" }],
    ["tool.finished", { name: "shell" }],
  ])("are not broken by %s with %j", (type, payload) => {
    expect(running({ ...POLICY, deniedTools: ["shell"] }).says(type, payload).did).toEqual([]);
  });
});

describe("a worker that lacks a capability", () => {
  test.each([
    [["steer"], "The definition requires dedupe and replay, but the worker's capabilities are: steer."],
    [["steer", "replay"], "The definition requires dedupe, but the worker's capabilities are: steer, replay."],
  ])("and lists only %j is stopped, and never gets the prompt", (capabilities, message) => {
    const agent = starting({ requires: ["steer", "dedupe", "replay"] });
    expect(agent.greets(capabilities).did).toEqual(["connect", "c1 failed error=capability_missing", "agent.shutdown"]);
    expect(agent.info.error).toEqual({ code: "capability_missing", message });
  });

  test("is told apart by each part of the policy that it can't enforce", () => {
    const agent = idle({ deniedTools: ["shell", "net"], tokenBudget: 9, persona: "Critic", maxToolConcurrency: 2 });
    expect(agent.info.error.message).toBe(
      "The agent has a deny list (shell, net) and a token budget and a persona and a limit on tool concurrency, " +
        "which only a worker with the capability policy enforces, but the worker's capabilities are: none. " +
        "Use such a worker, or set none of that here and above it.",
    );
  });

  test("is refused for what is required first, if it can't enforce the policy either", () => {
    expect(idle({ requires: ["steer"], persona: "Critic" }).info.error.message).toContain("requires steer");
  });

  test("is found out by a deny that an ancestor adds later", () => {
    const agent = idle();
    agent.send("c1");
    expect(agent.schedule(["shell"]).did).toEqual(["c1 failed error=capability_missing", "agent.shutdown"]);
  });

  test("is not one that lists all that is required", () => {
    expect(sent({ requires: ["steer"], capabilities: ["steer"] }).state.record.delivery.stage).toBe("sent");
  });
});

describe("a spawn", () => {
  test.each([
    { requires: ["policy"] },
    { persona: "Critic" },
    { tokenBudget: 9 },
    { requires: ["policy"], persona: "Critic" },
  ])("with %j takes a slot until it has seen its worker", (setup) => {
    const agent = spawned({ ...POLICY, ...setup });
    expect(agent.schedule().did).toEqual(["launch epoch=1 lifetimeTurns=0 currentRunTurns=0"]);
    expect(agent.state.live.slot).toBe(true);
    expect(agent.greets().did).toEqual(["connect"]);
    expect(agent.state.live).toMatchObject({ slot: false, probe: undefined });
  });

  test.each([
    ["demands nothing", {}],
    ["is a task", { persona: "Critic", tree: { task: {} } }],
    ["this host can't launch", { persona: "Critic", launcher: undefined }],
  ])("that %s waits for no worker", (_, setup) => {
    expect(spawned(setup).state.live.probe).toBeUndefined();
  });

  test("that is stopped waits no longer", () => {
    const agent = spawned({ persona: "Critic" });
    agent.stop();
    expect(agent.due).toBe(NEVER);
  });
});
