// The bounds that a child inherits from its parent: the roster of agents that it may use, the scope, and denied tools.

import type { Delegate } from "../../base/delegation-values.js";
import { HostError, quote } from "../../base/errors.js";
import type { Scope } from "../../base/values.js";
import type { AgentSpec, AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { type Context, find } from "../ledger/context.js";

const SCOPE_KEYS = ["tenant", "project", "topic"] as const;

export function rosterOf(state: AgentState): Delegate[] | undefined {
  return treeOf(state).coordination?.delegates ?? state.policy.delegates;
}

export function describeRoster(roster: readonly Delegate[]): string {
  if (roster.length === 0) return "This agent has no delegates, so it must do the work itself.";
  return `The roster is: ${roster.map(({ name }) => quote(name)).join(", ")}.`;
}

/** A parent without a roster can spawn nothing itself, but the host's caller can give it any child. */
export function requireInRoster(parent: AgentState, name: string | undefined, byParent: boolean): void {
  const roster = rosterOf(parent) ?? (byParent ? [] : undefined);
  if (roster === undefined || roster.some((delegate) => delegate.name === name)) return;
  const what = name === undefined ? "A command" : quote(name);
  throw new HostError("not_in_roster", `${what} is not in the roster. ${describeRoster(roster)}`);
}

export function requireScope(scope: Scope | undefined, requested: Scope | undefined): void {
  const key = SCOPE_KEYS.find((each) => requested?.[each] !== undefined && requested[each] !== scope?.[each]);
  if (key === undefined) return;
  const where = scope?.[key] === undefined ? `no ${key}` : `the ${key} ${quote(scope[key])}`;
  const message = `This tree is in ${where}, and can't reach the ${key} ${quote(requested?.[key] ?? "")}. Leave out the scope.`;
  throw new HostError("scope_mismatch", message);
}

export function topicKey(scope: Scope): string {
  return JSON.stringify(SCOPE_KEYS.map((key) => scope[key] ?? null));
}

export function requireOpenTopic({ ledger, store }: Context, scope: Scope | undefined): void {
  if (scope?.topic === undefined) return;
  const key = topicKey(scope);
  if (!ledger.pending.closedTopics.includes(key) && !store.isTopicClosed(key)) return;
  throw new HostError(
    "topic_closed",
    `The topic ${quote(scope.topic)} is closed, and takes no new agent. A retry won't help.`,
  );
}

/**
 * Returns the tools that the ancestors deny. It also reads their definitions, which may have changed since they last
 * ran.
 */
export function inheritedDenies(context: Context, { ancestors }: AgentSpec): string[] {
  return ancestors.flatMap((id) => {
    const ancestor = find(context, id);
    return [...(treeOf(ancestor).denied ?? []), ...(ancestor.policy.deniedTools ?? [])];
  });
}

/**
 * Returns a task below the caller. Every refusal has the same message, so that it reveals nothing about other trees.
 */
export function requireOwnTask(context: Context, callerId: string, taskId: string): AgentState {
  const task = /[\p{Cc}\p{Cs}]/u.test(taskId) ? undefined : context.agents.get(taskId);
  if (task !== undefined && treeOf(task).task && task.spec.ancestors.includes(callerId)) return find(context, taskId);
  const fix = "Use an id that create_task gave, or look in agent_task_list.";
  throw new HostError("not_your_task", `${quote(taskId)} is not a task of this agent or of one below it. ${fix}`);
}
