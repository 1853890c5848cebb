// What the test agent does for each method, in versions 1 and 2. agent.mjs and sdk-agent.mjs put it on the wire.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { has } from "./switches.mjs";
import { killCommands, message, work } from "./turn.mjs";

const STORE = process.env.AGENT_STORE;
const INFO = { name: "test-agent", version: "1.0.0" };
const sessions = new Map();
const sharedMessages = [];
let loggedIn = !has("needs-login");

export const failure = (code, text) => Object.assign(new Error(text), { code });

export function exit() {
  if (!has("leaves-orphans")) killCommands();
  process.exit();
}

process.on("SIGTERM", () => has("ignores-sigterm") || exit());

function store({ id, cwd, messages }) {
  writeFileSync(join(STORE, `.${id}`), JSON.stringify({ id, cwd, messages }));
  renameSync(join(STORE, `.${id}`), join(STORE, id));
}

function active({ sessionId }) {
  if (sessions.has(sessionId)) return sessions.get(sessionId);
  throw failure(-32002, "No such session");
}

function cancel(session) {
  if (session?.turn) return session.turn.abort();
  if (session && has("keeps-idle-cancel")) session.canceled = true;
}

function initialize(version, { protocolVersion: asked }) {
  if (has("fails-on-new-version") && asked > 2) throw failure(-32602, "Unsupported version");
  if (has("only-v2") && version === 1) throw failure(-32022, "Unsupported version");
  const authMethods = has("needs-login") ? [{ id: "key", name: "Use a key" }] : [];
  if (version === 2) {
    const capabilities = { session: { prompt: { image: {}, embeddedContext: {} }, delete: {} } };
    return { protocolVersion: 2, info: INFO, capabilities };
  }
  const agentCapabilities = {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    sessionCapabilities: { resume: {}, close: {}, list: {}, delete: {} },
  };
  return {
    protocolVersion: has("echoes-version") ? asked : has("version-7") ? 7 : 1,
    agentCapabilities: has("minimal") ? {} : agentCapabilities,
    agentInfo: has("no-info") ? undefined : INFO,
    authMethods,
  };
}

function settings(version) {
  const choices = [{ id: "ask", value: "ask", name: "Ask" }];
  const option = { [version === 1 ? "id" : "configId"]: "mode", name: "Mode", type: "select", currentValue: "ask" };
  return {
    configOptions: [{ ...option, options: choices }],
    ...(version === 1 && { modes: { currentModeId: "ask", availableModes: choices } }),
  };
}

async function prompt(version, params, client) {
  if (has("accepts-any-session") && !sessions.has(params.sessionId)) return { stopReason: "end_turn" };
  const session = active(params);
  const update = (fields) => client.notify("session/update", { sessionId: session.id, update: fields });
  const unsupported = params.prompt.find(({ type }) => has(`rejects-${type}`));
  if (unsupported) throw failure(-32602, "Unsupported content");
  if (session.broken) throw failure(-32603, "The session is busy");
  if (has("registers-late")) await sleep(20);
  if (has("exits-after-turn")) setTimeout(() => process.exit(1), 150);

  const turn = new AbortController();
  session.turn = turn;
  if (session.canceled) turn.abort();
  session.canceled = false;
  const text = params.prompt[0].text;
  session.messages.push({ role: "user", content: text });
  if (has("reads-file"))
    await client.request("fs/read_text_file", { sessionId: session.id, path: "/a" }).catch(() => {});
  if (has("unadvertised-notice")) await update({ sessionUpdate: "notice", severity: "info", title: "Hello" });
  if (has("bad-update")) await update({ sessionUpdate: "tool_call", toolCallId: "untitled", status: "completed" });
  if (has("custom-method")) await client.notify("status/changed", {});
  const finish = async () => {
    try {
      if (has("calls-no-model")) return await update(message("agent", text)).then(() => "end_turn");
      const stopReason = await work({ session, version, client, update, signal: turn.signal, phase: "start" });
      session.broken = stopReason === "cancelled" && has("breaks-after-cancel") && !session.closing;
      return stopReason;
    } finally {
      session.turn = undefined;
      if (!has("stores-on-close")) store(session);
    }
  };
  if (version === 1) {
    session.done = finish();
    return { stopReason: await session.done };
  }
  const messageId = randomUUID();
  const report = (fields) => update({ sessionUpdate: "state_update", ...fields });
  session.done = (async () => {
    if (!has("no-user-message")) await update({ sessionUpdate: "user_message", messageId, content: params.prompt });
    await report({ state: "running" });
    await report({ state: "idle", stopReason: await finish().catch(() => "error") });
  })();
  return { messageId };
}

async function restore(version, { sessionId }, client, replays) {
  if (!sessions.has(sessionId) && !existsSync(join(STORE, sessionId))) throw failure(-32002, "No such session");
  const session = sessions.get(sessionId) ?? JSON.parse(readFileSync(join(STORE, sessionId), "utf8"));
  sessions.set(sessionId, session);
  const update = (fields) => client.notify("session/update", { sessionId, update: fields });
  const replay = async () => {
    for (const { role, content } of replays ? session.messages : []) {
      if (role !== "user" || !has("replays-only-answers"))
        await update(message(role === "user" ? "user" : "agent", content, randomUUID()));
    }
  };
  if (has("replays-late")) setTimeout(replay, 20);
  else await replay();
  if (version === 2 && replays) await update({ sessionUpdate: "replay_complete" });
  if (version === 2) await update({ sessionUpdate: "state_update", state: "idle" });
  return {};
}

/** The handler of each request. It gets the params, and the client with `notify` and `request`. */
export function requests(version) {
  const shared = {
    initialize: (params) => initialize(version, params),
    "session/new"({ cwd }) {
      if (!loggedIn) throw failure(-32000, "Authentication required");
      const id = has("one-session-id") ? "session" : randomUUID();
      sessions.set(id, { id, cwd, messages: has("shares-history") ? sharedMessages : [] });
      return { sessionId: id, ...settings(version) };
    },
    "session/prompt": (params, client) => prompt(version, params, client),
    "session/resume"(params, client) {
      if (has("lacks-resume")) throw failure(-32601, "Method not found");
      return restore(version, params, client, Boolean(params.replayFrom) || has("resume-replays"));
    },
    async "session/close"(params) {
      const session = active(params);
      session.closing = true;
      if (!has("close-keeps-turn")) await Promise.allSettled([session.turn?.abort(), session.done]);
      store(session);
      sessions.delete(session.id);
      return {};
    },
    "session/list"({ cwd }) {
      const ids = has("lists-nothing") ? [] : readdirSync(STORE).filter((name) => !name.startsWith("."));
      const stored = ids.flatMap((id) => {
        try {
          return JSON.parse(readFileSync(join(STORE, id), "utf8"));
        } catch {
          return [];
        }
      });
      const all = [...new Map([...stored, ...sessions.values()].map((each) => [each.id, each])).values()];
      const listed = has("lists-nothing") ? [] : all.filter((each) => each.cwd === cwd);
      return { sessions: listed.map(({ id }) => ({ sessionId: id, cwd })) };
    },
    "session/delete"({ sessionId }) {
      sessions.delete(sessionId);
      if (!has("keeps-deleted")) rmSync(join(STORE, sessionId), { force: true });
      return {};
    },
    "session/set_config_option": () => ({ configOptions: settings(version).configOptions }),
  };
  if (version === 2) return shared;
  return {
    ...shared,
    authenticate({ methodId }) {
      if (methodId !== "key") throw failure(-32602, "No such method");
      loggedIn = true;
      return {};
    },
    "session/load": (params, client) => restore(version, params, client, true),
    "session/set_mode": () => ({}),
  };
}

export function onCancel({ sessionId }) {
  for (const session of has("cancels-all") ? sessions.values() : [sessions.get(sessionId)]) cancel(session);
}
