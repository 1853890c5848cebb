// An ACP client for the kit's tests, with no library. It sends one prompt and exits.
// Usage: client.mjs AGENT PROMPT [SWITCH...]. Each switch gives it one fault, or one legal oddity.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { services } from "./services.mjs";

const [program, prompt, ...switches] = process.argv.slice(2);
const has = (name) => switches.includes(name);

const agent = spawn(program, { stdio: ["pipe", "pipe", has("leaves-stderr-unread") ? "pipe" : "ignore"] });
agent.stdin.on("error", () => {});
const calls = new Map();
const permissions = new Set();
const methods = has("no-services") ? {} : services(has);
let nextId = 0;
let sessionId;
let canceled = false;

function send(message) {
  const envelope = has("no-jsonrpc") && message.method === "session/new" ? {} : { jsonrpc: "2.0" };
  agent.stdin.write(`${JSON.stringify({ ...envelope, ...message })}\n`);
}

function call(method, params) {
  const id = nextId++;
  send({ id, method, params });
  return new Promise((resolve, reject) => calls.set(id, { resolve, reject }));
}

function answerPermission({ id, params: { options } }) {
  const { optionId } = options.find(({ kind }) => kind === "allow_once");
  if (has("no-permissions")) send({ id, error: { code: -32601, message: "Method not found" } });
  else if (canceled && !has("allows-after-cancel")) send({ id, result: { outcome: { outcome: "cancelled" } } });
  else if (has("waits-for-user") && !canceled) permissions.add(id);
  else send({ id, result: { outcome: { outcome: "selected", optionId: has("guesses-option") ? "allow" : optionId } } });
}

async function answer(request) {
  const { id, method, params } = request;
  if (method === "session/request_permission") return answerPermission(request);
  if (has("ignores-id-0") && !id) return;
  if (!(method in methods)) {
    const error = { code: has("wrong-code") ? -32603 : -32601, message: "Method not found" };
    if (has("dies-of-unknown-request")) process.exit(1);
    if (!has("ignores-unknown-requests")) send({ id, error });
    if (has("answers-twice")) send({ id, error });
    return;
  }
  try {
    send({ id, result: await methods[method](params) });
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } });
  }
}

function notice({ method, params: { update } }) {
  if (method !== "session/update" && has("dies-of-unknown-notification")) process.exit(1);
  if (method !== "session/update" && has("answers-notifications")) send({ id: null, result: {} });
  if (update?.sessionUpdate === "future_update" && has("dies-of-unknown-update")) process.exit(1);
  if (update !== undefined && has("leaves-after-a-pause")) setTimeout(() => process.exit(0), 100);
}

function receive(line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    return;
  }
  if (message.method !== undefined) void ("id" in message ? answer(message) : notice(message));
  else if (message.error === undefined) calls.get(message.id)?.resolve(message.result);
  else if (!has("ignores-errors")) calls.get(message.id)?.reject(new Error(message.error.message));
}

let rest = "";
if (!has("decodes-each-read")) agent.stdout.setEncoding("utf8");
agent.stdout.on("data", (text) => {
  const lines = (rest + text).split(has("breaks-at-u2028") ? /[\n\u2028]/ : "\n");
  rest = lines.pop();
  if (has("drops-partial-lines") && rest.length < 200 && lines.length === 0) rest = "";
  if (has("small-buffer") && rest.length > 200_000) process.exit(1);
  for (const line of has("one-line-per-read") && lines.length > 10 ? lines.slice(0, 1) : lines) receive(line);
});

function failOpenCalls() {
  if (!has("ignores-crash")) for (const { reject } of calls.values()) reject(new Error("The agent has exited."));
}
if (has("waits-for-pipe")) agent.stdout.on("end", failOpenCalls);
else agent.on("exit", failOpenCalls);

if (!has("dies-of-sigint")) {
  process.on("SIGINT", () => {
    canceled = true;
    send({ method: "session/cancel", params: { sessionId } });
    const outcome = has("rejects-on-cancel") ? { outcome: "selected", optionId: "option-3" } : { outcome: "cancelled" };
    for (const id of has("forgets-permissions") ? [] : permissions) send({ id, result: { outcome } });
  });
}

async function converse() {
  if (has("banner")) agent.stdin.write("Hello\n");
  const initialized = call("initialize", {
    protocolVersion: has("version-as-text") ? "1" : 1,
    clientCapabilities: has("no-services") ? {} : { fs: { readTextFile: true, writeTextFile: true }, terminal: true },
    clientInfo: has("nameless") ? undefined : { name: "test", version: "1" },
  });
  const place = { cwd: has("relative-cwd") ? "." : process.cwd(), mcpServers: has("no-servers") ? undefined : [] };
  if (has("with-key")) place.mcpServers = [{ name: "a", command: "/a", args: [], env: [{ name: "A", value: "hush" }] }];
  const early = has("does-not-wait") ? call("session/new", place) : undefined;
  early?.catch(() => {});
  const { protocolVersion } = await initialized;
  if (protocolVersion !== 1 && !has("any-version")) throw new Error("The agent speaks another version.");
  if (has("own-method")) await call("session/hello", {}).catch(() => {});
  if (has("always-loads")) await call("session/load", { ...place, sessionId: "earlier" }).catch(() => {});
  ({ sessionId } = await (early ?? call("session/new", place)));
  const blocks = [{ type: "text", text: prompt }];
  if (has("sends-image")) blocks.push({ type: "image", mimeType: "image/png", data: "" });
  if (!has("no-prompt"))
    await call("session/prompt", { sessionId: has("own-session") ? "1" : sessionId, prompt: blocks });
}

async function stopAgent() {
  const exited = agent.exitCode === null && agent.signalCode === null ? once(agent, "exit") : undefined;
  agent.stdin.end();
  if (has("only-closes-input")) return;
  for (const signal of has("never-kills") ? ["SIGTERM"] : ["SIGTERM", "SIGKILL"]) {
    await Promise.race([exited, sleep(200)]);
    agent.kill(signal);
  }
  await exited;
}

// A client with a user interface doesn't exit merely because it has nothing to do.
setInterval(() => {}, 1000);
await converse().catch((error) => console.error(error.message));
if (!has("never-exits")) {
  await stopAgent();
  process.exit(0);
}
