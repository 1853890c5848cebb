import type { OsRecord } from "@turnwire/protocol/files";
import type { Handlers } from "../../../engine/dispatcher.js";
import { specUrl } from "../../acp/spec.js";
import type { AgentFacts } from "../tracking/state.js";
import { type AgentChecker, HOLD, LONG_COMMAND, PROMPT, rules, scenarios } from "./rule.js";

const SPEC = specUrl("transports#stdio");
const HANG_UP = { do: "hang-up" } as const;
const SIGTERM = { do: "sigterm" } as const;

function expectExit(checker: AgentChecker, after: (record: OsRecord) => boolean): Handlers<AgentFacts> {
  let forced = false;
  return {
    os({ line, record }) {
      // An exit that follows a later signal says nothing about the first request to stop.
      if (record.event === "signal" || record.event === "spawn") forced = record.event === "signal";
      if (checker.state.stop !== line || !after(record)) return;
      forced = false;
      checker.expect({
        from: line,
        expected: "the agent to exit",
        outlastsStop: true,
        waived: () => forced,
        met: () => checker.state.exit !== undefined,
      });
    },
  };
}

export const EXIT_RULES = rules(
  {
    id: "acp-exit:stays-up",
    level: "SHOULD",
    text: "Our advice: an agent doesn't exit until the client has closed its input or sent it a signal.",
    hint: "Look for an unhandled exception in the agent's standard error.",
    spec: SPEC,
    unseen: "The client never told the agent to stop.",
    scenarios: scenarios([PROMPT, HANG_UP]),
    check: (checker) => ({
      os({ line, record }) {
        const { stop, conversation, turnsByTag } = checker.state;
        if (stop === line) checker.hold();
        // Only the kit is sure to record every signal. A request that is left unanswered is a fault of its own.
        if (record.event !== "exit" || stop !== undefined || turnsByTag.size === 0) return;
        const owes = conversation.open("client").length > 0;
        if (!owes) checker.violate("The agent exited by itself.", line, [], { target: "next-turn" });
      },
    }),
  },
  {
    id: "acp-exit:end-of-input",
    level: "SHOULD",
    text: "Our advice: an agent exits when its standard input ends, even in the middle of a turn.",
    hint: "The client is gone then. Cancel all turns, and exit.",
    spec: SPEC,
    unseen: "The client never closed the agent's input.",
    scenarios: scenarios([PROMPT, HANG_UP], [HOLD, { ...LONG_COMMAND, session: 1 }, HANG_UP]),
    check: (checker) => expectExit(checker, ({ event }) => event === "disconnect"),
  },
  {
    id: "acp-exit:sigterm",
    level: "SHOULD",
    text: "Our advice: an agent exits on SIGTERM, even in the middle of a turn.",
    hint: "If you handle the signal to clean up, exit when that is done.",
    spec: SPEC,
    unseen: "The client sent no SIGTERM.",
    scenarios: scenarios([LONG_COMMAND, SIGTERM]),
    check: (checker) => expectExit(checker, ({ signal }) => signal === "SIGTERM"),
  },
  {
    id: "acp-exit:no-orphans",
    level: "SHOULD",
    text: "Our advice: when an agent exits at the end of its input or on SIGTERM, it leaves no process running.",
    hint: "Before you exit, stop the commands and servers that you have started, above all those in their own process group.",
    spec: SPEC,
    unseen: "The agent never exited when it was told to.",
    scenarios: scenarios([HOLD, { ...LONG_COMMAND, session: 1 }, HANG_UP], [LONG_COMMAND, SIGTERM]),
    check: (checker) => ({
      os({ line, record: { event, orphans, orphan_names: names = [] } }) {
        const { stop } = checker.state;
        if (event !== "exit" || orphans === undefined || stop === undefined) return;
        if (orphans === 0) checker.hold();
        else checker.violate(`The agent left running: ${names.join(", ") || "a process"}.`, line, [stop]);
      },
    }),
  },
);
