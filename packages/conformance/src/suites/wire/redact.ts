import { createHmac, randomBytes } from "node:crypto";
import {
  decode,
  encode,
  formatScript,
  isCommandType,
  isEventType,
  isRequestType,
  parseScript,
  type ScriptStep,
} from "@turnwire/protocol";
import type { LineRecord, TranscriptHeader, TranscriptRecord } from "@turnwire/protocol/files";
import { type Fields, fieldsOf, parseObject } from "../../base/json.js";
import { ENVELOPE_FIELDS } from "./envelope-fields.js";
import { hide, mask } from "./mask.js";
import { envelopeOf } from "./messages.js";
import { contentOf } from "./seen-ids.js";

/** Only these fields of a payload and the envelope's own stay readable, so that an unknown field can't leak. */
const KEPT_IN_PAYLOAD = new Set(
  `turn_id command_id step nested_turn new_run lifetime_turns current_run_turns max_turns capabilities status
   cause origin code id name is_error input_tokens output_tokens settled seq after replay_bytes`.split(/\s+/),
);
const KEPT_IN_ANSWER = new Set(["format", "agent", "turn", "status"]);
const STEP_COUNTS = new Set(["times", "sleep", "ms", "use_tokens"]);
/** In the values of these fields, the keys are the user's text too. */
const OPAQUE = new Set(["args", "content", "input", "value", "output_schema"]);
/** The fields of a start or a steer that hold values of delegation. */
const OF_DELEGATION = new Set(["policy", "delegates", "outcomes"]);
/** In requests, replies and other values of delegation, these ids, names, enums and counts are kept at any depth. */
const KEPT_IN_DELEGATION = new Set(
  `request_id task_id task_ids parent_id step_id question_id id depends_on pending delivered ready
   name agent agent_id tool_name denied_tools disabled_tools kind action status cause origin code workspace
   token_budget token_ceiling max_tool_concurrency input_tokens output_tokens timeout_ms order allow_persona
   index from request_ids`.split(/\s+/),
);
/** The other keys of delegation. They stay, because a schema looks for them, and their values are masked. */
const KEYS_IN_DELEGATION = new Set(
  `prompt persona description text reason base scope tenant project topic usage any again outcomes tasks output partial
   error message patch path title steps calls input summary question options multiple free_text feedback
   modifications selected value output_schema`.split(/\s+/),
);

/** The key of the digests is never stored, so nobody can test a guess against a digest. */
const DIGEST_KEY = randomBytes(32);

/** Masks prompts, output, tool contents and every other free text in a record, without changing a verdict. */
export function redact<Item extends TranscriptRecord | TranscriptHeader>(item: Item): Item {
  // A file may have any value in a field that its kind of record doesn't define.
  const { task, line, launch } = item as { task?: unknown; line?: unknown; launch?: unknown };
  const { config } = fieldsOf(launch);
  const masked: Item = {
    ...item,
    ...(task !== undefined && { task: hide(task) }),
    ...(config !== undefined && { launch: { ...fieldsOf(launch), config: hide(config) } }),
  };
  if (isLine(masked)) return redactLine(masked);
  return line === undefined ? masked : { ...masked, line: hide(line) };
}

function isLine(item: TranscriptRecord | TranscriptHeader): item is LineRecord {
  return "from" in item && item.from !== "os" && typeof item.line === "string";
}

function redactLine<Item extends LineRecord>(item: Item): Item {
  if (item.from === "kit") return item;
  if (item.from === "driver") return { ...item, line: maskAnswer(item.line) };
  const bom = item.from === "host" && item.line.startsWith("\ufeff") ? "\ufeff" : "";
  const text = item.line.slice(bom.length);
  const message = envelopeOf(decode({ text, fault: item.fault }));
  // The line is parsed afresh, because `decode` fills in what a writer left out.
  const masked = message !== undefined ? rewrite(JSON.parse(text), text) : mask(text, false);
  const digest = item.digest ?? (item.from === "worker" && message !== undefined ? digestOf(message) : undefined);
  return { ...item, line: bom + masked, bytes: item.bytes ?? Buffer.byteLength(item.line), digest };
}

/** The kit's own requests hold nothing of the user's. A driver's answers may. */
function maskAnswer(line: string): string {
  const answer = parseObject(line);
  if (answer === undefined) return mask(line, false);
  return JSON.stringify(answer, (key, value) =>
    typeof value === "string" && !KEPT_IN_ANSWER.has(key) ? mask(value) : value,
  );
}

/** Two messages can look the same once they are masked, and the judge must know whether they were. */
function digestOf(message: Fields): number {
  return createHmac("sha256", DIGEST_KEY)
    .update(String(contentOf(message)))
    .digest()
    .readUInt32BE();
}

function rewrite(envelope: { type: string }, original: string): string {
  const known = isCommandType(envelope.type) || isEventType(envelope.type);
  const masked = mapFields(envelope, (key, value) => {
    if (key === "payload" && known) return maskPayload(value, envelope.type);
    return key !== "payload" && ENVELOPE_FIELDS.has(key) ? value : maskValue(value);
  });
  const line = /[\u2028\u2029]/.test(original) ? JSON.stringify(masked) : encode(masked).slice(0, -1);
  return original.endsWith("\r") ? `${line}\r` : line;
}

function maskPayload(payload: unknown, type: string): unknown {
  if (fieldsOf(payload) !== payload) return maskValue(payload);
  return mapFields(fieldsOf(payload), (key, value) => {
    const delegates =
      type === "turn.start" || type === "turn.steer"
        ? OF_DELEGATION.has(key)
        : isRequestType(type) || type.startsWith("request.");
    if (key === "attachments" && Array.isArray(value)) return value.map(maskValue);
    if (key === "resume" && type === "turn.start") return maskResume(value);
    if (delegates || type === "turn.waiting") return maskDelegation(key, value);
    // Every field of a turn.progress is the worker's own, whatever it is called.
    if (type === "turn.progress" && key !== "turn_id") return maskValue(value);
    if (KEPT_IN_PAYLOAD.has(key) || (key === "reason" && type !== "turn.cancel")) return value;
    if (key === "prompt" && typeof value === "string") return maskPrompt(value);
    if (key === "error" || key === "usage" || (key === "result" && type === "turn.duplicate"))
      return maskPayload(value, type);
    return OPAQUE.has(key) ? hide(value) : maskValue(value);
  });
}

function maskResume(resume: unknown): unknown {
  if (fieldsOf(resume) !== resume) return hide(resume);
  const isCounter = (key: string, value: unknown): boolean =>
    (key === "count" || key === "steps") && typeof value === "number";
  return mapFields(fieldsOf(resume), (key, value) => (isCounter(key, value) ? value : maskDelegation(key, value)));
}

function maskDelegation(key: string, value: unknown): unknown {
  if (OPAQUE.has(key)) return hide(value);
  if (Array.isArray(value)) return value.map((item) => maskDelegation(key, item));
  if (fieldsOf(value) !== value) {
    if (KEPT_IN_DELEGATION.has(key)) return value;
    return key === "prompt" && typeof value === "string" ? maskPrompt(value) : hide(value);
  }
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).map(([name, inner], index) =>
      KEPT_IN_DELEGATION.has(name) || KEYS_IN_DELEGATION.has(name)
        ? [name, maskDelegation(name, inner)]
        : [`x${index}`, hide(inner)],
    ),
  );
}

function maskPrompt(prompt: string): string {
  const script = parseScript(prompt);
  return script === undefined ? mask(prompt) : formatScript(script.map(maskStep));
}

function maskStep(step: ScriptStep): ScriptStep {
  return mapFields(step, (key, value) => {
    if (key === "spawn" || key === "ask") return maskDelegation(key, value);
    const isKept = key === "tool" || (typeof value === "number" && STEP_COUNTS.has(key));
    return isKept ? value : hide(value);
  }) as ScriptStep;
}

/** Masks the values, and the keys of any object inside. */
function maskValue(value: unknown): unknown {
  return fieldsOf(value) === value ? mapFields(fieldsOf(value), (_, inner) => hide(inner)) : hide(value);
}

function mapFields(object: object, change: (key: string, value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(key, value)]));
}
