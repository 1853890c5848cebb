import type { AgentInfo, TurnState } from "../api/values.js";
import type { AgentRecord, AgentSpec } from "./state.js";

/** What callers see of an agent. */
export function infoOf(spec: AgentSpec, record: AgentRecord, openTurns: number): AgentInfo {
  const { process, origin, error, epoch, lifetimeTurns, currentRunTurns } = record;
  const { pid } = (record.launch?.handle ?? {}) as { pid?: number };
  return {
    id: spec.id,
    name: spec.name,
    command: spec.definition && [...spec.definition.command],
    session: spec.session,
    parent: spec.ancestors.at(-1),
    scope: spec.scope && { ...spec.scope },
    process,
    turn: turnState(record, openTurns),
    openTurns,
    origin,
    error: error && { ...error },
    pid,
    epoch,
    lifetimeTurns,
    currentRunTurns,
    capabilities: [...(record.capabilities ?? [])],
    createdAt: new Date(spec.createdAt).toISOString(),
    updatedAt: new Date(record.updatedAt).toISOString(),
  };
}

function turnState({ delivery, lastStatus }: AgentRecord, openTurns: number): TurnState {
  if (delivery?.ending !== undefined) return "canceling";
  if (delivery?.stage === "running") return "running";
  return openTurns > 0 ? "queued" : (lastStatus ?? "idle");
}
