// A conversation that the server refuses, or that has grown past its limit.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelHandler } from "@turnwire/runtime/model";
import { describe, expect, test } from "vitest";
import { answer, logOf, lone, scratch } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { cannedModel, deltas, isForSummary, linesOf, refuses, says } from "./canned-model.js";

const sent = (body) => JSON.stringify(body.messages);
/** A summary that keeps each word such as FACT1. */
const summarises = (exchange) =>
  says(
    `Summary: ${sent(exchange.body)
      .match(/FACT\d+/g)
      ?.join(" ")}`,
  )(exchange);
/** Refuses the requests that `objects` to, and answers the others with `otherwise`. */
const picky =
  (objects, otherwise = says("ok"), status = 400) =>
  (exchange) =>
    (objects(exchange.body) ? refuses(status, "Nein") : isForSummary(exchange.body) ? summarises : otherwise)(exchange);

async function setUp(options = {}) {
  const model = await cannedModel();
  const ran = [];
  const read = { name: "read", description: "", inputSchema: {}, run: ({ n = 1 }) => "x".repeat(ran.push(n) && n) };
  const stateDir = join(scratch(), "state");
  const handler = await modelHandler({ model: "m", baseUrl: model.url, tools: [read], ...options });
  const agent = await lone({ handler }, { stateDir });
  const file = () =>
    join(
      stateDir,
      readdirSync(stateDir, { recursive: true }).find((name) => name.endsWith("conversation.jsonl")),
    );
  return {
    model,
    ran,
    file,
    agent,
    /** Runs a turn that must succeed, and gives the requests that it made. */
    async turn(prompt, ...answers) {
      const before = model.requests.length;
      model.answers.push(...answers);
      expect(await answer(agent, prompt)).toMatchObject({ status: "succeeded" });
      return model.requests.slice(before);
    },
    progress: async () => (await logOf(agent)).flatMap(({ message }) => message?.payload.activity ?? []).join("\n"),
  };
}

describe("a refused conversation", () => {
  test("loses only its earlier reasoning if that is enough, and the log says so", async () => {
    const { model, turn, file, progress } = await setUp();
    await turn("one", deltas("stop", { reasoning: "HMM" }, { content: "fine" }));
    model.usual = picky((body) => sent(body).includes("HMM"));
    const requests = await turn("two");
    expect(requests).toHaveLength(2);
    expect(linesOf(requests[1])).toEqual(["user: one", "assistant: fine", "user: two"]);
    expect(await turn("three")).toHaveLength(1);
    expect(await progress()).toMatch(/repaired and sent without the reasoning of earlier turns.*HTTP 400: Nein/);
    expect(readFileSync(file(), "utf8")).toContain("HMM");
  });

  test("has its newest oversized result cut, and no tool runs again", async () => {
    const { model, turn, ran, file } = await setUp();
    model.usual = picky((body) => sent(body).length > 20_000);
    await turn("FACT1", says("", ["read", { n: 5000 }]));
    const requests = await turn("two", says("", ["read", { n: 30_000 }]));
    const results = linesOf(requests.at(-1)).filter((line) => line.startsWith("tool: "));
    expect(results).toEqual([`tool: ${"x".repeat(5000)}`, expect.stringMatching(/^tool: x{7000,}\n\[\d+ more char/)]);
    expect([requests.length, ran]).toEqual([3, [5000, 30_000]]);
    expect(readFileSync(file(), "utf8")).toContain("x".repeat(30_000));
  });

  test.each([400, 413, 422, 500])("is summarised, in pieces that fit, after HTTP %i", async (status) => {
    const { model, turn, progress } = await setUp({ retries: 0 });
    for (let n = 0; n < 6; n++) await turn(`FACT${n} ${"word ".repeat(400)}`);
    model.usual = picky((body) => sent(body).length > 4000, says("ok"), status);
    await turn("What do you know?");
    const [next, ...more] = await turn("And now?");
    expect([
      sent(next)
        .match(/FACT\d/g)
        .join(),
      more,
    ]).toEqual(["FACT0,FACT1,FACT2,FACT3,FACT4,FACT5", []]);
    expect(await progress()).toMatch(/compacted, with its older turns summarised/);
  });

  test("goes on when one turn's own calls no longer fit, with its prompt word for word", async () => {
    const { model, turn, ran } = await setUp();
    const work = (exchange) => (ran.length < 6 ? says("", ["read", { n: 1500 }]) : says("done"))(exchange);
    model.usual = picky((body) => sent(body).length > 7000, work);
    const requests = await turn("Read six files.");
    expect(ran).toHaveLength(6);
    expect(linesOf(requests.at(-1))[0]).toMatch(/Summary: .*Read six files\.$/s);
    expect(await turn("Thanks.")).toHaveLength(1);
  });

  test("loses only the part that the server will not even summarise", async () => {
    const { model, turn, progress } = await setUp();
    for (const word of ["FACT1", "TABOO", "FACT2"]) await turn(`${word} ${"word ".repeat(400)}`);
    model.usual = picky((body) => sent(body).includes("TABOO"));
    expect(sent((await turn("Go on.")).at(-1))).toMatch(/FACT1.*left out.*FACT2/);
    expect(await progress()).toMatch(/refused to summarise a part/);
  });

  test("goes on without its earlier turns if the server takes them in no form", async () => {
    const { model, turn, progress } = await setUp();
    await turn("TABOO ".repeat(5000));
    model.usual = picky((body) => sent(body).includes("TABOO"));
    expect((await turn("Go on.")).length).toBeLessThan(12);
    expect(await progress()).toMatch(/without its earlier messages/);
  });

  test.each([
    ["is refused", picky((body) => sent(body).includes("TABOO"))],
    [
      "is stopped by a filter",
      (exchange) => (sent(exchange.body).includes("TABOO") ? deltas("content_filter") : says("ok"))(exchange),
    ],
  ])("stays whole when it is the prompt that %s, which stays on the disk", async (_, server) => {
    const { model, turn, agent, file } = await setUp();
    await turn("one");
    model.usual = server;
    for (const prompt of ["TABOO", "TABOO again"])
      expect(await answer(agent, prompt)).toMatchObject({ status: "failed" });
    expect((await turn("two")).map(linesOf)).toEqual([["user: one", "assistant: ok", "user: two"]]);
    expect(readFileSync(file(), "utf8")).toContain("TABOO");
  });

  test.each([
    [401, "No."],
    [403, "Forbidden"],
    [404, "No."],
    [400, "API key not valid. Please pass a valid API key."],
    [400, "gpt-x is not a valid model ID"],
    [400, "The model `gpt-x` does not exist"],
    [500, "model 'x' not found"],
    [429, "insufficient_quota"],
  ])("is neither repaired nor retried after HTTP %i: %s", async (status, message) => {
    const { model, turn, agent } = await setUp();
    await turn("one", deltas("stop", { reasoning: "hm" }, { content: "ok" }));
    model.answers.push(refuses(status, message));
    expect((await answer(agent, "two")).error.message).toContain(message);
    expect(model.requests).toHaveLength(2);
  });
});

test("past maxHistory the older turns are summarised, an event says so, and the file only grows", async () => {
  const { model, turn, file, progress } = await setUp({ maxHistory: 5000 });
  model.usual = picky(() => false);
  let stored = "";
  for (let n = 0; n < 12; n++) {
    const last = sent((await turn(`FACT${n} ${"word ".repeat(200)}`)).at(-1));
    expect(last.match(/FACT\d+/g)).toHaveLength(n + 1);
    expect(last.length).toBeLessThan(7000);
    expect(readFileSync(file(), "utf8").slice(0, stored.length)).toBe(stored);
    stored = readFileSync(file(), "utf8");
  }
  expect(await progress()).toMatch(/more than 5000 characters, so it is compacted/);

  // A turn reads only as far back as it sends.
  writeFileSync(file(), stored.replace('"opens"', "damage"));
  await turn("And now?");
});

test("a maxHistory of 0 sends no earlier turn, and asks for no summary", async () => {
  const { turn } = await setUp({ maxHistory: 0 });
  await turn("one");
  expect((await turn("two")).map(linesOf)).toEqual([["user: two"]]);
});

test.each([
  ["as it was written", (text) => text],
  ["with a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["without its last line break", (text) => text.trimEnd()],
])("a conversation of the first release opens whole, %s", async (_, saved) => {
  const { turn, file } = await setUp();
  await turn("This makes the file.");
  cpSync(`${ROOT}test/upgrade/v1/model-conversation.jsonl`, file());
  const text = saved(readFileSync(file(), "utf8"));
  writeFileSync(file(), text);
  await turn("Who am I?");
  const [request] = await turn("Thanks");
  expect(linesOf(request)).toEqual([
    "user: I am Adä",
    "assistant: Hi",
    "user: look",
    "assistant: ",
    "tool: seen",
    expect.stringMatching(/^tool: There is no tool "files.list all"/),
    "assistant: Done",
    "user: break",
    expect.stringMatching(/^assistant: so far\n\n\[This turn ended/),
    "user: Who am I?",
    "assistant: ok",
    "user: Thanks",
  ]);
  expect(request.messages[1].reasoning_content).toBe("hm");
  expect(request.messages[3].tool_calls.map((call) => call.function.name)).toEqual(["look", "files_list_all"]);
  expect(readFileSync(file(), "utf8").startsWith(text)).toBe(true);
});

test("a tool never gets the first release's unnamed mask, which is ordinary text in other conversations", async () => {
  const { turn, file, ran } = await setUp({ maxHistory: 300 });
  const write = () => says("", ["read", { text: "KEY=[secret]" }]);
  await turn("Write [secret] to the file.", write());
  expect(ran).toHaveLength(1);
  const old = readFileSync(`${ROOT}test/upgrade/v1/model-conversation.jsonl`, "utf8");
  writeFileSync(file(), old.replace('"seen"', '"KEY=[secret]"'));
  // These turns have the old ones summarised, and a summary may quote the mask.
  for (const prompt of ["one", "two"]) await turn(prompt.repeat(100));
  const requests = await turn("Write it back.", says("A summary."), write());
  expect(linesOf(requests.at(-1)).at(-1)).toMatch(/^tool: The call was not run. \[secret\] stands for/);
  expect(ran).toHaveLength(1);
});

test("entries that are not sent any more move to the archive once they pass 8 MiB, and none is lost", async () => {
  const { model, turn, file } = await setUp({ maxHistory: 0 });
  await turn("one");
  const line = `${JSON.stringify({ message: { role: "user", content: [{ type: "text", text: "x".repeat(2 ** 20) }] } })}\n`;
  appendFileSync(file(), line.repeat(8));
  await turn("two");
  const before = readFileSync(file(), "utf8");
  await turn("three");
  const folder = join(file(), "../turnwire-archive");
  const archived = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const current = readFileSync(file(), "utf8");
  expect(current.length).toBeLessThan(2000);
  expect((archived.join("") + current.slice(current.indexOf("\n") + 1)).startsWith(before)).toBe(true);
  await turn("four");
  expect(linesOf(model.requests.at(-1))).toEqual(["user: four"]);
});
