import type { Frame } from "@turnwire/protocol";
import { type DriverAnswer, type DriverGreeting, type DriverRequest, validateFile } from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";
import { type Fields, parseObject } from "../../../base/json.js";
import { OPTIONAL_CAPABILITIES } from "./scenario.js";

const MAX_QUOTED = 200;
const TIMEOUT_NAMES = ["ready", "ack", "silence", "stall", "idle", "deadline", "grace", "drain", "restart"].map(
  (name) => `${name}_ms`,
);
const FEATURES = ["durable", "sessions", "deadline", "delegate", ...OPTIONAL_CAPABILITIES];
const LIMIT_NAMES = ["max_depth", "max_children", "max_tree_size", "max_running"];

/** The driver broke the driver protocol, which says nothing about the host. */
export function driverMistake(what: string, fix: string): InputError {
  return new InputError(`The driver ${what}. That is a mistake in the driver, so the host was not judged. ${fix}`);
}

function objectOf({ text, fault }: Frame, when: string): Fields {
  const value = fault === undefined ? parseObject(text.trim()) : undefined;
  if (value !== undefined) return value;
  const what = `wrote ${JSON.stringify(text.slice(0, MAX_QUOTED))} ${when}, which is no JSON object in UTF-8`;
  throw driverMistake(what, "Keep standard output for the protocol: send logs, and the host's own, to standard error.");
}

export function readGreeting(frame: Frame): DriverGreeting {
  const value = objectOf(frame, "in place of its greeting");
  const wrong = (why: string): InputError =>
    driverMistake(`has a wrong greeting: ${why}`, '"turnwire schema driver-greeting" says what it may hold.');
  if (typeof value.type === "string" && value.format === undefined)
    throw new InputError('The command is a worker, not a driver. Check it with "turnwire check worker".');
  if (value.format === "turnwire-driver" && typeof value.version === "number" && value.version > 1)
    throw new InputError(`The driver speaks version ${value.version} of the driver protocol. Upgrade turnwire.`);
  const greeting = validateFile("driver-greeting", value);
  if (!greeting.ok) throw wrong(greeting.message);
  const { features = [], timeouts = {}, adjustable = [] } = greeting.value;
  const undeclared = adjustable.find(
    (name) => TIMEOUT_NAMES.includes(name) && name !== "grace_ms" && !(name in timeouts),
  );
  if (undeclared !== undefined) throw wrong(`${undeclared} is adjustable, but has no value in timeouts`);
  if (features.includes("deadline") && timeouts.deadline_ms === undefined)
    throw wrong("it has the feature deadline, but no timeouts.deadline_ms");
  return greeting.value;
}

/** The names in a greeting that this kit doesn't know. Each is newer than the kit, or a typo that turns rules off. */
export function unknownNames({ features = [], timeouts = {}, adjustable = [] }: DriverGreeting): string[] {
  const settings = [...Object.keys(timeouts), ...adjustable.filter((name) => !LIMIT_NAMES.includes(name))];
  const unknown = settings.filter((name) => !TIMEOUT_NAMES.includes(name));
  return [...features.filter((name) => !FEATURES.includes(name)), ...new Set(unknown)];
}

/** Parses and validates a driver's answer. `taken` has the ids that a new agent or turn must differ from. */
export function readAnswer(frame: Frame, request: DriverRequest, taken: readonly (string | undefined)[]): DriverAnswer {
  const wrong = (why: string): InputError =>
    driverMistake(
      `gave a wrong answer to ${request.op}: ${why}`,
      '"turnwire schema driver-answer" says what it may hold.',
    );
  const checked = validateFile("driver-answer", objectOf(frame, `in answer to ${request.op}`));
  if (!checked.ok) throw wrong(checked.message);
  const answer = checked.value;
  if (answer.id !== request.id) throw wrong(`its id is ${answer.id}, and that of the request is ${request.id}`);
  if (answer.refused !== undefined || answer.error !== undefined) return answer;
  const needs: Partial<Record<DriverRequest["op"], (keyof DriverAnswer)[]>> = {
    spawn: ["agent", "turn"],
    send: ["turn"],
    status: ["alive", "turns"],
  };
  const missing = needs[request.op]?.find((field) => answer[field] === undefined);
  if (missing !== undefined) throw wrong(`${missing} is missing`);
  if (request.op === "status" && answer.turns?.length !== request.turns.length)
    throw wrong(`it has ${answer.turns?.length} turns, and the request has ${request.turns.length}`);
  if (request.op === "spawn" && taken.includes(answer.agent)) throw wrong("another agent has that id already");
  if (request.op === "send" && taken.includes(answer.turn)) throw wrong("another turn has that id already");
  return answer;
}
