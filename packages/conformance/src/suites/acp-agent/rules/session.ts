import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { ERROR_CODES } from "../../acp/messages.js";
import { specUrl } from "../../acp/spec.js";
import { isMessage, textIn } from "../tracking/messages-text.js";
import { advertises, type Restore, type Session } from "../tracking/state.js";
import { tagged, tagsIn } from "../tracking/tags.js";
import { expectCancelled } from "./cancel.js";
import { CANCEL, CLOSE, HOLD, LONG_COMMAND, PROMPT, prompt, rules, scenarios } from "./rule.js";

const LOAD = { do: "load" } as const;
const RESUME = { do: "resume" } as const;
const LIST = { do: "list" } as const;
const OPTIONAL_METHODS = ["load", "resume", "close", "list", "delete"] as const;

/** The tagged prompts and answers that a replay of the session has to hold. */
function textsOf({ history }: Session): string[] {
  return history.flatMap(({ tag = "", text }) => [
    tagged("prompt", tag),
    ...(tagsIn("answer", String(text)).includes(tag) ? [tagged("answer", tag)] : []),
  ]);
}

/** Says how much of the conversation a replay has left out, if any. */
function gapIn({ session, text }: Restore): string | undefined {
  const wanted = textsOf(session);
  const missing = wanted.filter((each) => !String(text).includes(each)).length;
  return missing === 0 ? undefined : `The replay lacks ${missing} of the conversation's ${wanted.length} messages.`;
}

function linesOf({ call, session }: Restore): Line[] {
  return [...session.history.map((turn) => turn.call.line), call.line];
}

export const SESSION_RULES = rules(
  {
    id: "acp-session:unique-id",
    level: "MUST",
    text: "An agent responds to `session/new` with an id that no other session has.",
    hint: "Use a random id. A counter starts again when the agent does.",
    spec: specUrl("session-setup#creating-a-session"),
    unseen: "The client created no second session.",
    scenarios: scenarios([PROMPT, prompt({ session: 1 })]),
    check(checker) {
      const seen = new Map<unknown, Line>();
      return {
        answered({ call, line, result, error }) {
          const { conversation } = checker.state;
          // An id still names its session on a new connection only if sessions are stored.
          if (call.method === "initialize" && !advertises(conversation, "load") && !advertises(conversation, "resume"))
            seen.clear();
          if (call.method !== "session/new" || error !== undefined) return;
          const earlier = seen.get(result.sessionId);
          if (earlier !== undefined) {
            checker.violate("Expected a new session id.", line, [earlier], { also: ["acp-wire:schema"] });
            checker.mayExplainLaterFaults();
          } else if (seen.size > 0) checker.hold();
          seen.set(result.sessionId, line);
        },
      };
    },
  },
  {
    id: "acp-session:cwd",
    level: "MUST",
    needsModel: true,
    text: "An agent uses a session's `cwd` as its working directory, wherever its own process was started.",
    hint: "Keep `cwd` with the session, and pass it to each command that you start.",
    spec: specUrl("session-setup#working-directory"),
    unseen: "The output of no shell command reached the model.",
    scenarios: scenarios([prompt({ model: "command" })], [PROMPT, prompt({ model: "command", session: 1 })]),
    check: (checker) => ({
      modelRequest({ turn, request }) {
        if (request.in_session_folder === true) checker.hold();
        else if (request.in_session_folder === false)
          checker.violate("The command ran in another folder.", turn.command?.line ?? request.line, [turn.call.line]);
      },
    }),
  },
  {
    id: "acp-session:separate",
    level: "SHOULD",
    needsModel: true,
    text: "Sessions are independent: each has its own conversation and updates, and a turn or a cancel in one doesn't affect another.",
    hint: "Keep the history, the abort signal and the id for updates with the session, and not in a global variable.",
    spec: specUrl("session-setup"),
    unseen: "No two sessions had turns at once.",
    scenarios: scenarios(
      [HOLD, prompt({ session: 1 }), CANCEL, PROMPT],
      [HOLD, { ...HOLD, session: 1 }, CANCEL, { do: "pause" }],
      [prompt({ race_ms: 0 }), prompt({ session: 1 })],
    ),
    check(checker) {
      const { sessions, turnsByTag } = checker.state;
      const foreign = (tags: readonly string[], session: Session | undefined) =>
        tags.map((tag) => turnsByTag.get(tag)).find((turn) => turn !== undefined && turn.session !== session);
      const also = ["acp-session:unique-id"];
      return {
        prompt({ turn }) {
          const open = [...sessions.values()].flatMap((session) => session.open);
          if (open.some(({ session }) => session !== turn.session))
            for (const each of open) checker.holdIfHandled(each);
        },
        modelRequest({ turn, request }) {
          const other = foreign(request.tags ?? [], turn.session);
          if (other !== undefined)
            checker.violate("The model got another session's prompt.", request.line, [other.call.line], { also });
        },
        update({ session, update, line }) {
          const other = isMessage(update) ? foreign(tagsIn("answer", textIn(update.content)), session) : undefined;
          if (other !== undefined)
            checker.violate("This is the answer to another session's prompt.", line, [other.call.line], { also });
        },
      };
    },
  },
  {
    id: "acp-session:remembers",
    level: "SHOULD",
    needsModel: true,
    text: "A turn builds on the session's earlier turns, also after `session/load` or `session/resume`.",
    hint: "Send the stored conversation to the model, and not only to the client.",
    spec: specUrl("session-setup#loading-a-session"),
    unseen: "No session had a second turn.",
    scenarios: scenarios([PROMPT, PROMPT], [PROMPT, CLOSE, LOAD, PROMPT], [PROMPT, CLOSE, RESUME, PROMPT]),
    check(checker) {
      const killed = new Set<Session>();
      return {
        restored({ restore }) {
          if (restore.inactive === "killed") killed.add(restore.session);
        },
        modelRequest({ turn: { session, call, end }, request }) {
          if (session.history.length === 0 || end !== undefined) return;
          const lost = session.history.find(({ tag = "" }) => !request.tags?.includes(tag));
          if (lost === undefined) return checker.hold();
          const also = ["acp-session:unique-id", ...(killed.has(session) ? ["acp-session:load-after-kill"] : [])];
          checker.violate("The model did not get an earlier prompt.", request.line, [lost.call.line, call.line], {
            also,
          });
        },
      };
    },
  },
  {
    id: "acp-session:load-replays",
    level: "MUST",
    capability: "loadSession",
    text: "An agent replays the whole conversation before it responds to `session/load`. In version 2, it replays all that it has kept before it responds to a `session/resume` with `replayFrom`.",
    hint: "Send the user's messages as well as your own, and await each update before you respond.",
    spec: specUrl("session-setup#loading-a-session"),
    unseen: "No session with a finished turn was loaded.",
    scenarios: scenarios([PROMPT, PROMPT, CLOSE, LOAD]),
    check(checker) {
      const responses = new Map<Session, Line>();
      return {
        restored({ restore, line, error }) {
          if (!restore.replays || error !== undefined || restore.session.history.length === 0) return;
          responses.set(restore.session, line);
          const gap = gapIn(restore);
          if (gap === undefined) checker.hold();
          else if (checker.state.conversation.version === 1 && restore.inactive !== "killed")
            checker.violate(gap, line, linesOf(restore));
        },
        prompt: ({ turn }) => void responses.delete(turn.session),
        update({ session, update, line }) {
          if (session === undefined || session.restoring || !responses.has(session) || !isMessage(update)) return;
          if (textsOf(session).some((text) => textIn(update.content).includes(text)))
            checker.violate("Expected this part of the replay before the response.", line, [responses.get(session)]);
        },
      };
    },
  },
  {
    id: "acp-session:load-after-kill",
    level: "SHOULD",
    capability: "loadSession",
    text: "Our advice: after an agent has been killed, a new process can load a session with all its finished turns.",
    hint: "Store each turn when it ends, and not when the session closes or the process exits.",
    spec: specUrl("session-setup#loading-sessions"),
    unseen: "No session was loaded after a kill.",
    scenarios: scenarios([PROMPT, { do: "sigkill" }, LOAD, PROMPT]),
    check: (checker) => ({
      restored({ restore, line, error }) {
        if (!restore.replays || restore.inactive !== "killed" || restore.session.history.length === 0) return;
        const fault = error === undefined ? gapIn(restore) : "Expected the session to load, but got an error.";
        const also = [error === undefined ? "acp-session:load-replays" : "acp-session:advertised"];
        if (fault === undefined) checker.hold();
        else checker.violate(fault, line, linesOf(restore), { also });
      },
    }),
  },
  {
    id: "acp-session:resume-silent",
    level: "MUST",
    capability: "sessionCapabilities.resume",
    text: "An agent doesn't replay the conversation for a `session/resume` that doesn't ask for that.",
    hint: "Restore the session as for a load, but send no messages.",
    spec: specUrl("session-setup#resuming-a-session"),
    unseen: "No session with a finished turn was resumed.",
    scenarios: scenarios([PROMPT, CLOSE, RESUME, PROMPT]),
    check: (checker) => ({
      update({ session, update, line }) {
        const restore = session?.restoring;
        if (restore === undefined || restore.replays || restore.session.open.length > 0 || !isMessage(update)) return;
        // An agent's own message may be a greeting, unless it is known from the conversation.
        const isOld = textsOf(restore.session).some((text) => String(restore.text).includes(text));
        if (isOld || String(update.sessionUpdate).startsWith("user"))
          checker.violate("Expected no replay of the conversation.", line, [restore.call.line]);
      },
      restored({ restore: { replays, session }, error }) {
        if (!replays && error === undefined && (session.last || session.history.length > 0)) checker.hold();
      },
    }),
  },
  {
    id: "acp-session:close-cancels",
    level: "MUST",
    capability: "sessionCapabilities.close",
    needsModel: true,
    text: "`session/close` cancels the session's open turn, which ends with the stop reason `cancelled`.",
    hint: "Do all that `session/cancel` does, and wait for the turn to end before you free the session.",
    spec: specUrl("session-setup#closing-a-session"),
    unseen: "No session was closed during a turn.",
    scenarios: scenarios([HOLD, CLOSE], [LONG_COMMAND, CLOSE]),
    check(checker) {
      const also = ["acp-cancel:before-answer", "acp-session:advertised"];
      return expectCancelled(checker, ({ cancel }) => cancel?.byClose === true, also);
    },
  },
  {
    id: "acp-session:advertised",
    level: "SHOULD",
    capability: "sessionCapabilities",
    text: "What an agent advertises works: loading, resuming, closing, listing and deleting sessions, and setting their modes and config options.",
    hint: "Implement the method, or stop advertising it.",
    spec: specUrl("initialization#agent-capabilities"),
    unseen: "The agent advertises none of these, or the client used none.",
    scenarios: scenarios(
      [PROMPT, { do: "configure" }],
      [PROMPT, CLOSE, RESUME],
      [PROMPT, LIST, CLOSE, { do: "delete" }],
    ),
    check: (checker) => ({
      answered({ call, line, error }) {
        const { conversation, sessions } = checker.state;
        const name = OPTIONAL_METHODS.find((each) => call.method === `session/${each}`);
        if (name === undefined ? !call.method.startsWith("session/set_") : !advertises(conversation, name)) return;
        if (error === undefined) return checker.hold();
        // An agent may refuse a session that is empty, or that is not in the state which the method is meant for.
        const session = sessions.get(call.params.sessionId);
        const needsInactive = name === "load" || name === "resume" || name === "delete";
        const fits = needsInactive ? ["closed", "restarted"].includes(session?.inactive ?? "") : !session?.inactive;
        const shouldWork = fits && (session?.history.length ?? 0) > 0;
        if (shouldWork || (name !== undefined && error.code === ERROR_CODES.methodNotFound))
          checker.violate(`Expected ${call.method} to work, but got an error.`, line, [call.line]);
      },
    }),
  },
  {
    id: "acp-session:list",
    level: "SHOULD",
    capability: "sessionCapabilities.list",
    text: "`session/list` has the sessions of the given `cwd` that have had a turn, and none that has been deleted.",
    hint: "List the stored sessions, and filter them by `cwd`.",
    spec: specUrl("session-list#listing-sessions"),
    unseen: "No session with a finished turn was listed.",
    scenarios: scenarios([PROMPT, LIST, CLOSE, { do: "delete" }, LIST]),
    check(checker) {
      const folders = new Map<unknown, unknown>();
      return {
        answered({ call, line, result, error }) {
          if (call.method === "session/new") folders.set(result.sessionId, call.params.cwd);
          if (call.method !== "session/list" || error !== undefined) return;
          const isWhole = !result.nextCursor && !call.params.cursor;
          const listed = [result.sessions].flat().map((entry) => fieldsOf(entry).sessionId);
          for (const { id, history, inactive } of checker.state.sessions.values()) {
            if (history.length === 0 || folders.get(id) !== call.params.cwd || inactive === "killed") continue;
            if (!isWhole && !listed.includes(id)) continue;
            const context = [history[0]?.call.line, call.line];
            if (listed.includes(id) !== (inactive === "deleted")) checker.hold();
            else if (inactive === "deleted") checker.violate("The deleted session is still listed.", line, context);
            else checker.violate("The session is not listed.", line, context);
          }
        },
      };
    },
  },
);
