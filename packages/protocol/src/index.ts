export { type Decoded, decode } from "./framing/decode.js";
export { encode } from "./framing/encode.js";
export { type Frame, LineSplitter, MAX_LINE_BYTES } from "./framing/line-splitter.js";
export type * from "./messages/approvals.js";
export type * from "./messages/commands.js";
export { type Counters, isCount } from "./messages/counters.js";
export type { Envelope, Message, Text } from "./messages/envelope.js";
export type * from "./messages/events.js";
export {
  LAUNCH_DEFAULTS,
  type Launch,
  MAX_SUMMARY_BYTES,
  TRUNCATION_MARKER,
  type Transport,
} from "./messages/launch.js";
export type { TurnPolicy } from "./messages/policy.js";
export {
  REQUEST_CAPABILITIES,
  type RequestAck,
  type RequestPayloads,
  type RequestReply,
  type RequestResults,
  type RequestType,
} from "./messages/requests.js";
export {
  MAX_STEP_BYTES,
  type Resume,
  type StepList,
  type StepSave,
  type StepsListed,
  type TurnWaiting,
} from "./messages/resume.js";
export type { Script, ScriptStep } from "./messages/script.js";
export { type AgentExited, type AgentShutdown, CAUSES, type Cause, ORIGINS, type Origin } from "./messages/shutdown.js";
export type * from "./messages/tasks.js";
export type * from "./messages/turn-values.js";
export { formatScript, parseScript } from "./script.js";
export type { Validated } from "./validation/explain.js";
export { isCommandType, isEventType, isRequestType, validate } from "./validation/validate.js";
