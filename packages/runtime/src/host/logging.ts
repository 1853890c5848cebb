import type { Logger } from "../base/logger.js";
import type { HostEvent } from "../base/values.js";

const LEVELS = ["debug", "info", "warn", "error"] as const;

const SILENCE: Logger = { debug() {}, info() {}, warn() {}, error() {} };

/** Wraps the user's logger so that it can't throw. Without a logger, it returns one that does nothing. */
export function safeLogger(logger: Logger | undefined): Logger {
  if (logger === undefined) return SILENCE;
  const method = (level: keyof Logger) => (fields: object, message: string) => {
    try {
      logger[level](fields, message);
    } catch {
      // There is nowhere left to report it.
    }
  };
  return Object.fromEntries(LEVELS.map((level) => [level, method(level)])) as Logger;
}

/** Logs a host event. Prompts and output are never logged. */
export function logEvent(logger: Logger, event: HostEvent): void {
  if (logger === SILENCE) return;
  const { agentId } = event;
  if (event.type === "process") {
    const { state, origin, error } = event;
    logger[error ? "warn" : "info"]({ agentId, state, origin, error }, `The worker's state is ${state}.`);
  } else if (event.type === "turn.ended") {
    const { status, cause, origin, error } = event.outcome;
    const fields = { agentId, commandId: event.commandId, status, cause, origin, error };
    logger[error ? "warn" : "info"](fields, `The turn has ended as ${status}.`);
  } else if (event.type === "turn.queued" || event.type === "turn.started") {
    logger.debug({ agentId, commandId: event.commandId }, `The turn is ${event.type.slice("turn.".length)}.`);
  } else if (event.type === "approval.requested") {
    const { id: approvalId, agentId: asker, request } = event.approval;
    logger.info({ agentId: asker, approvalId, kind: request.kind }, `The agent asks for a decision (${approvalId}).`);
  } else if (event.type === "diagnostic") {
    logger.warn({ agentId }, event.text);
  }
}
