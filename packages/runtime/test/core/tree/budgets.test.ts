import { describe, expect, test } from "vitest";
import { Host, refusal, usage } from "../supervisor/harness.js";

const NOTHING_LEFT =
  'budget_exhausted: "a" has no tokens to give. What its running turn and its children don\'t use comes back when they end.';

const withBudget = (options) => new Host(options).start("a", { tokenBudget: 100 });

describe("a child gets", () => {
  test.each([
    ["half of what its parent has left", undefined, undefined, 40],
    ["no more than half, whatever it asks", 70, 60, 40],
    ["what was asked, if that is less", 10, 30, 10],
    ["its definition's budget, if that is less", 30, 10, 10],
  ])("%s", (_, asked, defined, granted) => {
    const lead = withBudget({ agents: { helper: { tokenBudget: defined } } });
    const task = lead.task("helper", { usage: usage(19), token_budget: asked });
    expect(lead.replies("r1")).toMatchObject([{ result: { token_budget: granted }, token_budget: 100 - granted }]);
    expect(task.got("turn.start")[0].policy.token_budget).toBe(granted);
    expect(lead.info.tokens).toMatchObject({ spent: 19, reserved: granted, free: 81 - granted });
  });

  test("a budget of its own under a parent that has none, and keeps what is left of it", () => {
    const lead = new Host().start("a");
    const task = lead.task("helper", { token_budget: 30 }).finish("done", { usage: usage(10) });
    expect(task.info.tokens).toMatchObject({ budget: 30, spent: 10, free: 20 });
    expect(lead.info.tokens).toBeUndefined();
  });

  test("from the host's caller nothing that the parent's running turn may still use", () => {
    const host = new Host();
    const lead = host.start("a", { tokenBudget: 100 });
    expect(refusal(() => host.spawn("b", { parent: "a" }))).toBe(NOTHING_LEFT);
    lead.finish("done", { usage: usage(20) });
    expect(host.spawn("b", { parent: "a" }).info.tokens.budget).toBe(40);
  });

  test("tokens from a coordinator, which has no usage to tell", () => {
    expect(new Host().coordinator({ tokenBudget: 100 }).task().info.tokens.budget).toBe(50);
  });
});

test.each([
  [{}, "invalid_request: Under a token budget, task.spawn needs usage: all that the turn has used."],
  [{ usage: usage(99) }, NOTHING_LEFT],
  [
    { usage: usage(1), token_budget: 0 },
    "budget_exhausted: A budget of 0 tokens would let the child do nothing. Ask for more.",
  ],
])("a spawn with %j is refused, and costs nothing", (options, expected) => {
  const lead = withBudget();
  expect(refusal(() => lead.task("helper", options))).toBe(expected);
  expect(lead.info.tokens).toMatchObject({ spent: 0, reserved: 0, free: 100 });
});

describe("when a task with 40 tokens is over", () => {
  test.each([
    ["what it has not spent returns", (task) => task.finish("", { usage: usage(15) }), { spent: 35, free: 65 }, 15],
    [
      "its overshoot is its parent's cost",
      (task) => task.finish("", { usage: usage(50) }),
      { spent: 70, free: 30 },
      40,
    ],
    ["a lost worker forfeits them", (task) => task.exit({ code: 1 }), { spent: 60, free: 40, forfeited: 40 }, 40],
  ])("%s", (_, end, tokens, budget) => {
    const lead = withBudget();
    const task = lead.task("helper", { usage: usage(20) });
    end(task);
    expect(lead.info.tokens).toMatchObject({ budget: 100, reserved: 0, ...tokens });
    expect(task.info.tokens).toMatchObject({ budget, free: 0 });
  });
});

test("a lost worker with meter costs what it reported and one model call more", () => {
  const lead = withBudget({ agents: { lead: { more: ["meter"] } } });
  for (const used of [10, 15]) lead.ask("usage.report", { usage: usage(used) });
  lead.exit({ code: 1 });
  expect(lead.info.tokens).toMatchObject({ spent: 20, forfeited: 5, free: 80 });
});

test("what a grandchild spends is charged all the way up, while the tasks between keep the rest", () => {
  const lead = withBudget();
  const middle = lead.task("lead", { usage: usage(20) });
  middle.task("helper", { usage: usage(10) }).finish("done", { usage: usage(5) });
  expect(middle.info.tokens).toMatchObject({ budget: 40, spent: 15, reserved: 0, free: 25 });
  expect(lead.info.tokens).toMatchObject({ spent: 35, reserved: 25, free: 40 });
});

test("a stopped child returns its tokens once its turn has said what it used", () => {
  const host = new Host();
  const parent = host.spawn("a", { tokenBudget: 100 });
  const child = host.start("b", { parent: "a" });
  child.deafen().stop();
  expect(parent.info.tokens).toMatchObject({ reserved: 50, free: 50 });
  child.finish("", { status: "canceled", usage: usage(10) });
  expect(parent.info.tokens).toMatchObject({ spent: 10, reserved: 0, free: 90 });
});
