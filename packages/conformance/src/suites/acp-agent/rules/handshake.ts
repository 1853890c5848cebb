import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { specUrl } from "../../acp/spec.js";
import { FUTURE_VERSION, PROMPT, rules, scenarios } from "./rule.js";

/** The capability of a version 1 client that each method or kind of update needs. */
const NEEDS: readonly [RegExp, string][] = [
  [/^fs\/read_text_file$/, "fs.readTextFile"],
  [/^fs\/write_text_file$/, "fs.writeTextFile"],
  [/^terminal\//, "terminal"],
  [/^elicitation\//, "elicitation"],
  [/^plan_(update|removed)$/, "plan"],
  [/^notice$/, "session.notices"],
  [/^compaction_/, "session.compaction"],
  [/^(subagent_update|session_message)/, "subagents"],
];

export const HANDSHAKE_RULES = rules(
  {
    id: "acp-init:answered",
    level: "MUST",
    text: "An agent responds to `initialize`.",
    hint: 'Check that the command after "--" starts the agent in its ACP mode, and that it flushes each line.',
    spec: specUrl("initialization"),
    unseen: "The client sent no initialize.",
    scenarios: [],
    check: (checker) => ({
      asked({ call }) {
        if (call.method !== "initialize") return;
        checker.expect({
          from: call.line,
          expected: "a response to initialize",
          limitMs: 2 * checker.state.timeoutMs,
          met: () => call.response !== undefined,
        });
      },
    }),
  },
  {
    id: "acp-init:version",
    level: "MUST",
    text: "An agent that doesn't support the version that the client asks for responds with the latest one that it does support.",
    hint: "Don't send the client's number back, and don't fail. Respond with your own version, and let the client decide.",
    spec: specUrl("initialization#version-negotiation"),
    unseen: "The client asked only for versions that the agent supports.",
    scenarios: [{ version: FUTURE_VERSION, steps: [] }],
    check: (checker) => ({
      answered({ call, line, result, error }) {
        if (call.method !== "initialize") return;
        const [asked, chosen] = [call.params.protocolVersion, result.protocolVersion];
        const violate = (detail: string): void => checker.violate(detail, line, [call.line]);
        if (error !== undefined) {
          // An agent may fail to start for other reasons, which the kit has ruled out before it asks for this version.
          if (asked === FUTURE_VERSION) violate("Expected the agent's latest version, but got an error.");
        } else if (chosen === FUTURE_VERSION) violate(`The agent agreed to version ${chosen}, which doesn't exist.`);
        else if (chosen === 2 && checker.state.conversation.version === 1)
          violate("The agent agreed to version 2, but its response is that of version 1.");
        else if (chosen !== asked) checker.hold();
      },
    }),
  },
  {
    id: "acp-init:info",
    level: "SHOULD",
    text: "An agent gives its name and version in its response to `initialize`.",
    hint: "Add `agentInfo` with `name` and `version`. Version 2 requires it, as `info`.",
    spec: specUrl("initialization#implementation-information"),
    unseen: "The agent never completed the handshake.",
    scenarios: [],
    check: (checker) => ({
      answered({ call, line, result, error }) {
        if (call.method !== "initialize" || error !== undefined) return;
        if (result.agentInfo ?? result.info) checker.hold();
        else if (checker.state.conversation.version === 1) checker.violate("Expected agentInfo.", line, [call.line]);
      },
    }),
  },
  {
    id: "acp-init:client-capabilities",
    level: "MUST",
    text: "An agent uses no method, kind of update or type of config option that needs a capability which the client has not advertised.",
    hint: "Read the client's capabilities in `initialize`, and treat each that is left out as unsupported.",
    spec: specUrl("initialization#capabilities"),
    unseen: "No turn ended.",
    scenarios: scenarios([PROMPT]),
    check(checker) {
      const need = (capability: string | undefined, line: Parameters<typeof checker.violate>[1]): void => {
        const { initialize, clientOffer, version } = checker.state.conversation;
        if (capability === undefined || initialize === undefined) return;
        if (version === 2 && capability !== "elicitation") return;
        const offered = clientOffer.clientCapabilities ?? clientOffer.capabilities;
        if (capability.split(".").reduce((inner, key) => fieldsOf(inner)[key], offered)) return;
        checker.violate(`This needs the client's capability ${capability}.`, line, [initialize.line]);
      };
      const neededBy = (name: unknown): string | undefined =>
        NEEDS.find(([pattern]) => pattern.test(textOf(name) ?? ""))?.[1];
      const neededByOptions = ({ configOptions }: Fields): string | undefined =>
        [configOptions].flat().some((option) => fieldsOf(option).type === "boolean")
          ? "session.configOptions.boolean"
          : undefined;
      return {
        request: ({ from, call, line }) => need(from === "agent" ? neededBy(call.method) : undefined, line),
        update: ({ update, line }) => need(neededBy(update.sessionUpdate) ?? neededByOptions(update), line),
        answered: ({ result, line }) => need(neededByOptions(result), line),
        turnEnd() {
          if (checker.state.conversation.initialize !== undefined) checker.hold();
        },
      };
    },
  },
);
