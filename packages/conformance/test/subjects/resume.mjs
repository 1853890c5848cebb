// The capabilities `resume`, `typed` and `attachments` of the test worker.
import { has } from "./settings.mjs";
import { send } from "./writer.mjs";

const open = new Map();
let asked = 0;
let lastSchema;

export const canResume = has("resume");

/** Takes what a start gives its turn beside the prompt. */
export function equip(turn, { resume, output_schema: schema, attachments = [] }) {
  lastSchema = schema ?? (has("keeps-schema") ? lastSchema : undefined);
  Object.assign(turn, { resume: canResume ? resume : undefined, schema: lastSchema, attachments });
  if (!has("usage-from-zero")) turn.used += turn.resume?.usage?.output_tokens ?? 0;
}

function request(turn, type, payload, signal) {
  const id = `s${++asked}`;
  return new Promise((resolve, reject) => {
    open.set(id, resolve);
    signal.addEventListener("abort", () => reject(signal.reason));
    send(type, payload, turn.id, id);
  });
}

/** Returns whether the reply was for a request about steps. */
export function stepReply({ request_id: id, result }) {
  open.get(id)?.(result);
  return open.delete(id);
}

/** Resolves to the position in the script after the last stored step. */
export async function positionOf(turn, signal) {
  const steps = [];
  while (steps.length < (turn.resume?.steps ?? 0)) {
    steps.push(...(await request(turn, "step.list", { from: steps.length }, signal)).steps);
    if (has("reads-first-steps-only")) break;
  }
  for (const { steer } of has("forgets-stored-steers") ? [] : steps)
    if (steer) send("turn.steered", { command_id: steer });
  turn.nextStep = (turn.resume?.steps ?? 0) + (has("numbers-steps-from-1") ? 1 : 0);
  if (has("drops-later-text") && steps.length > 0) return steps.at(-1).next + 1;
  return has("reruns-steps") ? 0 : (steps.at(-1)?.next ?? 0);
}

export async function saveStep(turn, next, signal, steer) {
  if (has("never-saves") || (turn.resume === undefined && !has("saves-unasked"))) return;
  const saved = request(
    turn,
    "step.save",
    { index: turn.nextStep++, value: { next, steer }, usage: { input_tokens: 0, output_tokens: turn.used } },
    signal,
  );
  if (has("never-awaits-saves")) saved.catch(() => {});
  else await saved;
}

export function schemaAsValue({ schema }) {
  return has("value-as-text") ? JSON.stringify(schema) : schema;
}

export function attachmentLines({ attachments }) {
  return attachments.slice(0, has("first-attachment-only") ? 1 : undefined).map(({ name, media_type: type, data }) => {
    const bytes = Buffer.from(data, "base64");
    return `${name} ${type} ${(has("attachment-as-text") ? Buffer.from(bytes.toString()) : bytes).toString("hex")}\n`;
  });
}
