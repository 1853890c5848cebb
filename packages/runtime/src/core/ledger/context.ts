// Finding agents inside a transaction, which the store doesn't yet reflect.

import { HostError, quote } from "../../base/errors.js";
import type { AgentSpec, AgentState } from "../agent/state.js";
import type { Supervisor } from "../supervisor/supervisor.js";

export function lookUp({ agents, ledger }: Supervisor, id: string): AgentState | undefined {
  return ledger.pending.removed.includes(id) ? undefined : agents.get(id);
}

export function find(context: Supervisor, id: string): AgentState {
  const state = lookUp(context, id);
  if (state === undefined) throw new HostError("unknown_agent", `There is no agent ${quote(id)}.`);
  return state;
}

export function agentsWhere(context: Supervisor, filter: { parent: string } | { session: string }): string[] {
  const { created, removed } = context.ledger.pending;
  const matches = (spec: AgentSpec): boolean =>
    "parent" in filter ? spec.ancestors.at(-1) === filter.parent : spec.session === filter.session;
  const stored = context.parts.store.agentIds(filter).filter((id) => !removed.includes(id));
  return [...stored, ...created.filter(matches).map((spec) => spec.id)];
}

/** Each parent before its children. */
export function descendantsOf(context: Supervisor, id: string): string[] {
  const ids = [id];
  for (const parent of ids) for (const child of agentsWhere(context, { parent })) ids.push(child);
  return ids.slice(1);
}
