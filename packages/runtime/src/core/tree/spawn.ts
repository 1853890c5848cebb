// Admitting a new agent. All the checks come before the first change.

import type { Workspace } from "../../base/definitions.js";
import { HostError, quote } from "../../base/errors.js";
import { FLEET, requirePortable } from "../../launchers/fleet.js";
import { treeOf } from "../agent/draft.js";
import { type AgentSpec, type AgentState, newRecord, newVolatileState, type Policy } from "../agent/state.js";
import { chargeUsage, newTokenAccount, sharesTokens, unaccounted } from "../agent/tokens.js";
import type { TaskRecord, TreeRecord } from "../agent/tree-state.js";
import { find } from "../ledger/context.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { inheritedDenies, requireInRoster, requireOpenTopic, requireScope } from "./bounds.js";
import { refill } from "./budgets.js";

/** What a spawn asks for. */
export type SpawnRequest = Omit<AgentSpec, "ancestors" | "createdAt" | "worktree"> & {
  workspace?: Workspace;
  base?: string;
};

/** A spawn that the parent itself makes. `used` is what its turn has used so far. */
export interface AsTask {
  record: TaskRecord;
  used: number;
}

export function spawn(context: Supervisor, requested: SpawnRequest, parentId?: string, task?: AsTask): AgentSpec {
  const { workspace, base, ...given } = requested;
  if (context.agents.get(given.id) !== undefined) {
    const fix = "Send that agent a follow-up, or choose another id.";
    throw new HostError("agent_exists", `The id ${quote(given.id)} is taken. ${fix}`);
  }
  const parent = parentId === undefined ? undefined : find(context, parentId);
  const spec: AgentSpec = { ...given, ancestors: [], createdAt: context.parts.clock.wall() };
  if (parent !== undefined) {
    const { session, scope, ancestors, id } = parent.spec;
    requireInRoster(parent, spec.name, task !== undefined);
    requireScope(scope, given.scope);
    Object.assign(spec, { session, scope, ancestors: [...ancestors, id] });
    requireRoom(context, spec);
    admitChild(context, parent);
  }
  requireOpenTopic(context, spec.scope);
  const policy = context.parts.policyOf(spec);
  if (workspace === "worktree" || policy.workspace === "worktree") spec.worktree = { base };
  else if (base !== undefined) {
    throw new HostError(
      "invalid_argument",
      'A base is only for a worktree. Set workspace to "worktree", or leave it out.',
    );
  }
  // A worktree is a copy of the parent's working tree, which may be on a node too.
  if (policy.launcher === FLEET || (spec.worktree && parent?.policy.launcher === FLEET)) requirePortable(spec);
  const granted = parent && grant(context, parent, spec, policy, task);
  const budget = granted ?? spec.tokenBudget;

  const tokens = budget === undefined ? undefined : newTokenAccount(budget, granted !== undefined);
  const tree: TreeRecord | undefined = (tokens ?? task) && { tokens, task: task?.record };
  const record = { ...newRecord(spec.createdAt), tree };
  if (parent !== undefined) context.apply(find(context, spec.ancestors[0] ?? ""), { type: "adoptChild" });
  context.ledger.create(spec);
  const input = {
    type: "spawned",
    ticket: context.ledger.nextCursor,
    inherited: inheritedDenies(context, spec),
  } as const;
  context.apply({ spec, policy, record, queue: [], live: newVolatileState() }, input);
  // The worker starts while the caller prepares its prompt, but no other is evicted for that.
  // A command has its prompt ready, and a worker that died before that came would be started twice.
  if (task === undefined && spec.caller === undefined && context.agents.scheduler.hasRoom)
    context.apply(find(context, spec.id), { type: "launch" });
  return spec;
}

export function requireOpenParent(parent: AgentState): void {
  const { id } = parent.spec;
  const { task } = treeOf(parent);
  if (task?.ended || task?.closed)
    throw new HostError("task_ended", `The parent ${quote(id)} is a task that has ended. Continue it first.`);
  if (parent.record.stopped) {
    const fix = parent.spec.coordinator ? "Open it again first." : "Send it a prompt first.";
    throw new HostError("parent_stopped", `The parent ${quote(id)} was stopped. ${fix}`);
  }
}

export function admitChild(context: Supervisor, parent: AgentState): void {
  const { id } = parent.spec;
  const { maxChildren } = context.parts.limits;
  requireOpenParent(parent);
  if (context.agents.liveChildren(id).size >= maxChildren) {
    const fix = "Wait for one to end, or cancel one.";
    throw new HostError("width_exceeded", `${quote(id)} has ${maxChildren} live children (maxChildren). ${fix}`);
  }
}

function requireRoom(context: Supervisor, { ancestors }: AgentSpec): void {
  const { maxDepth, maxTreeSize } = context.parts.limits;
  const fix = "A retry won't help: do the work without a new agent.";
  if (ancestors.length > maxDepth) {
    throw new HostError("depth_exceeded", `A tree may be ${maxDepth} deep (maxDepth). ${fix}`);
  }
  if (find(context, ancestors[0] ?? "").record.descendants + 1 >= maxTreeSize) {
    throw new HostError("tree_exceeded", `This tree has had its ${maxTreeSize} agents (maxTreeSize). ${fix}`);
  }
}

/** Takes the child's tokens from the parent, if that has a budget. It is the last check, and the first change. */
function grant(
  context: Supervisor,
  parent: AgentState,
  child: AgentSpec,
  policy: Policy,
  task?: AsTask,
): number | undefined {
  if (sharesTokens(parent)) refill(context, parent.spec.id, 2);
  const { tokens } = treeOf(find(context, parent.spec.id));
  if (tokens === undefined) return undefined;
  const account = task === undefined ? tokens : chargeUsage(tokens, task.used);
  // A turn learns of a smaller budget only in the reply to its own request.
  const left = account.free - (task === undefined ? unaccounted(account) : 0);
  const half = Math.floor(left / 2);
  const amount = Math.min(half, child.tokenBudget ?? half, policy.tokenBudget ?? half);
  if (amount === 0) {
    const why =
      half > 0
        ? "A budget of 0 tokens would let the child do nothing. Ask for more."
        : `${quote(parent.spec.id)} has no tokens to give. What its running turn and its children don't use comes back when they end.`;
    throw new HostError("budget_exhausted", why);
  }
  const after = { ...account, free: account.free - amount, reserved: account.reserved + amount };
  context.amend(parent.spec.id, (draft) => draft.updateTree({ tokens: after }));
  return amount;
}
