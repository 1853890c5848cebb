// A Standard Schema decides, in each process that has it, however an outcome is read.
import { createRequire } from "node:module";
import { connectHost } from "@turnwire/runtime";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/turnwire.js";
import { answer, logOf, lone, scratch, sdkWorker, testHost } from "./support.js";

const { z } = createRequire(`${ROOT}packages/runtime/package.json`)("zod");
/** Returns its prompt as a value. */
const parsing = { handler: (turn) => JSON.parse(turn.prompt) };
const invalid = (message) => ({
  status: "failed",
  error: { code: "invalid_value", message: expect.stringMatching(message) },
});

async function hostAndClient(agents) {
  const stateDir = scratch();
  const host = await testHost({ stateDir, agents });
  const client = await connectHost({ stateDir });
  onTestFinished(() => client.close());
  return { host, client };
}

/** Each value that is valid here is one that the JSON Schema which zod gives would refuse. */
const LOOSER_THAN_JSON_SCHEMA = [
  [z.string().regex(/^abc$/i), "ABC", "abd"],
  [z.string().regex(/^b$/m).regex(/a.b/s).describe("Two lines").optional(), "a\nb", "b"],
  [z.string().regex(/^a-b$/), "a-b", "ab"],
  [z.string().regex(/^.{2}$/), "😀", "a"],
  [z.string().regex(/^abc$/i).meta({ id: "Code" }).nullable(), "ABC", "abd"],
  [z.url(), "http://localhost:3000/é", "nowhere"],
  [z.email({ pattern: z.regexes.unicodeEmail }), "é@example.com", "é"],
  [z.ipv6(), "::ffff:1.2.3.4", "1.2.3.4"],
  [z.string().trim().max(2), " ab ", "abc"],
  [z.string().toLowerCase().startsWith("a").endsWith("b"), "AB", "BA"],
  [z.array(z.coerce.number().describe("A count")), ["1"], ["x"]],
  [z.array(z.preprocess((text) => String(text).split(","), z.array(z.string()).min(2))), ["a,b"], ["a"]],
  [z.tuple([z.string(), z.number().catch(0)]), ["a"], []],
  [z.templateLiteral([z.string().min(2)]), "😀", "a"],
  [z.object({ n: z.number().catch(0), m: z.number().catch(0) }), { n: "x" }, 1],
  [z.record(z.string().regex(/^a$/i), z.number()), { A: 1 }, { b: 1 }],
  [z.looseRecord(z.string().regex(/^a-/), z.number()), { "a-": 1 }, { "a-": "x" }],
  [z.xor([z.string().refine((text) => text === "a"), z.string().refine((text) => text === "b")]), "a", "c"],
];

test.each(["host", "client"])("what a zod schema accepts is accepted, and nothing else, from the %s", async (side) => {
  const agent = await (await hostAndClient({ it: parsing }))[side].spawn("it");
  for (const [outputSchema, valid, wrong] of LOOSER_THAN_JSON_SCHEMA) {
    const outcome = await answer(agent, JSON.stringify(valid), { outputSchema });
    expect(outcome, JSON.stringify(valid)).toMatchObject({ status: "succeeded", value: outputSchema.parse(valid) });
    expect(await answer(agent, JSON.stringify(wrong), { outputSchema })).toMatchObject(invalid(/doesn't fit/));
  }
});

test("the worker's JSON Schema keeps the checks that are exact, and describes the others", async () => {
  const agent = await lone({ handler: (turn) => ({ a: "1", b: "B", schema: turn.outputSchema.properties }) });
  const fields = { a: z.string().regex(/^\d+$/).min(1), b: z.string().regex(/b/i).describe("A letter") };
  const { value } = await answer(agent, "go", { outputSchema: z.looseObject(fields) });
  expect(value.schema).toEqual({
    a: { type: "string", pattern: "^\\d+$", minLength: 1 },
    b: { type: "string", description: "A letter (pattern: /b/i)" },
  });
});

test("no pattern of another library is taken to be exact", async () => {
  const validate = (value) => (/^a$/i.test(value) ? { value } : { issues: [{ message: "No A." }] });
  const input = () => ({ type: "string", pattern: "^a$" });
  const outputSchema = { "~standard": { vendor: "other", validate, jsonSchema: { input } } };
  const agent = await (await hostAndClient({ it: parsing })).client.spawn("it");
  expect((await answer(agent, '"A"', { outputSchema })).value).toBe("A");
  expect(await answer(agent, '"B"', { outputSchema })).toMatchObject(invalid(/No A/));
});

const evenBy = (check) => z.object({ n: z.number().refine(check, "Odd."), tag: z.string().default("none") });
const EVEN = evenBy((n) => n % 2 === 0);
const brief = ({ value, error }) => error?.code ?? value;
const EVEN_THEN_ODD = [{ n: 2, tag: "none" }, "invalid_value"];

/** The outcome of an agent's last turn, as each way to read it gives it. */
async function readings(agent) {
  const settled = await agent.settled();
  const { value: entry } = await agent.turns({ newestFirst: true })[Symbol.asyncIterator]().next();
  const ended = (await logOf(agent)).findLast(({ type }) => type === "turn.ended");
  return [settled, entry.outcome, ended.outcome, await agent.turn(entry.commandId).result].map(brief);
}

test.each([
  ["host", "synchronous", EVEN],
  ["host", "asynchronous", evenBy(async (n) => n % 2 === 0)],
  ["host", "throwing", evenBy((n) => n % 2 === 0 || JSON.parse("{"))],
  ["client", "synchronous", EVEN],
  ["client", "throwing", evenBy((n) => n % 2 === 0 || JSON.parse("{"))],
])("each way to read an outcome agrees in the %s, under a %s refinement", async (side, _, outputSchema) => {
  const sides = await hostAndClient({ it: parsing });
  const agent = await sides[side].spawn("it");
  for (const [at, expected] of EVEN_THEN_ODD.entries()) {
    expect(brief(await answer(agent, `{"n":${at + 2}}`, { outputSchema }))).toEqual(expected);
    expect(await readings(await sides[side].get(agent.id))).toEqual(Array(4).fill(expected));
  }
  if (side === "host") expect((await (await sides.client.get(agent.id)).settled()).status).toBe("failed");
  await answer(agent, '{"n":3}');
  expect(await readings(agent)).toEqual(Array(4).fill({ n: 3 }));
});

test.each(["host", "client"])("a refinement from the %s binds the turn that hears of tasks", async (side) => {
  const handler = async (turn) => {
    if (turn.outcomes.length > 0) return { n: 3 };
    await turn.spawn("it", "1");
    return { n: 2 };
  };
  const agent = await (await hostAndClient({ it: parsing, lead: { handler, delegates: ["it"] } }))[side].spawn("lead");
  await agent.send("go", { outputSchema: EVEN });
  expect(await readings(agent)).toEqual(Array(4).fill("invalid_value"));
});

test("the refinements of a definition that is given to spawn bind its turns", async () => {
  const agent = await (await testHost()).spawn(sdkWorker("() => ({ n: 3 })", { outputSchema: EVEN }));
  expect(await answer(agent, "go")).toMatchObject(invalid(/value\/n: Odd/));
});

/** Spawns a task with an even value and one with an odd one, and reads them in each way. It also runs as source. */
async function readTasks(parent, outputSchema) {
  const tasks = [];
  for (const n of [2, 3]) tasks.push(await parent.spawn("it", JSON.stringify({ n }), { outputSchema }));
  const taskIds = tasks.map(({ id }) => id);
  const tools = typeof parent.tools === "function" ? parent.tools() : parent.tools;
  const tool = tools.find(({ name }) => name === "wait_for_task");
  const ways = [
    (await parent.wait()).outcomes,
    await Promise.all(tasks.map((task) => task.wait())),
    await Promise.all(taskIds.map((id) => parent.task(id).wait())),
    (await tool.run({ task_ids: taskIds, again: true })).outcomes,
  ];
  const listed = (await parent.listTasks()).map(({ status }) => status);
  return { listed, ways: ways.map((outcomes) => outcomes.map(({ value, error }) => error?.code ?? value)) };
}
const TASK_READINGS = [EVEN_THEN_ODD, EVEN_THEN_ODD, EVEN_THEN_ODD, [{ n: 2 }, "invalid_value"]];

test.each([false, true])("a host stores the failure of a handler's task (resumable: %s)", async (resumable) => {
  const lead = { handler: (turn) => readTasks(turn, EVEN), delegates: ["it"], resumable };
  const { host } = await hostAndClient({ it: parsing, lead });
  const { value } = await answer(await host.spawn("lead"), "go");
  expect(value).toEqual({ listed: ["succeeded", "failed"], ways: TASK_READINGS });
});

test("each way to wait for a task agrees in a worker's own process", async () => {
  const zod = JSON.stringify(createRequire(`${ROOT}packages/runtime/package.json`).resolve("zod"));
  const handler = `async (turn) => {
    const { z } = (await import(${zod})).default;
    const even = z.object({ n: z.number().refine((n) => n % 2 === 0), tag: z.string().default("none") });
    if (turn.prompt === "wait") return (${readTasks})(turn, even);
    if (turn.outcomes.length === 0) await turn.spawn("it", '{"n":3}', { outputSchema: even });
    return turn.outcomes.map(({ status }) => status);
  }`;
  const host = await testHost({ agents: { it: parsing, lead: sdkWorker(handler, { delegates: ["it"] }) } });
  const agent = await host.spawn("lead");
  expect((await answer(agent, "wait")).value.ways).toEqual(TASK_READINGS);
  await agent.send("leave");
  expect((await agent.settled()).value).toEqual(["failed"]);
});

test.each(["host", "client"])("each way to wait for a task agrees for a coordinator of the %s", async (side) => {
  const coordinator = await (await hostAndClient({ it: parsing }))[side].coordinator({ id: "c", delegates: ["it"] });
  const { ways, listed } = await readTasks(coordinator, EVEN);
  expect(ways).toEqual(TASK_READINGS);
  if (side === "host") expect(listed).toEqual(["succeeded", "failed"]);
  await coordinator.spawn("it", '{"n":5}', { outputSchema: EVEN });
  const { value: outcome } = await coordinator.outcomes()[Symbol.asyncIterator]().next();
  expect(outcome).toMatchObject(invalid(/Odd/));
});

test("a check that never ends fails its turn, and the agent goes on", async () => {
  const agent = await lone(parsing);
  const backtracking = z.array(z.string().regex(/^(a+)+$/i));
  const outcome = await answer(agent, `["${"a".repeat(60)}!"]`, { outputSchema: backtracking });
  expect(outcome).toMatchObject(invalid(/took more than 2 s/));
  const stuck = await agent.send('{"n":2}', { outputSchema: evenBy(() => new Promise(() => {})) });
  expect((await answer(agent, '{"n":2}', { outputSchema: EVEN })).status).toBe("succeeded");
  expect(await stuck.result).toMatchObject(invalid(/took more than 10 s/));
}, 30_000);

test("a host keeps the schema of an open turn, however many are given after it", async () => {
  let release = (_value) => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const host = await testHost({ transcripts: undefined, agents: { it: parsing, slow: { handler: () => released } } });
  const [agent, slow] = [await host.spawn("it"), await host.spawn("slow")];
  await slow.send("go", { outputSchema: EVEN });
  const outputSchema = z.number();
  for (let sent = 0; sent < 1100; sent++) await answer(agent, "1", { outputSchema });
  release({ n: 3 });
  expect(await slow.settled()).toMatchObject(invalid(/Odd/));
}, 30_000);
