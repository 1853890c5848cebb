// Admitting a new agent. All the checks come before the first change.

import type { Workspace } from "../../base/definitions.js";
import { HostError, quote } from "../../base/errors.js";
import { FLEET, requirePortable } from "../../launchers/fleet.js";
import { treeOf } from "../agent/draft.js";
import { type AgentSpec, type AgentState, newLive, newRecord, type Policy } from "../agent/state.js";
import { account, newPurse, sharesTokens, unaccounted } from "../agent/tokens.js";
import type { TaskRecord, TreeRecord } from "../agent/tree-state.js";
import { inheritedDenies, requireInRoster, requireOpenTopic, requireScope } from "../tree/bounds.js";
import { refill } from "../tree/budgets.js";
import { find } from "./find.js";
import type { Supervisor } from "./supervisor.js";

/** What a spawn asks for. */
export type Wanted = Omit<AgentSpec, "ancestors" | "createdAt" | "worktree"> & { workspace?: Workspace; base?: string };

/** A spawn that the parent itself makes. `used` is what its turn has used so far. */
export interface AsTask {
  record: TaskRecord;
  used: number;
}

export function spawn(s: Supervisor, wanted: Wanted, parentId?: string, task?: AsTask): AgentSpec {
  const { workspace, base, ...given } = wanted;
  if (s.agents.get(given.id) !== undefined) {
    const mend = "Send that agent a follow-up, or choose another id.";
    throw new HostError("agent_exists", `The id ${quote(given.id)} is taken. ${mend}`);
  }
  const parent = parentId === undefined ? undefined : find(s, parentId);
  const spec: AgentSpec = { ...given, ancestors: [], createdAt: s.parts.clock.wall() };
  if (parent !== undefined) {
    const { session, scope, ancestors, id } = parent.spec;
    requireInRoster(parent, spec.name, task !== undefined);
    requireScope(scope, given.scope);
    Object.assign(spec, { session, scope, ancestors: [...ancestors, id] });
    requireRoom(s, spec);
    admitChild(s, parent);
  }
  requireOpenTopic(s, spec.scope);
  const policy = s.parts.policyOf(spec);
  if (workspace === "worktree" || policy.workspace === "worktree") spec.worktree = { base };
  else if (base !== undefined) {
    throw new HostError(
      "invalid_argument",
      'A base is only for a worktree. Set workspace to "worktree", or leave it out.',
    );
  }
  // A worktree is a copy of the parent's working tree, which may be on a node too.
  if (policy.launcher === FLEET || (spec.worktree && parent?.policy.launcher === FLEET)) requirePortable(spec);
  const granted = parent && grant(s, parent, spec, policy, task);
  const budget = granted ?? spec.tokenBudget;

  const tokens = budget === undefined ? undefined : newPurse(budget, granted !== undefined);
  const tree: TreeRecord | undefined = (tokens ?? task) && { tokens, task: task?.record };
  const record = { ...newRecord(spec.createdAt), tree };
  if (parent !== undefined) s.apply(find(s, spec.ancestors[0] ?? ""), { type: "adoptChild" });
  s.ledger.create(spec);
  const input = { type: "spawned", ticket: s.ledger.nextCursor, inherited: inheritedDenies(s, spec) } as const;
  s.apply({ spec, policy, record, queue: [], live: newLive() }, input);
  // The worker starts while the caller prepares its prompt, but no other is evicted for that.
  // A command has its prompt ready, and a worker that died before that came would be started twice.
  if (task === undefined && spec.caller === undefined && s.agents.scheduler.hasRoom)
    s.apply(find(s, spec.id), { type: "launch" });
  return spec;
}

export function requireOpenParent(parent: AgentState): void {
  const { id } = parent.spec;
  const { task } = treeOf(parent);
  if (task?.ended || task?.closed)
    throw new HostError("task_ended", `The parent ${quote(id)} is a task that has ended. Continue it first.`);
  if (parent.record.stopped) {
    const mend = parent.spec.coordinator ? "Open it again first." : "Send it a prompt first.";
    throw new HostError("parent_stopped", `The parent ${quote(id)} was stopped. ${mend}`);
  }
}

export function admitChild(s: Supervisor, parent: AgentState): void {
  const { id } = parent.spec;
  const { maxChildren } = s.parts.limits;
  requireOpenParent(parent);
  if (s.agents.liveChildren(id).size >= maxChildren) {
    const mend = "Wait for one to end, or cancel one.";
    throw new HostError("width_exceeded", `${quote(id)} has ${maxChildren} live children (maxChildren). ${mend}`);
  }
}

function requireRoom(s: Supervisor, { ancestors }: AgentSpec): void {
  const { maxDepth, maxTreeSize } = s.parts.limits;
  const mend = "A retry won't help: do the work without a new agent.";
  if (ancestors.length > maxDepth) {
    throw new HostError("depth_exceeded", `A tree may be ${maxDepth} deep (maxDepth). ${mend}`);
  }
  if (find(s, ancestors[0] ?? "").record.descendants + 1 >= maxTreeSize) {
    throw new HostError("tree_exceeded", `This tree has had its ${maxTreeSize} agents (maxTreeSize). ${mend}`);
  }
}

/** Takes the child's tokens from the parent, if that has a budget. It is the last check, and the first change. */
function grant(s: Supervisor, parent: AgentState, child: AgentSpec, policy: Policy, task?: AsTask): number | undefined {
  if (sharesTokens(parent)) refill(s, parent.spec.id, 2);
  const { tokens } = treeOf(find(s, parent.spec.id));
  if (tokens === undefined) return undefined;
  const purse = task === undefined ? tokens : account(tokens, task.used);
  // A turn learns of a smaller budget only in the reply to its own request.
  const left = purse.free - (task === undefined ? unaccounted(purse) : 0);
  const half = Math.floor(left / 2);
  const amount = Math.min(half, child.tokenBudget ?? half, policy.tokenBudget ?? half);
  if (amount === 0) {
    const why =
      half > 0
        ? "A budget of 0 tokens would let the child do nothing. Ask for more."
        : `${quote(parent.spec.id)} has no tokens to give. What its running turn and its children don't use comes back when they end.`;
    throw new HostError("budget_exhausted", why);
  }
  const after = { ...purse, free: purse.free - amount, reserved: purse.reserved + amount };
  s.amend(parent.spec.id, (d) => d.change({ tokens: after }));
  return amount;
}
