export type {
  AgentDefinition,
  CommandDefinition,
  FactoryDefinition,
  HandlerDefinition,
  ThreadDefinition,
} from "./api/definitions.js";
export { HostError, type HostErrorCode } from "./api/errors.js";
export type * from "./api/host.js";
export type { AgentLimits, Limits } from "./api/limits.js";
export type { PruneObstacle, PruneOptions, SkippedAgent } from "./api/prune.js";
export type {
  AgentInfo,
  Approval,
  Failure,
  HostEvent,
  Outcome,
  ProcessState,
  Scope,
  Tokens,
  TurnState,
  TurnStatus,
  Waiting,
} from "./api/values.js";
export type { MaskedStream, Secrets } from "./base/secrets.js";
export { connectHost } from "./control/connect-host.js";
export type * from "./delegation/public.js";
export { openHost } from "./host/open-host.js";
export {
  DuplicateInvariantError,
  type InvariantViolation,
  InvariantViolationError,
  UnknownInvariantError,
} from "./invariants/errors.js";
export {
  createInvariantRegistry,
  type InvariantCheck,
  type InvariantRegistry,
  type InvariantResult,
  type InvariantVerdict,
} from "./invariants/registry.js";
export { invariants } from "./invariants/runtime-checks.js";
export type { Fleet } from "./launchers/fleet.js";
export type { Handler, Turn } from "./worker/turn.js";
