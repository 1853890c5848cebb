import { commandTypes, eventTypes, validators } from "../../generated/wire.js";
import type { CommandType } from "../messages/commands.js";
import type { EventType } from "../messages/events.js";
import { REQUEST_CAPABILITIES, type RequestType } from "../messages/requests.js";
import { runValidator, type Validated } from "./explain.js";
import type { WireTypes } from "./schema-types.js";

const commands: ReadonlySet<string> = new Set(commandTypes);
const events: ReadonlySet<string> = new Set(eventTypes);

/** Whether this version defines a command of this type. */
export function isCommandType(type: string): type is CommandType {
  return commands.has(type);
}

/** Whether this version defines an event of this type. */
export function isEventType(type: string): type is EventType {
  return events.has(type);
}

/** Whether an event of this type asks the host for a reply. */
export function isRequestType(type: string): type is RequestType {
  return Object.hasOwn(REQUEST_CAPABILITIES, type);
}

/** Checks a value against a schema: `envelope`, `counters`, `launch`, `script`, or a message type for its payload. */
export function validate<Name extends keyof WireTypes>(schema: Name, value: unknown): Validated<WireTypes[Name]> {
  return runValidator(validators[schema], value, commands.has(schema) || events.has(schema) ? "payload" : schema);
}
