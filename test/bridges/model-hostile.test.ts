// A model server and an MCP server misbehave at random for a while, and then behave.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { modelHandler } from "@turnwire/runtime/model";
import { expect, onTestFinished, test } from "vitest";
import { answer, scratch, testHost } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { cannedModel, deltas, isForSummary, refuses, says, streams } from "./canned-model.js";

const fc = createRequire(`${ROOT}packages/runtime/package.json`)("fast-check");
const SEED = Number(process.env.SEED ?? 16);
const RUNS = Number(process.env.RUNS ?? 12);
/** Only an answer that doesn't finish has this word. */
const BROKEN = "BROKEN";

let serial = 0;
const call = (name, id = `id${++serial}`, args = JSON.stringify({ nonce: ++serial })) => ({
  tool_calls: [{ index: serial, id, type: "function", function: { name, arguments: args } }],
});

/** What the model server may do with one request. */
const MODEL_ACTS = {
  answers: () => deltas("stop", { reasoning: "hm" }, { content: "fine" }),
  callsTool: () => deltas("tool_calls", { reasoning: "hm" }, call("work")),
  callsTwice: () => deltas("tool_calls", call("work"), call("work")),
  reusesId: () => deltas("tool_calls", call("work", "same")),
  usesOddId: () => deltas("tool_calls", call("work", `odd id ${++serial}`)),
  usesOddName: () => deltas("tool_calls", call("files.list all")),
  writesBadArguments: () => deltas("tool_calls", { content: BROKEN }, call("work", undefined, '{"a":')),
  saysNothing: () => deltas("stop", { content: " " }),
  saysHalfACharacter: () => deltas("stop", { content: "half \ud83d" }),
  saysTooMuch: () => deltas("stop", { content: "word ".repeat(6000) }),
  saysWhatItRefuses: () => deltas("stop", { content: "TABOO" }),
  runsOutOfTokens: () => deltas("length", { content: BROKEN }, call("work")),
  isFiltered: () => deltas("content_filter", { content: BROKEN }),
  givesUp: () => deltas("insufficient_system_resource", { content: BROKEN }),
  endsEarly: () => streams({ choices: [{ delta: { content: BROKEN } }] }),
  failsInStream: () =>
    streams({ choices: [{ delta: { content: BROKEN } }] }, { error: { code: 400, message: "Oops" } }),
  isBusyAfterText: () =>
    streams({ choices: [{ delta: { content: "So " } }] }, { error: { code: 503, message: "Busy" } }),
  isBusyInStream: () => streams({ error: { code: 429, message: "Busy" } }),
  hangsUp:
    () =>
    ({ open, response }) =>
      open(BROKEN).then(() => response.destroy()),
  limitsRate: () => refuses(429, "Busy"),
  fails: () => refuses(500, "Oops"),
  refusesOnce: () => refuses(400, "Nein"),
  losesKey: () => refuses(401, "Who?"),
};
const MCP_ACTS = ["works", "overflows", "errs", "forgetsSession", "hangsUp", "fails", "sendsHalfACharacter"];

/** Whether a strict server would refuse the request. */
function isInvalid({ messages }, { limit, takesReasoning }) {
  const text = JSON.stringify(messages);
  if (text.length > limit || /TABOO|\\ud83d/.test(text)) return true;
  if (!takesReasoning && text.includes("reasoning_content")) return true;
  const ids = new Set();
  let open = [];
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of messages) {
    if (role === "tool" ? open.shift() !== id : open.length > 0) return true;
    if (calls.length === 0 && !content?.trim()) return true;
    for (const each of calls) {
      if (ids.has(each.id) || ![each.id, each.function.name].every((name) => /^[\w-]{1,64}$/.test(name))) return true;
      ids.add(each.id);
    }
    if (role !== "tool") open = calls.map((each) => each.id);
  }
  return open.length > 0;
}

/** An MCP server over HTTP with the one tool `work`. It takes the next of `acts` for each call. */
async function hostileMcpServer() {
  const mcp = { acts: [], nonces: [] };
  let session = 0;
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const reply = (fields) =>
      response
        .writeHead(200, { "content-type": "application/json", "mcp-session-id": `${session}` })
        .end(JSON.stringify({ jsonrpc: "2.0", id, ...fields }));
    if (id === undefined) return response.writeHead(202).end();
    if (method === "initialize") {
      const serverInfo = { name: "hostile", version: "1" };
      return reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
    }
    if (!method.startsWith("tools/")) return reply({ error: { code: -32601, message: "No such method" } });
    const act = method === "tools/call" ? mcp.acts.shift() : undefined;
    if (act === "forgetsSession") session++;
    if (request.headers["mcp-session-id"] !== `${session}`) return response.writeHead(404).end();
    if (method === "tools/list")
      return reply({ result: { tools: [{ name: "work", inputSchema: { type: "object" } }] } });
    mcp.nonces.push(params.arguments.nonce);
    if (act === "hangsUp") return response.destroy();
    if (act === "fails") return response.writeHead(500).end("Oops");
    const text = { overflows: "x".repeat(60_000), sendsHalfACharacter: "half \ud83d" }[act] ?? "worked";
    reply({ result: { content: [{ type: "text", text }], isError: act === "errs" } });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(mcp, { url: `http://127.0.0.1:${server.address().port}/mcp` });
}

const scenarios = fc.record({
  acts: fc.array(fc.oneof(fc.constantFrom(...Object.keys(MODEL_ACTS)), fc.constant("callsTool")), {
    minLength: 8,
    maxLength: 24,
  }),
  mcpActs: fc.array(fc.constantFrom(...MCP_ACTS), { minLength: 4, maxLength: 10 }),
  limit: fc.constantFrom(4000, 20_000, 1e6),
  takesReasoning: fc.boolean(),
  maxHistory: fc.constantFrom(3000, 400_000),
});

test(
  "then the next turn succeeds, no stored turn is lost, and nothing interrupted has succeeded",
  async () => {
    const [model, mcp] = [await cannedModel(), await hostileMcpServer()];
    const stateDir = join(scratch(), "state");
    let handler: Awaited<ReturnType<typeof modelHandler>>;
    let agentDir = "";
    const current = (turn) => {
      agentDir = turn.stateDir;
      return handler(turn);
    };
    const host = await testHost({ stateDir, agents: { it: { handler: current } } });

    const holds = async ({ acts, mcpActs, maxHistory, ...strictness }) => {
      const waiting = [...acts];
      [mcp.acts, mcp.nonces] = [[...mcpActs], []];
      const behaves = ({ body }) => {
        if (isForSummary(body)) return says("A summary.");
        const last = body.messages.at(-1);
        return last.role === "user" && last.content === "Last." ? deltas("tool_calls", call("work")) : says("done");
      };
      model.usual = (exchange) => {
        if (isInvalid(exchange.body, strictness)) return refuses(400, "Das geht nicht.")(exchange);
        return (MODEL_ACTS[waiting.shift()] ?? behaves)(exchange)(exchange);
      };
      const mcpServers = { hostile: { url: mcp.url } };
      handler = await modelHandler({ model: "m", baseUrl: model.url, mcpServers, maxHistory, retries: 1 });
      const agent = await host.spawn("it");
      try {
        const prompts = [];
        let stored = "";
        const turn = async (prompt) => {
          prompts.push(prompt);
          const outcome = await answer(agent, prompt);
          const before = stored;
          stored = readFileSync(join(agentDir, "turnwire-conversation.jsonl"), "utf8");
          expect(stored.startsWith(before)).toBe(true);
          if (outcome.output.includes(BROKEN)) expect(outcome.status).toBe("failed");
          return outcome;
        };
        while (waiting.length > 0) {
          const before = waiting.length;
          await turn(`Turn ${prompts.length}. ${"word ".repeat(100)}`);
          // Every turn gets through to the model, whatever the earlier ones left behind.
          expect(waiting.length).toBeLessThan(before);
        }

        mcp.acts = [];
        const calls = mcp.nonces.length;
        expect(await turn("Last.")).toMatchObject({ status: "succeeded", output: "done" });
        expect(mcp.nonces).toHaveLength(calls + 1);
        expect(new Set(mcp.nonces).size).toBe(mcp.nonces.length);
        const entries = stored
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
        expect(entries.filter(({ opens }) => opens).map(({ message }) => message.content[0].text)).toEqual(prompts);
      } finally {
        await agent.stop();
        await handler.close();
      }
    };
    await fc.assert(fc.asyncProperty(scenarios, holds), { seed: SEED, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 15_000,
);
