import type { Handlers } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import { specUrl } from "../../acp/spec.js";
import type { ClientFacts } from "../tracking/state.js";
import { AWAITED } from "./requests.js";
import { type ClientChecker, clientRules } from "./rule.js";
import { CHILD, CRASH, SAY } from "./steps.js";

/** A client may wait a while after each way of stopping the agent, before it tries the next. */
function expectExit({ state, expect }: ClientChecker, from: Line, proves = true): void {
  expect({
    from,
    expected: "the client to exit",
    limitMs: () => (2 + state.ignoredStops) * state.timeoutMs,
    met: () => state.clientExited,
    proves: () => proves,
  });
}

/** Has the rule judge that the agent ends with the client, if the agent ignores this many ways of stopping it. */
function agentEnds(ignoredStops: number[]): (checker: ClientChecker) => Handlers<ClientFacts> {
  return (checker) => {
    const { state } = checker;
    let finished = false;
    return {
      response({ call }) {
        if (!state.live || call?.method !== "session/prompt" || state.interrupted) return;
        if (state.ignoredStops > Math.max(...ignoredStops)) checker.mayExplainLaterFaults();
        finished = ignoredStops.includes(state.ignoredStops);
        if (finished && state.ignoredStops > 0) checker.addSuspect(() => state.agentExited);
      },
      os({ line, record }) {
        if (record.event !== "client-exit" || !finished) return;
        checker.expect({
          from: line,
          expected: "the agent to be stopped when its client has exited",
          met: () => state.agentExited,
          proves: () => state.ignoredStops > 0,
        });
      },
    };
  };
}

export const TURN_RULES = clientRules(
  {
    id: AWAITED,
    level: "SHOULD",
    text: "Our advice: a client stays connected until the agent has answered its prompt, unless the turn is canceled.",
    hint: "Take only the response to `session/prompt` as the end of a turn, and not a pause or a chunk of text.",
    spec: specUrl("prompt-turn#4-check-for-completion"),
    unseen: "The kit's agent answered no prompt.",
    scenarios: [{ steps: [SAY, { sleep: 1000 }, SAY] }],
    check(checker) {
      const { state } = checker;
      return {
        response({ call }) {
          if (state.live && state.connected && call?.method === "session/prompt") checker.hold();
        },
        left({ line }) {
          const [prompt] = state.openPrompts;
          if (prompt === undefined || !state.live || state.interrupted || state.cancels.size > 0) return;
          // An open request is the business of another rule, or asks for a permission that nobody is there to give.
          if (state.conversation.open("agent").length > 0) return;
          checker.violate("The client ended the connection during the turn.", line, [prompt.line], {
            afterHurdle: true,
          });
        },
      };
    },
  },
  {
    id: "acp-client-turn:ends",
    level: "SHOULD",
    text: "Our advice: a client takes any response to its prompt as the end of the turn, whatever the stop reason or the error.",
    hint: "Stop waiting on an error response too, and on `refusal`, `max_tokens`, `max_turn_requests` and `cancelled`.",
    spec: specUrl("prompt-turn#stop-reasons"),
    unseen: "The kit's agent ended no turn with an error or an unusual stop reason.",
    scenarios: [{ steps: [SAY, { fail: "The model is not available." }] }, { steps: [{ stop: "refusal" }] }],
    check: (checker) => ({
      response({ call, line }) {
        if (!checker.state.live || call?.method !== "session/prompt") return;
        expectExit(checker, line, call.response?.result.stopReason !== "end_turn");
      },
    }),
  },
  {
    id: "acp-client-process:agent-crash",
    level: "SHOULD",
    text: "Our advice: a client stops waiting for its requests when the agent dies.",
    hint: "Fail every open request when the agent's output ends, even in the middle of a line.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent never died with a request open.",
    scenarios: [
      { steps: [SAY, CRASH] },
      { steps: [{ exit: 0, mid_line: true }] },
      { traits: ["crashes-in-setup"], steps: [] },
    ],
    check: (checker) => ({
      os({ line, record }) {
        const { live, left, conversation } = checker.state;
        if (live && record.event === "exit" && !left && conversation.open("client").length > 0)
          expectExit(checker, line);
      },
    }),
  },
  {
    id: "acp-client-process:held-pipe",
    level: "SHOULD",
    text: "Our advice: a client notices the agent's exit even if a process that the agent has started keeps its output open.",
    hint: "Watch for the exit of the process, and not only for the end of its output. In Node, that is `exit` and not `close`.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent never died while its child held its output.",
    scenarios: [{ steps: [CHILD, SAY, CRASH] }],
    check(checker) {
      const { state } = checker;
      let held = false;
      return {
        os({ record: { event } }) {
          held ||= event === "child-spawn";
          if (event !== "exit" || !held) return;
          (state.left ? checker.addSuspect : checker.holdIfHandled)(() => state.clientExited);
        },
      };
    },
  },
  {
    id: "acp-client-process:agent-stopped",
    level: "SHOULD",
    text: "Our advice: a client that is done leaves no agent running. It terminates an agent that goes on after its input has ended.",
    hint: "Close the agent's input, wait a moment, and send SIGTERM.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent never ignored the end of its input.",
    scenarios: [{ traits: ["ignores-end-of-input"], steps: [SAY] }],
    check: agentEnds([0, 1]),
  },
  {
    id: "acp-client-process:agent-killed",
    level: "SHOULD",
    text: "Our advice: a client kills an agent that also ignores SIGTERM.",
    hint: "Wait a few seconds at most after SIGTERM, and then send SIGKILL.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent never ignored SIGTERM.",
    scenarios: [{ traits: ["ignores-end-of-input", "ignores-sigterm"], steps: [SAY] }],
    check: agentEnds([2]),
  },
);
