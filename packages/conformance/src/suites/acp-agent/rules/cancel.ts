import type { Handlers } from "../../../engine/dispatcher.js";
import { specUrl } from "../../acp/spec.js";
import { textIn } from "../tracking/messages-text.js";
import { type AgentFacts, decisionOn, type Moment, type Session, type Turn } from "../tracking/state.js";
import { tagsIn } from "../tracking/tags.js";
import {
  type AgentChecker,
  type AgentRule,
  CANCEL,
  HOLD,
  LONG_COMMAND,
  PAUSE,
  PROMPT,
  PROMPTLY,
  prompt,
  rules,
  scenarios,
} from "./rule.js";

const SPEC = specUrl("prompt-turn#cancellation");
const STREAM = prompt({ model: "stream" });
/** The updates that belong to a turn. The others, such as a title or a count of tokens, may come at any time. */
const TURN_UPDATES = /^(agent_message|agent_thought|tool_call)/;

/** Whether a turn may have ended by itself before the agent read the cancel, which makes any stop reason right. */
function mayHaveEnded({ modelRequests, permissions, cancel }: Turn, seesModel: boolean): boolean {
  // Without the loopback model, the kit knows only that the answer to a permission was read after the cancel.
  if (!seesModel) return !cancel?.heldUp || permissions.some(({ response }) => response === undefined);
  if (cancel?.heldUp) return false;
  return (
    permissions.some((call) => decisionOn(call) !== "allowed") ||
    modelRequests.some(({ held, act }) => !held && !act?.endsWith("command"))
  );
}

/** Demands the stop reason `cancelled` of the canceled turns that `applies` picks. */
export function expectCancelled(
  checker: AgentChecker,
  applies: (turn: Turn) => boolean,
  also: string[],
): Handlers<AgentFacts> {
  const causes = ({ cancel }: Turn): string[] => [...also, `acp-cancel:${cancel?.moment}`];
  return {
    cancel({ turn, line }) {
      if (turn === undefined || !applies(turn)) return;
      checker.expect({
        from: line,
        expected: "the turn to end with the stop reason cancelled",
        context: [turn.call.line],
        target: turn,
        also: causes(turn),
        met: () => turn.end !== undefined,
        proves: () => turn.end?.stopReason === "cancelled",
      });
    },
    turnEnd({ turn, end }) {
      if (turn.cancel === undefined || !applies(turn) || end.stopReason === "cancelled") return;
      if (mayHaveEnded(turn, checker.state.seesModel)) return;
      const detail = `Expected the stop reason cancelled${end.stopReason === "error" ? ", but got an error" : ""}.`;
      checker.violate(detail, end.line, [turn.call.line, turn.cancel.line], { target: turn, also: causes(turn) });
    },
  };
}

/** The part that the rules for the moments of a turn share. A fault at every moment is given to `before-answer`. */
function at(moment: Moment, when: string): Omit<AgentRule, "side" | "hint" | "scenarios"> {
  return {
    id: `acp-cancel:${moment}`,
    level: "MUST",
    needsModel: true,
    text: `A turn that is canceled ${when} ends with the stop reason \`cancelled\`.`,
    spec: SPEC,
    unseen: `No turn was canceled ${when}.`,
    check: (checker) =>
      expectCancelled(checker, ({ cancel }) => cancel?.moment === moment && !cancel.byClose, [
        "acp-cancel:before-answer",
      ]),
  };
}

export const CANCEL_RULES = rules(
  {
    ...at("early", "before its first model request"),
    hint: "Register the turn before the first `await` of its handler. The cancel may be in the same read as the prompt.",
    // This is a race, so it is tried in a new session and in one that has had a turn.
    scenarios: scenarios([{ ...HOLD, cancel: true }], [PROMPT, { ...HOLD, cancel: true }]),
  },
  {
    ...at("before-answer", "before the model's first word"),
    hint: "Abort the model request, catch the error that this causes, and end the turn with `cancelled`.",
    scenarios: scenarios([HOLD, CANCEL]),
  },
  {
    ...at("mid-stream", "in the middle of the model's answer"),
    hint: "A stream that is aborted may end without an error. Ask whether the turn was canceled after the loop too.",
    scenarios: scenarios([STREAM, CANCEL]),
  },
  {
    ...at("during-tool", "during a tool call"),
    hint: "Pass the cancel on to the tool, and don't send the tool's result to the model.",
    scenarios: scenarios([LONG_COMMAND, CANCEL]),
  },
  {
    ...at("permission-pending", "with a permission pending"),
    hint: "The client answers the request with the outcome `cancelled`. Don't take that for an ordinary rejection.",
    scenarios: scenarios([prompt({ model: "command", permission: "never" }), PAUSE, CANCEL]),
  },
  {
    id: "acp-cancel:no-late-update",
    level: "MUST",
    needsModel: true,
    text: "After an agent has ended a turn with `cancelled`, it sends no more content or tool call updates of that turn.",
    hint: "Wait for the model's stream and the tools to stop, send their last updates, and end the turn only then.",
    spec: SPEC,
    unseen: "No turn ended with cancelled.",
    scenarios: scenarios([STREAM, CANCEL], [LONG_COMMAND, CANCEL]),
    check(checker) {
      const canceled = (session: Session | undefined): Turn | undefined => {
        const turn = session?.last;
        return turn?.cancel && turn.end?.stopReason === "cancelled" && !turn.end.background ? turn : undefined;
      };
      /** The turns whose session was restored. Restoring repeats old updates, sometimes after the response. */
      const restored = new WeakSet<Turn>();
      return {
        asked({ call }) {
          const session = checker.state.sessions.get(call.params.sessionId);
          if (session?.restoring && session.last) restored.add(session.last);
        },
        update({ session, update, line }) {
          const turn = canceled(session);
          const kind = String(update.sessionUpdate);
          if (turn === undefined || restored.has(turn) || !TURN_UPDATES.test(kind)) return;
          const [next] = turn.session.open;
          const isOwn =
            (turn.toolCalls.has(update.toolCallId) && !next?.toolCalls.has(update.toolCallId)) ||
            tagsIn("answer", textIn(update.content)).includes(turn.tag ?? "");
          // In version 2, an agent may start other work by itself.
          if (isOwn || (next === undefined && checker.state.conversation.version === 1))
            checker.violate("Expected this update before the end of the turn.", line, [
              turn.cancel?.line,
              turn.end?.line,
            ]);
        },
        watched() {
          if ([...checker.state.sessions.values()].some(canceled)) checker.hold();
        },
        prompt({ turn }) {
          if (turn.tag === undefined && canceled(turn.session)) checker.hold();
        },
      };
    },
  },
  {
    id: "acp-cancel:model-closed",
    level: "SHOULD",
    needsModel: true,
    text: "When a turn is canceled, the agent closes its request to the model.",
    hint: "Pass the turn's abort signal to the HTTP request. An open request goes on costing tokens.",
    spec: SPEC,
    unseen: "No turn was canceled with a model request open.",
    scenarios: scenarios([HOLD, CANCEL], [STREAM, CANCEL]),
    check(checker) {
      const expectClosed = (turn: Turn): void => {
        const { cancel, end } = turn;
        if (cancel === undefined || end === undefined) return;
        const held = turn.modelRequests.filter((request) => request.held);
        if (held.length === 0) return;
        checker.expect({
          from: cancel.line,
          expected: "the agent to close its model request",
          context: [end.line, ...held.map(({ line }) => line)],
          aside: true,
          also: end.stopReason === "cancelled" ? [] : [`acp-cancel:${cancel.moment}`, "acp-cancel:before-answer"],
          limitMs: checker.state.timeoutMs * PROMPTLY,
          since: () => Math.max(end.line.record.at, turn.unblockedAt),
          met: () => held.every(({ open }) => !open),
        });
      };
      return { turnEnd: ({ turn }) => expectClosed(turn), modelRequest: ({ turn }) => expectClosed(turn) };
    },
  },
  {
    id: "acp-cancel:command-stopped",
    level: "SHOULD",
    needsModel: true,
    text: "When a turn is canceled, the agent stops the shell command that the turn is running.",
    hint: "Start the command in a process group of its own, and signal the whole group.",
    spec: SPEC,
    unseen: "No turn was canceled while its command ran.",
    scenarios: scenarios([LONG_COMMAND, CANCEL]),
    check(checker) {
      const expectStopped = ({ cancel, end, command }: Turn): void => {
        if (cancel === undefined || end === undefined || command === undefined) return;
        checker.expect({
          from: cancel.line,
          expected: "the shell command to stop",
          context: [command.line, end.line],
          aside: true,
          also: end.stopReason === "cancelled" ? [] : [`acp-cancel:${cancel.moment}`, "acp-cancel:before-answer"],
          limitMs: checker.state.timeoutMs * PROMPTLY,
          since: () => Math.max(end.line.record.at, command.line.record.at),
          waived: () => command.released,
          met: () => !command.running,
        });
      };
      return { turnEnd: ({ turn }) => expectStopped(turn), commandStart: ({ turn }) => expectStopped(turn) };
    },
  },
  {
    id: "acp-cancel:next-prompt",
    level: "SHOULD",
    needsModel: true,
    text: "After a canceled turn, the session takes the next prompt as usual.",
    hint: "Reset the session's state before you end the canceled turn, and give each turn its own abort signal.",
    spec: SPEC,
    unseen: "No turn followed a canceled one.",
    scenarios: scenarios([HOLD, CANCEL, PROMPT], [LONG_COMMAND, CANCEL, PROMPT]),
    check: (checker) => ({
      prompt({ turn }) {
        if (turn.session.last?.cancel?.byClose === false) checker.holdIfHandled(turn);
      },
    }),
  },
  {
    id: "acp-cancel:idle",
    level: "SHOULD",
    text: "Our advice: a cancel for a session with no open turn has no effect. It may have crossed the end of the turn.",
    hint: "Ignore the cancel. Don't keep it for the next turn.",
    spec: SPEC,
    unseen: "No turn followed a cancel of an idle session.",
    scenarios: scenarios([PROMPT, CANCEL, PROMPT]),
    check(checker) {
      const canceled = new Set<Session>();
      return {
        cancel({ session, turn }) {
          if (turn !== undefined) return;
          canceled.add(session);
          checker.addSuspect("next-turn");
        },
        prompt({ turn }) {
          if (canceled.delete(turn.session)) checker.holdIfHandled(turn);
        },
      };
    },
  },
);
