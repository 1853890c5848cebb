import { describe, expect, test } from "vitest";
import { applyCharge, chargeUsage, newTokenAccount, resize, unaccounted } from "../../../src/core/agent/tokens.js";
import { NOTHING, running, sent, spawned } from "./harness.js";

const BUDGET = { tokenBudget: 100, capabilities: ["policy"] };
const DEDUPE = { tokenBudget: 100, capabilities: ["policy", "dedupe"] };
const usage = (input, output) => ({ usage: { input_tokens: input, output_tokens: output } });
const account = (changes = {}) => ({
  budget: 100,
  spent: 0,
  reserved: 0,
  free: 100,
  overshoot: 0,
  forfeited: 0,
  ...changes,
});
const FORFEITED = account({ spent: 100, free: 0, forfeited: 100 });

describe("a token account", () => {
  test.each([
    [
      "out of what was set aside",
      { spent: 30, covered: 30, forfeited: 5 },
      { spent: 30, reserved: 10, free: 60, forfeited: 5 },
    ],
    ["then out of what is free", { spent: 50, covered: 40, forfeited: 0 }, { spent: 50, reserved: 0, free: 50 }],
    ["and the rest is overshoot", { spent: 130, covered: 40, forfeited: 0 }, { spent: 130, free: 0, overshoot: 30 }],
  ])("pays a descendant's charge %s", (_, charge, after) => {
    expect(applyCharge(account({ reserved: 40, free: 60 }), charge)).toEqual(account(after));
  });

  test("that was granted owes its parent the sum of its charges, and nothing for none", () => {
    const granted = newTokenAccount(100, true);
    expect(applyCharge(granted, { spent: 0, covered: 0, forfeited: 0 })).toEqual(account({ granted: true }));
    const once = applyCharge({ ...granted, reserved: 10, free: 90 }, { spent: 30, covered: 10, forfeited: 4 });
    expect(applyCharge(once, { spent: 90, covered: 0, forfeited: 3 }).owed).toEqual({
      spent: 120,
      covered: 100,
      forfeited: 7,
    });
  });

  test("charges a turn only for what it has not accounted for before", () => {
    const after = chargeUsage(chargeUsage(account({ turn: { allowed: 100, accounted: 0 } }), 20), 50);
    expect(after).toEqual(account({ spent: 50, free: 50, turn: { allowed: 100, accounted: 50 } }));
    expect(chargeUsage(after, 10)).toEqual(after);
    expect(chargeUsage(after, Number.MAX_SAFE_INTEGER).spent).toBe(2 ** 40);
    expect(chargeUsage(account(), 10)).toEqual(account());
  });

  test.each([
    [undefined, 0],
    [{ allowed: 50, accounted: 20 }, 30],
    [{ allowed: 500, accounted: 20 }, 100],
    [{ allowed: 50, accounted: 70 }, 0],
  ])("lets the turn %j use %d more unseen", (turn, tokens) => {
    expect(unaccounted(account({ turn }))).toBe(tokens);
  });

  test.each([
    ["is raised", { spent: 60, free: 40 }, 150, { budget: 150, spent: 60, free: 90 }],
    ["is lowered", { spent: 60, free: 40 }, 70, { budget: 70, spent: 60, free: 10 }],
    ["is lowered only as far as it is free", { spent: 60, free: 40 }, 10, { budget: 60, spent: 60, free: 0 }],
    ["repays its overshoot first", { spent: 130, free: 0, overshoot: 30 }, 150, { budget: 150, spent: 130, free: 20 }],
    [
      "repays what it can",
      { spent: 130, free: 0, overshoot: 30 },
      110,
      { budget: 110, spent: 130, free: 0, overshoot: 20 },
    ],
  ])("%s", (_, before, budget, after) => {
    expect(resize(account(before), budget)).toEqual(account(after));
  });
});

describe("a budget", () => {
  test.each([
    [{ tokenBudget: 100, spec: { tokenBudget: 40 } }, 40],
    [{ tokenBudget: 100, spec: { tokenBudget: 400 } }, 100],
    [{ tokenBudget: 100, tree: { tokens: account({ budget: 30, free: 30, granted: true }) } }, 30],
    [{ tree: { tokens: account() } }, 100],
  ])("under %j is %d", (setup, budget) => {
    expect(spawned(setup).info.tokens).toEqual(account({ budget, free: budget }));
  });

  test("follows a later host's definition, once no turn is using it", () => {
    const agent = running({ tokenBudget: 100, capabilities: ["policy", "replay"] });
    agent.nextHost({ tokenBudget: 300 });
    expect(agent.info.tokens.budget).toBe(100);
    agent.ends("succeeded", usage(10, 0));
    expect(agent.info.tokens).toEqual(account({ budget: 300, spent: 10, free: 290 }));
    expect(agent.feed({ type: "tick" })).toMatchObject(NOTHING);
  });

  test("is told to each turn as what is left, and to each reply from the turn's start", () => {
    const agent = running(BUDGET);
    const replied = () => agent.feed({ type: "reply", requestId: "r1", answer: { result: {} } });
    expect(replied()).toMatchObject({ did: ["reply r1 budget=100"], save: undefined });
    agent.change({ tokens: { ...chargeUsage(agent.tree.tokens, 20), free: 40, reserved: 40 } });
    expect(replied()).toMatchObject({ did: ["reply r1 budget=60"], save: "sync" });
    agent.ends("succeeded", usage(20, 5));
    expect(replied().did).toEqual(["reply r1"]);
    agent.idles();
    agent.send("c2");
    expect(agent.schedule().effects[0].terms.policy.token_budget).toBe(35);
  });

  test("that is used up has each later turn canceled before it starts", () => {
    const agent = running(BUDGET);
    agent.send("c2");
    agent.send("c3");
    expect(agent.ends("succeeded", usage(70, 50))).toMatchObject({
      did: ["c1 succeeded", "c2 canceled cause=budget", "c3 canceled cause=budget"],
      notes: Array(2).fill("The agent has no tokens left (tokenBudget), so the turn is not started."),
    });
    expect(agent.info.tokens).toEqual(account({ spent: 120, free: 0, overshoot: 20 }));
  });
});

describe("a turn", () => {
  test.each([
    ["is refused", sent, BUDGET, (agent) => agent.refuses("whim")],
    ["is refused as busy, and then canceled", sent, BUDGET, (agent) => [agent.refuses("busy"), agent.cancel()]],
    ["is never acknowledged by a worker that dies", sent, BUDGET, (agent) => [agent.exits(), agent.cancel()]],
    ["may still have a result that tells its usage", running, DEDUPE, (agent) => [agent.nextHost(), agent.exits({})]],
    [
      "waits for a host that can launch it",
      running,
      BUDGET,
      (agent) => [agent.nextHost({ launcher: undefined }), agent.exits({})],
    ],
    [
      "had no turn left under its earlier worker",
      sent,
      DEDUPE,
      (agent) => [agent.nextHost(), agent.exits({}), agent.boot(), agent.refuses("max_turns")],
    ],
  ])("costs nothing if it %s", (_, begin, setup, story) => {
    const agent = begin(setup);
    story(agent);
    expect(agent.info.tokens).toEqual(account());
  });

  test.each([
    ["its result has no usage", running, BUDGET, (agent) => agent.ends()],
    ["it ends without a result", running, BUDGET, (agent) => agent.idles()],
    [
      "its worker dies, and no retry is made without tokens",
      running,
      { ...DEDUPE, retries: 1 },
      (agent) => agent.exits(),
    ],
    ["it was sent to a node that is lost", sent, DEDUPE, (agent) => agent.exits({ lost: {} })],
    ["it was sent to a core worker whose host died", sent, BUDGET, (agent) => [agent.nextHost(), agent.exits({})]],
    [
      "an earlier worker may have run it, though this one refuses",
      sent,
      DEDUPE,
      (agent) => [agent.nextHost(), agent.exits({}), agent.boot(), agent.refuses("whim")],
    ],
  ])("forfeits all that it was allowed if %s", (_, begin, setup, story) => {
    const agent = begin(setup);
    story(agent);
    expect(agent.info).toMatchObject({ tokens: FORFEITED, openTurns: 0 });
    expect(agent.outcomes.c1.status).not.toBe("canceled");
  });

  test("that has accounted for every token can still be asked for its result", () => {
    const agent = running(DEDUPE);
    agent.change({ tokens: chargeUsage(agent.tree.tokens, 100) });
    agent.nextHost();
    expect(agent.exits({}).did).toEqual([]);
  });
});
