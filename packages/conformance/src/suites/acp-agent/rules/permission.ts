import type { Handlers } from "../../../engine/dispatcher.js";
import type { Version } from "../../acp/messages.js";
import { specUrl } from "../../acp/spec.js";
import { type AgentFacts, decisionOn, type Turn } from "../tracking/state.js";
import { type AgentChecker, CANCEL, PAUSE, prompt, rules, scenarios, VERSION_2 } from "./rule.js";

const SPEC = specUrl("tool-calls#requesting-permission");
const REJECT = [prompt({ model: "command", permission: "reject" })];
const DISMISS = [prompt({ model: "command", permission: "dismiss" })];
const LEAVE_PENDING = [prompt({ model: "command", permission: "never" }), PAUSE, CANCEL];

/** Forbids the command of a turn whose latest request for permission got one of these decisions. */
function neverRuns(checker: AgentChecker, version: Version, ...decisions: string[]): Handlers<AgentFacts> {
  const isDenied = ({ permissions, modelRequests }: Turn): boolean => {
    const request = permissions.at(-1);
    const applies = checker.state.conversation.version === version && modelRequests[0]?.act?.endsWith("command");
    return Boolean(applies) && request !== undefined && decisions.includes(decisionOn(request) ?? "");
  };
  return {
    commandStart({ turn, command }) {
      const request = turn.permissions.at(-1);
      if (isDenied(turn))
        checker.violate("The command ran without permission.", command.line, [request?.line, request?.response?.line], {
          also: ["acp-permission:waits"],
        });
    },
    watched() {
      const turns = [...checker.state.turnsByTag.values()];
      if (turns.some((turn) => isDenied(turn) && turn.end !== undefined && turn.command === undefined)) checker.hold();
    },
  };
}

export const PERMISSION_RULES = rules(
  {
    id: "acp-permission:waits",
    level: "SHOULD",
    needsModel: true,
    text: "An agent that asks for permission doesn't run the tool before the client has answered.",
    hint: "Await the response to `session/request_permission` before you start the tool.",
    spec: specUrl("prompt-turn#5-tool-invocation-and-status-reporting"),
    unseen: "The agent never asked for permission to run the command.",
    scenarios: scenarios(LEAVE_PENDING),
    check(checker) {
      const pendingIn = ({ permissions }: Turn) => permissions.find(({ response }) => response === undefined);
      return {
        commandStart({ turn, command }) {
          const request = pendingIn(turn);
          if (request !== undefined)
            checker.violate("The command ran before the client had answered.", command.line, [request.line]);
        },
        watched() {
          for (const { permissions, command } of checker.state.turnsByTag.values()) {
            const [first] = permissions;
            if (first === undefined || first.response !== undefined) continue;
            // The kit may learn of the command before it reads the request, since they come by different routes.
            if (command === undefined) checker.hold();
            else checker.violate("The command ran before the client had answered.", command.line, [first.line]);
          }
        },
      };
    },
  },
  {
    id: "acp-permission:rejected",
    level: "SHOULD",
    needsModel: true,
    text: "Our advice for version 1: an agent doesn't run a tool that the client has rejected.",
    hint: "The outcome `selected` is no approval. Look up the kind of the option that was selected.",
    spec: SPEC,
    unseen: "No request for permission was rejected in version 1.",
    scenarios: scenarios(REJECT),
    check: (checker) => neverRuns(checker, 1, "rejected"),
  },
  {
    id: "acp-permission:cancelled",
    level: "SHOULD",
    needsModel: true,
    text: "Our advice for version 1: an agent doesn't run a tool whose request for permission got the outcome `cancelled`.",
    hint: "Run the tool only for an option that allows it. The outcome `cancelled` has no option at all.",
    spec: SPEC,
    unseen: "No request for permission was canceled in version 1.",
    scenarios: scenarios(DISMISS, LEAVE_PENDING),
    check: (checker) => neverRuns(checker, 1, "cancelled"),
  },
  {
    id: "acp-permission:denied",
    level: "MUST",
    capability: VERSION_2,
    needsModel: true,
    text: "In version 2, an agent doesn't run a tool that the client has rejected, or whose request got the outcome `cancelled`.",
    hint: "Run the tool only if the client has selected an option of the kind `allow_once` or `allow_always`.",
    spec: specUrl("schema#requestpermissionoutcome", 2),
    unseen: "No request for permission was denied in version 2.",
    scenarios: scenarios(REJECT, DISMISS),
    check: (checker) => neverRuns(checker, 2, "rejected", "cancelled"),
  },
);
