import { posix, win32 } from "node:path";
import { type Fields, fieldsOf } from "../../../base/json.js";
import type { Call } from "../../acp/conversation.js";
import { specUrl } from "../../acp/spec.js";
import { type ClientChecker, clientRules } from "./rule.js";
import { PLAIN_TURN, SAY } from "./steps.js";

const NO_SESSION = "The client opened no session.";
const SLOW = { traits: ["slow" as const], steps: [SAY] };

/** The capability of version 1 that each optional method needs. */
const METHOD_CAPABILITIES = new Map([
  ["session/load", "loadSession"],
  ["session/resume", "sessionCapabilities.resume"],
  ["session/close", "sessionCapabilities.close"],
  ["session/list", "sessionCapabilities.list"],
  ["session/delete", "sessionCapabilities.delete"],
  ["logout", "auth.logout"],
]);
const CONTENT_CAPABILITIES = new Map<unknown, string>([
  ["image", "promptCapabilities.image"],
  ["audio", "promptCapabilities.audio"],
  ["resource", "promptCapabilities.embeddedContext"],
]);
const SETUP_METHODS = ["session/new", "session/load", "session/resume"];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const SETUP_RULES = clientRules(
  {
    id: "acp-client-setup:initialize-first",
    level: "MUST",
    text: "A client calls no method of sessions until the agent has answered `initialize`.",
    hint: "Wait for the result of `initialize` before you send anything else.",
    spec: specUrl("session-setup"),
    unseen: NO_SESSION,
    scenarios: [SLOW],
    check(checker) {
      let started = false;
      return {
        os({ record }) {
          started ||= record.event === "spawn";
        },
        request({ from, call, line }) {
          const { initialize } = checker.state.conversation;
          // A log that doesn't begin with the agent's start may have missed the handshake.
          if (from !== "client" || !call.method.startsWith("session/") || !(started || initialize)) return;
          if (initialize?.response !== undefined && initialize.response.error === undefined) checker.hold();
          else checker.violate("Expected the result of initialize before this request.", line, [initialize?.line]);
        },
      };
    },
  },
  {
    id: "acp-client-setup:client-info",
    level: "SHOULD",
    text: "A client gives its name and version in `initialize`.",
    hint: "Add `clientInfo` with a `name` and a `version`.",
    spec: specUrl("initialization#implementation-information"),
    unseen: "The client did not call `initialize`.",
    scenarios: [PLAIN_TURN],
    check: (checker) => ({
      request({ from, call: { method, params }, line }) {
        if (from !== "client" || method !== "initialize") return;
        // Version 2 has the field under the name `info`.
        if (params.clientInfo ?? params.info) checker.hold();
        else checker.violate("Expected clientInfo.", line);
      },
    }),
  },
  {
    id: "acp-client-setup:unknown-version",
    level: "SHOULD",
    text: "A client closes the connection if the agent answers with a later version than the client has asked for.",
    hint: "Compare the result's `protocolVersion` with the versions that you support, and tell the user if it is none of them.",
    spec: specUrl("initialization#version-negotiation"),
    unseen: "The agent never chose a later version.",
    scenarios: [{ traits: ["unknown-version"], steps: [SAY] }],
    check(checker) {
      const { state } = checker;
      let refused: Call | undefined;
      let wentOn = false;
      return {
        response({ call, line }) {
          if (call?.from !== "client" || call.method !== "initialize") return;
          if (!(Number(call.response?.result.protocolVersion) > Number(call.params.protocolVersion))) return;
          refused = call;
          checker.mayExplainLaterFaults();
          checker.expect({
            from: line,
            expected: "the client to close the connection",
            limitMs: state.live ? 2 * state.timeoutMs : Number.POSITIVE_INFINITY,
            met: () => state.left,
            waived: () => wentOn,
          });
        },
        request({ from, line }) {
          if (from !== "client" || refused === undefined) return;
          wentOn = true;
          checker.violate("Expected no further request.", line, [refused.line, refused.response?.line]);
        },
      };
    },
  },
  {
    id: "acp-client-setup:absolute-paths",
    level: "MUST",
    text: "A session's `cwd` and each of its `additionalDirectories` is an absolute path.",
    hint: "Resolve each path before you send it.",
    spec: specUrl("session-setup#working-directory"),
    unseen: NO_SESSION,
    scenarios: [PLAIN_TURN],
    check: (checker) => ({
      request({ from, call: { method, params }, line }) {
        if (from !== "client" || !SETUP_METHODS.includes(method)) return;
        const paths = [params.cwd, ...listOf(params.additionalDirectories)].filter((path) => typeof path === "string");
        if (paths.every((path) => posix.isAbsolute(path) || win32.isAbsolute(path))) checker.hold();
        else checker.violate("Expected only absolute paths.", line);
      },
    }),
  },
  {
    id: "acp-client-setup:session-first",
    level: "MUST",
    text: "A client sends prompts only to a session that the agent has created, loaded or resumed on this connection.",
    hint: "Use the `sessionId` from the result of `session/new`. After the agent restarts, load or resume the session first.",
    spec: specUrl("prompt-turn"),
    unseen: "The client sent no prompt.",
    scenarios: [SLOW],
    check(checker) {
      const sessions = new Set<unknown>();
      return {
        response({ from, call }) {
          if (from !== "agent" || call?.response === undefined || call.response.error !== undefined) return;
          // Any method may create a session, as the unstable `session/fork` does.
          sessions.add(call.response.result.sessionId);
          if (SETUP_METHODS.includes(call.method)) sessions.add(call.params.sessionId);
        },
        notification({ from, params }) {
          // An update can announce the session of a subagent.
          if (from === "agent") sessions.add(fieldsOf(params.update).sessionId);
        },
        request({ from, call: { method, params }, line }) {
          if (from !== "client" || method !== "session/prompt" || !checker.state.conversation.initialize) return;
          if (typeof params.sessionId !== "string") return;
          if (sessions.has(params.sessionId)) checker.hold();
          else checker.violate("Expected the id of a session that has been set up.", line);
        },
      };
    },
  },
  {
    id: "acp-client-setup:advertised-only",
    level: "MUST",
    text: "A client uses an optional method, `additionalDirectories`, or an MCP server over HTTP or SSE only if the agent has advertised it.",
    hint: "Look at `agentCapabilities` first. A capability that is left out is not supported.",
    spec: specUrl("initialization#capabilities"),
    unseen: "The client opened no session in version 1.",
    scenarios: [PLAIN_TURN],
    check: (checker) => ({
      request({ call }) {
        const { method, params } = call;
        if (!SETUP_METHODS.includes(method) && !METHOD_CAPABILITIES.has(method)) return;
        const transports = listOf(params.mcpServers).map((server) => fieldsOf(server).type);
        judgeCapabilities(checker, call, [
          METHOD_CAPABILITIES.get(method),
          listOf(params.additionalDirectories).length > 0 ? "sessionCapabilities.additionalDirectories" : undefined,
          ...["http", "sse"].filter((type) => transports.includes(type)).map((type) => `mcpCapabilities.${type}`),
        ]);
      },
    }),
  },
  {
    id: "acp-client-setup:prompt-content",
    level: "MUST",
    text: "A prompt has images, audio or embedded resources only if the agent has advertised them.",
    hint: "Look at `promptCapabilities` first, and send text or a `resource_link` in place of what the agent doesn't take.",
    spec: specUrl("prompt-turn#1-user-message"),
    unseen: "The client sent no prompt in version 1.",
    scenarios: [PLAIN_TURN],
    check: (checker) => ({
      request({ call }) {
        if (call.method !== "session/prompt") return;
        const needed = listOf(call.params.prompt).map((block) => CONTENT_CAPABILITIES.get(fieldsOf(block).type));
        judgeCapabilities(checker, call, needed);
      },
    }),
  },
);

/** `needed` has paths into `agentCapabilities`. Version 2 arranges its capabilities differently, and is not judged. */
function judgeCapabilities(checker: ClientChecker, call: Call, needed: (string | undefined)[]): void {
  const { version, agentOffer, initialize } = checker.state.conversation;
  if (call.from !== "client" || version !== 1 || initialize?.response === undefined) return;
  const missing = needed.find((path) => path !== undefined && !isSet(fieldsOf(agentOffer.agentCapabilities), path));
  if (missing === undefined) checker.hold();
  else checker.violate(`The agent has not advertised ${missing}.`, call.line, [initialize.response.line]);
}

function isSet(capabilities: Fields, path: string): boolean {
  return Boolean(path.split(".").reduce<unknown>((value, key) => fieldsOf(value)[key], capabilities));
}
