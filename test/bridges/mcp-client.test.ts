// The model worker's MCP client, against servers that lose sessions, break connections and change their tools.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Secrets } from "../../packages/runtime/src/base/secrets.js";
import { openMcpServers } from "../../packages/runtime/src/bridges/model/mcp-servers.js";
import { scratch } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";

async function clientOf(server) {
  const cwd = scratch();
  const servers = await openMcpServers({ test: server }, new Secrets());
  onTestFinished(() => servers.close());
  const tools = () => servers.tools(cwd);
  const names = async () => (await tools()).map(({ name }) => name);
  const call = async (name, options) => (await tools()).find((tool) => tool.name === name).run({}, options);
  return { cwd, names, call, close: servers.close };
}

/** A server of the revision 2025-11-25, with sessions. A test sets `fault` to take over the next call. */
async function httpServer(names = ["lookup"]) {
  const state = {
    names,
    sessions: new Set(),
    opened: 0,
    lists: 0,
    calls: 0,
    unknown: 404,
    down: false,
    fault: undefined,
  };
  const http = createServer(async (request, response) => {
    const session = request.headers["mcp-session-id"];
    if (state.down) return response.destroy();
    if (request.method === "DELETE") state.sessions.delete(session);
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const answer = (result) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method === "initialize") {
      state.sessions.add(`s${++state.opened}`);
      response.setHeader("mcp-session-id", `s${state.opened}`);
      return answer({
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "t", version: "1" },
      });
    }
    if (!state.sessions.has(session)) return response.writeHead(state.unknown).end("No valid session ID");
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/list") {
      state.lists++;
      return answer({ tools: state.names.map((name) => ({ name, inputSchema: { type: "object" } })) });
    }
    state.calls++;
    const { fault } = state;
    state.fault = undefined;
    return fault ? fault(response) : answer({ content: [{ type: "text", text: params.name }] });
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  onTestFinished(() => void http.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${http.address().port}/mcp` });
}

test.each([404, 400])("calls that get %i for their session share a new one, and each runs once", async (unknown) => {
  const server = Object.assign(await httpServer(), { unknown });
  const { call, close } = await clientOf({ url: server.url });
  await call("lookup");
  await call("lookup");
  expect(server.lists).toBe(1);
  server.sessions.clear();
  expect(await Promise.all([call("lookup"), call("lookup"), call("lookup")])).toEqual(Array(3).fill("lookup"));
  await close();
  expect([server.opened, server.calls, server.sessions.size]).toEqual([2, 5, 0]);
});

const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

test.each([
  ["is reset", (response) => response.destroy()],
  ["ends without an answer", (response) => stream(response).end(": ping\n\n")],
  ["breaks in its stream", (response) => stream(response).write("data: {", () => response.destroy())],
  ["can't be resumed", (response) => stream(response).end("id: 1\nretry: 1\ndata:\n\n")],
  ["gets a 502", (response) => response.writeHead(502).end()],
  ["gets a page of HTML", (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>")],
])("a call that %s fails and is not repeated, and the next one works", async (_, fault) => {
  const server = Object.assign(await httpServer(), { fault });
  const { call } = await clientOf({ url: server.url });
  await expect(call("lookup")).rejects.toThrow("may have taken effect");
  expect([await call("lookup"), server.calls, server.opened]).toEqual(["lookup", 2, 1]);
});

test("a server that is away fails only its calls, unless it has never answered", async () => {
  const server = Object.assign(await httpServer(), { down: true });
  const { names, call } = await clientOf({ url: server.url });
  await expect(names()).rejects.toThrow('Can\'t use the MCP server "test"');
  server.down = false;
  await names();
  server.down = true;
  await expect(call("lookup")).rejects.toThrow("No result came");
  server.down = false;
  expect(await call("lookup")).toBe("lookup");
});

test("names that a model API would take for one stay distinct, and a tool keeps its name", async () => {
  const long = "x".repeat(64);
  const server = await httpServer(["a.b", "a_b", `${long}1`, `${long}2`, "c.d"]);
  const { names, call } = await clientOf({ url: server.url });
  const first = await names();
  expect([first[1], first[4]]).toEqual(["a_b", "c_d"]);
  server.names.push("c_d");
  server.sessions.clear();
  await call("c_d");
  const second = await names();
  expect(second.slice(0, -1)).toEqual(first);
  for (const name of second) expect(name).toMatch(/^[\w-]{1,64}$/);
  expect(await Promise.all(second.map((name) => call(name)))).toEqual(server.names);
});

test("a server of the revision 2026-07-28 reports progress, adds a tool, and is restarted after its death", async () => {
  const { cwd, names, call } = await clientOf({
    command: process.execPath,
    args: [`${ROOT}test/bridges/mcp-modern-server.mjs`],
  });
  const starts = () => readFileSync(join(cwd, "starts"), "utf8").length;
  await names();
  const before = starts();
  const progress = vi.fn();
  expect(await call("grow", { progress })).toBe("Done.");
  expect(progress.mock.calls).toEqual([["1 of 2"]]);
  await vi.waitUntil(async () => (await names()).includes("grown"), { timeout: 60_000 });
  expect(await call("grown")).toBe("It is here.");
  expect(starts()).toBe(before);
  await expect(call("die")).rejects.toThrow("Connection closed");
  expect(await names()).toEqual(["grow", "die"]);
});

test("a server that exits when it is asked for its revisions is started again without that question", async () => {
  const source = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    if (method === "server/discover") process.exit(1);
    const hello = { protocolVersion: "2024-11-05", capabilities: { tools: {} }, serverInfo: { name: "t", version: "1" } };
    const result = method === "initialize" ? hello : { tools: [{ name: "old", inputSchema: { type: "object" } }] };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });`;
  expect(await (await clientOf({ command: process.execPath, args: ["-e", source] })).names()).toEqual(["old"]);
});
