import { type AcpScript, type AcpStep, validateFile } from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";

const PREFIX = "turnwire:";
const ACTIONS = "say think update tool request notify write log sleep hold child stop fail exit".split(" ");
/** A line this long is twice what the official SDKs accept, and far below the longest string that Node can make. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;

/** The script that a prompt holds, or undefined if the prompt is an ordinary one. */
export function scriptIn(prompt: string): AcpScript | undefined {
  const text = prompt.trimStart();
  if (!text.startsWith(PREFIX)) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text.slice(PREFIX.length));
  } catch {
    throw new InputError(`What follows "${PREFIX}" in the prompt is not JSON. Try ${PREFIX}[{"say":"Hello"}]`);
  }
  return checkedScript(value, "The prompt");
}

/** Returns the value as a script. If it is none, the error names its `source` and the step that is wrong. */
export function checkedScript(value: unknown, source: string): AcpScript {
  const script = validateFile("acp-script", value);
  const fault = script.ok ? script.value.map(faultOf).find((each) => each !== undefined) : script.message;
  if (script.ok && fault === undefined) return script.value;
  throw new InputError(`${source} is not a script: ${fault}. "turnwire schema acp-script" says what it may hold.`);
}

function faultOf(step: AcpStep, index: number): string | undefined {
  const actions = ACTIONS.filter((action) => action in step);
  if (actions.length === 0) return `step ${index + 1} needs one of ${ACTIONS.join(", ")}`;
  if (actions.length > 1) return `step ${index + 1} has both ${actions[0]} and ${actions[1]}, which need a step each`;
  const lineBytes = Buffer.byteLength(step.say ?? step.think ?? step.write ?? step.log ?? "") * (step.repeat ?? 1);
  const bytes = step.joined ? lineBytes * (step.times ?? 1) : lineBytes;
  return bytes > MAX_LINE_BYTES ? `step ${index + 1} makes a write of more than 128 MiB` : undefined;
}
