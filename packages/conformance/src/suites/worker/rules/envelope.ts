import { formatScript, isCommandType, validate } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import { ENVELOPE_FIELDS } from "../../wire/envelope-fields.js";
import { workerRules } from "./rule.js";
import { HOLD, ONE_TURN, PING, SAY, shutdown } from "./steps.js";
import { answersWithError } from "./unreadable.js";

/** A command with no more of an envelope than a reader needs. The step `garbage` sends any text as it is. */
function bare(type: string, payload?: object, version: unknown = 1): Step {
  return { do: "garbage", text: JSON.stringify({ version, type, payload }) };
}

const BARE_START = bare("turn.start", { prompt: formatScript([{ say: "hello" }]) });

const UNKNOWN_TYPES = ["agent.dance", "turn.dance", "x.dance"];
const OTHER_VERSIONS = [0, true, null].map((version) => bare("agent.ping", {}, version));

const COMMAND_FIELDS = new Set(
  `prompt new_run settled reason cause origin text seq after
   policy delegates outcomes request_id result error token_budget`.split(/\s+/),
);
/** These events must have `turn_id` in their envelope. */
const OF_A_TURN = new Set(["turn.started", "turn.result", "turn.failed", "agent.idle"]);

export const envelopeRules = workerRules(
  {
    id: "envelope:complete",
    level: "MUST",
    text: "Every message has `version`, `type`, `message_id`, `agent_id`, an RFC 3339 `timestamp` and an object as `payload`. An acknowledgement, result, `turn.failed` or `agent.idle` also repeats its `turn_id` in the envelope, and progress has that of its turn or none.",
    hint: "Build every message in one function that fills in the envelope. `turnwire schema envelope` prints its schema.",
    unseen: "The worker sent no message.",
    scenarios: [ONE_TURN],
    check: (c) => ({
      message({ line, envelope }) {
        const checked = validate("envelope", envelope);
        if (checked.ok) c.hold();
        else c.violate(`In the envelope, ${checked.message}.`, line);
      },
      event({ line, type, envelope, payload }) {
        if (OF_A_TURN.has(type) && !payload.nested_turn && payload.turn_id && envelope.turn_id !== payload.turn_id) {
          c.violate(`In the envelope of ${type}, turn_id must be the same as in the payload.`, line);
        }
      },
      progress({ line, turnId }) {
        const { running, open, ended, pending } = c.state;
        if (turnId === undefined || running?.id === undefined || turnId === running.id || pending.length > 0) return;
        // Progress of an earlier turn has a rule of its own.
        if (![...open, ...ended].some(({ id }) => id === turnId))
          c.violate("Expected the turn_id of the running turn, or none.", line, [running.opened]);
      },
    }),
  },
  {
    id: "envelope:payload",
    level: "MUST",
    text: "The payload of each event that this version defines matches its schema.",
    hint: "Compare the payload with `turnwire schema TYPE`. Leave an optional field out, and don't send it as null.",
    unseen: "The worker sent no event.",
    scenarios: [ONE_TURN, { steps: [HOLD, { do: "cancel", cause: "eclipse" }] }],
    check: (c) => ({
      event({ line, type, payload, fault }) {
        if (fault === undefined) return c.hold();
        // A wrong counter or origin is left to its own rule, which says more about it.
        if (fault.field.endsWith("_turns") && fault.field !== "max_turns" && fault.field in payload) return;
        if (fault.field === "origin" && typeof payload.origin === "string") return;
        const also =
          Object.keys(payload).length === 0 ? ["envelope:complete"] : fault.field === "step" ? ["counter:range"] : [];
        c.violate(`In the payload of ${type}, ${fault.message}.`, line, [], { also });
      },
    }),
  },
  {
    id: "envelope:unique-id",
    level: "MUST",
    text: "A worker repeats a `message_id` only to send the same message again.",
    hint: "Give each message a new id: a UUID, or a counter that all threads share.",
    unseen: "The worker sent fewer than two messages.",
    scenarios: [ONE_TURN],
    check: (c) => ({
      message({ line, idUsedAt, silentSince }) {
        if (idUsedAt !== undefined) {
          const earlier = silentSince?.number === idUsedAt ? silentSince : undefined;
          c.violate(`Expected a new message_id, but another message had this one at line ${idUsedAt}.`, line, [
            earlier,
          ]);
        } else if (silentSince !== undefined) c.hold();
      },
    }),
  },
  {
    id: "envelope:agent-id",
    level: "MUST",
    text: "Every message carries the `agent_id` of the launch. Without one, the worker chooses an id and keeps to it.",
    hint: "Read `agent_id` from TURNWIRE_LAUNCH, or pass {agent_id} in the worker's arguments or environment.",
    unseen: "The worker sent no message with an agent_id.",
    scenarios: [ONE_TURN],
    check(c) {
      let expected = c.state.launch?.agent_id;
      return {
        message({ line, envelope: { agent_id: id } }) {
          if (typeof id !== "string" || id === "") return;
          expected ??= id;
          if (id === expected) c.hold();
          else c.violate(`Expected the agent_id ${JSON.stringify(expected.slice(0, 100))}.`, line);
        },
      };
    },
  },
  {
    id: "envelope:unknown-fields",
    level: "MUST",
    text: "A worker ignores the fields that it doesn't know, in the envelope and in the payload.",
    hint: "Turn off strict decoding, such as DisallowUnknownFields, deny_unknown_fields or extra='forbid'.",
    unseen: "No command with an unknown field was answered.",
    scenarios: [{ steps: [SAY, PING, shutdown()].map((step) => ({ ...step, extra: true })) }],
    check: (c) => ({
      command({ line, decoded }) {
        if (decoded.kind !== "message" || !isCommandType(decoded.message.type)) return;
        const strange = (fields: object, known: ReadonlySet<string>): boolean =>
          Object.keys(fields).some((key) => !known.has(key));
        if (strange(decoded.message, ENVELOPE_FIELDS) || strange(fieldsOf(decoded.message.payload), COMMAND_FIELDS))
          c.holdIfHandled(line);
      },
    }),
  },
  {
    id: "envelope:minimal",
    level: "SHOULD",
    text: "A worker needs only `version` and `type` in a command. A start without a `message_id` is answered with an empty `command_id`, and is never a duplicate.",
    hint: "Take a missing payload for {} and a missing message_id for an empty one, and don't remember the empty id.",
    unseen: "No command without a message_id was answered.",
    scenarios: [{ steps: [bare("agent.ping"), BARE_START, BARE_START] }],
    check: (c) => ({
      command({ line, decoded }) {
        if (decoded.kind === "message" && decoded.message.message_id === undefined) c.holdIfHandled(line);
      },
    }),
  },
  {
    id: "envelope:unknown-command",
    level: "MUST",
    text: "A worker answers a command of a type that it doesn't know with `error`, and goes on.",
    hint: "Give the switch on `type` a default branch that sends `error`.",
    unseen: "The host sent no unknown command.",
    scenarios: [{ steps: [...UNKNOWN_TYPES.map((type): Step => ({ do: "send", type })), PING] }],
    check: (c) => answersWithError(c, "unknown-command", "unknown command"),
  },
  {
    id: "envelope:unknown-version",
    level: "SHOULD",
    text: "A worker answers a command of another `version` with `error`, and doesn't act on it.",
    hint: "Check that `version` is 1 before you look at `type`.",
    unseen: "The host sent no command of another version.",
    scenarios: [
      { steps: [{ do: "send", type: "turn.start", version: 2, payload: { prompt: "hello" } }, PING] },
      { steps: OTHER_VERSIONS },
    ],
    check: (c) => ({
      unreadable({ line, why, answered }) {
        if (why !== "unknown-version") return;
        c.addSuspect(line);
        c.expect({
          from: line,
          expected: "an error for this unknown version",
          met: answered,
          also: ["frame:survives-garbage"],
        });
      },
      answered({ start, line, how }) {
        if (start.kind === "foreign" && how !== "invalid_payload") {
          c.violate("Expected an error, but the worker took the command for one of version 1.", line, [start.line]);
        }
      },
    }),
  },
);
