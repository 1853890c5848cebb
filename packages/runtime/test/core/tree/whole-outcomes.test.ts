import { expect, test } from "vitest";
import { openHost } from "../../../src/index.js";

async function run(agents, options = {}) {
  const host = await openHost({ agents });
  try {
    const lead = await host.spawn("lead", options);
    await lead.send("go");
    const outcome = await lead.settled();
    const events = [];
    for await (const event of lead.events({ follow: false })) events.push(event);
    return { ...outcome, events, tokens: (await lead.info()).tokens };
  } finally {
    await host.close();
  }
}

const lead = (handler, more = {}) => ({ delegates: ["helper"], handler, ...more });
const delegate = async (turn) => (await turn.spawn("helper", "Help")).wait();
async function spend(turn, tokens) {
  await turn.beginModelCall();
  turn.addUsage({ inputTokens: tokens, outputTokens: 0 });
}

test("a handler's value keeps its keys, and a parent gets long text capped and flagged", async () => {
  const helper = {
    limits: { maxOutputBytes: 30 },
    handler: (turn) => turn.say("x".repeat(50)).then(() => ({ a_b: 1, cD: 2 })),
  };
  const { value } = await run({ lead: lead(delegate), helper });
  expect(value).toMatchObject({ value: { a_b: 1, cD: 2 }, truncated: true, output: "xxxxxxxxx...[output truncated]" });
});

test.each([
  ["card_declined", () => Promise.reject(Object.assign(new Error("No."), { code: "card_declined" })), true],
  ["turn_failed", () => Promise.reject(Object.assign(new Error("No."), { code: "worker_lost" })), true],
  ["invalid_value", () => ({ seen: new Set([1]) }), false],
])("a handler fails with the code %s", async (code, handler, hasStack) => {
  const { error, events } = await run({ lead: { handler } });
  expect(error.code).toBe(code);
  expect(events.some(({ stack }) => stack?.includes("whole-outcomes"))).toBe(hasStack);
});

test("a chain without an end fails at maxTurns, and says what went unheard", async () => {
  const chain = lead(async (turn) => void (await turn.spawn("helper", "Help")), { limits: { maxTurns: 5 } });
  const { error } = await run({ lead: chain, helper: { handler: () => "done" } });
  expect(error).toEqual({ code: "outcomes_unheard", message: expect.stringContaining("5 turns (maxTurns)") });
});

test.each([
  ["gets more than its first half", 7, undefined, "succeeded", 700],
  ["leaves its parent a tenth", 100, undefined, "canceled", 1000],
  ["keeps to a budget that it was given", 7, 250, "canceled", 300],
])("a task under a budget of 1,050 %s", async (_, calls, tokenBudget, status, spent) => {
  const handler = async (turn) => {
    for (let call = 0; call < calls; call++) await spend(turn, 100);
  };
  const { value, tokens } = await run({
    lead: lead(delegate, { tokenBudget: 1050 }),
    helper: { handler, tokenBudget },
  });
  expect(value.status).toBe(status);
  expect(tokens).toMatchObject({ spent, free: 1050 - spent, reserved: 0, overshoot: 0 });
});

test("a task that is continued gets tokens again", async () => {
  const twice = async (turn) => {
    const task = await turn.spawn("helper", "Draft");
    await task.wait();
    await task.send("Revise");
    return task.wait();
  };
  const helper = { handler: (turn) => spend(turn, 100).then(() => turn.prompt) };
  const { value, tokens } = await run({ lead: lead(twice, { tokenBudget: 1000 }), helper });
  expect([value.output, tokens.spent, tokens.free]).toEqual(["Revise", 200, 800]);
});

test("tasks inherit the env of their parent's spawn, and run within its maxToolConcurrency", async () => {
  let running = 0;
  const helper = {
    factory:
      ({ env }) =>
      async (turn) => {
        const seen = `${env.COLOR} ${++running}`;
        await turn.listTasks();
        running--;
        return seen;
      },
  };
  const fanOut = async (turn) => {
    await Promise.all([1, 2, 3].map(() => turn.spawn("helper", "Help")));
    return (await turn.wait()).outcomes.map(({ output }) => output);
  };
  const { value } = await run({ lead: lead(fanOut, { maxToolConcurrency: 1 }), helper }, { env: { COLOR: "red" } });
  expect(value).toEqual(["red 1", "red 1", "red 1"]);
});

test("a disabled coordinator tool frees its name, and approve_plan says when there are no delegates", async () => {
  const own = { name: "ask_user_question", description: "Mine", inputSchema: {}, run: async () => "mine" };
  const handler = async (turn) => {
    const [mine, plan] = turn.tools([own]);
    return [await mine.run({}), plan.description, Object.keys(plan.inputSchema.properties)];
  };
  const { value } = await run({ lead: { handler, toolOverrides: { ask_user_question: "disabled" } } });
  expect(value).toEqual(["mine", expect.stringContaining("no delegates"), ["title", "summary", "steps"]]);
});
