// Spawning an agent. All checks come before the first change, so that a refusal leaves nothing behind.

import type { Workspace } from "../../base/definitions.js";
import { HostError, quote } from "../../base/errors.js";
import { type AgentSpec, type AgentState, newRecord, newVolatileState, type Policy, treeOf } from "../agent/state.js";
import { chargeUsage, newTokenAccount, sharesTokens, unaccounted } from "../agent/tokens.js";
import type { TaskRecord, TreeRecord } from "../agent/tree-state.js";
import { requirePortable } from "../launcher.js";
import { type Context, find } from "../ledger/context.js";
import { inheritedDenies, requireInRoster, requireOpenTopic, requireScope } from "./bounds.js";
import { refill } from "./budgets.js";

/** What a spawn asks for. */
export type SpawnRequest = Omit<AgentSpec, "ancestors" | "createdAt" | "worktree"> & {
  workspace?: Workspace;
  base?: string;
};

/** Marks a spawn that the parent itself asks for. `used` is the tokens that the parent's turn has used so far. */
export interface AsTask {
  record: TaskRecord;
  used: number;
}

export function spawn(context: Context, requested: SpawnRequest, parentId?: string, task?: AsTask): AgentSpec {
  const { workspace, base, ...given } = requested;
  if (context.agents.get(given.id) !== undefined) {
    const fix = "Send that agent a follow-up, or choose another id.";
    throw new HostError("agent_exists", `The id ${quote(given.id)} is taken. ${fix}`);
  }
  const parent = parentId === undefined ? undefined : find(context, parentId);
  // With the spread in front, V8 would give each agent a layout of its own.
  const spec: AgentSpec = { ancestors: [], createdAt: context.clock.wall(), ...given };
  if (parent !== undefined) {
    const { session, scope, ancestors, id } = parent.spec;
    requireInRoster(parent, spec.name, task !== undefined);
    requireScope(scope, given.scope);
    Object.assign(spec, { session, scope, ancestors: [...ancestors, id] });
    requireRoom(context, spec);
    admitChild(context, parent);
  }
  requireOpenTopic(context, spec.scope);
  const policy = context.policyOf(spec);
  if (workspace === "worktree" || policy.workspace === "worktree") spec.worktree = { base };
  else if (base !== undefined) {
    throw new HostError(
      "invalid_argument",
      'A base is only for a worktree. Set workspace to "worktree", or leave it out.',
    );
  }
  // A worktree is a copy of the parent's working tree, which may be on a node too.
  const isRemote = ({ launcher }: Policy): boolean => context.traitsOf(launcher).isRemote;
  if (isRemote(policy) || (spec.worktree && parent && isRemote(parent.policy))) requirePortable(spec);
  const granted = parent && grant(context, parent, spec, policy, task);
  const budget = granted ?? spec.tokenBudget;

  const tokens = budget === undefined ? undefined : newTokenAccount(budget, granted !== undefined);
  const tree: TreeRecord | undefined = (tokens ?? task) && { tokens, task: task?.record };
  const record = { tree, ...newRecord(spec.createdAt) };
  const [rootId, branchId] = spec.ancestors;
  if (rootId !== undefined) context.apply(rootId, { type: "descendantAdded" });
  if (branchId !== undefined && find(context, rootId ?? "").spec.coordinator)
    context.apply(branchId, { type: "descendantAdded" });
  context.ledger.create(spec);
  const input = {
    type: "spawned",
    ticket: context.ledger.nextCursor,
    inherited: inheritedDenies(context, spec),
  } as const;
  context.apply({ spec, policy, record, queue: [], live: newVolatileState() }, input);
  // Start the worker while the caller prepares its prompt, if no other worker has to be evicted for that. A command of
  // the command line has its prompt ready, and a worker that died before that prompt came would be started twice.
  if (task === undefined && spec.caller === undefined && context.agents.scheduler.hasRoom)
    context.apply(spec.id, { type: "launch" });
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

export function admitChild(context: Context, parent: AgentState): void {
  const { id } = parent.spec;
  const { maxChildren } = context.limits;
  requireOpenParent(parent);
  if (context.agents.liveChildren(id).size >= maxChildren) {
    const fix = "Wait for one to end, or cancel one.";
    throw new HostError("width_exceeded", `${quote(id)} has ${maxChildren} live children (maxChildren). ${fix}`);
  }
}

function requireRoom(context: Context, { ancestors }: AgentSpec): void {
  const { maxDepth, maxTreeSize } = context.limits;
  const fix = "A retry won't help: do the work without a new agent.";
  if (ancestors.length > maxDepth) {
    throw new HostError("depth_exceeded", `A tree may be ${maxDepth} deep (maxDepth). ${fix}`);
  }
  const root = find(context, ancestors[0] ?? "");
  if (root.spec.coordinator) {
    // A coordinator lives for as long as its caller likes, so only its live children and their descendants count.
    let size = 1;
    for (const id of context.agents.liveChildren(root.spec.id)) size += 1 + find(context, id).record.descendants;
    if (size < maxTreeSize) return;
    const message = `This coordinator's unfinished tasks have had ${maxTreeSize} agents (maxTreeSize).`;
    throw new HostError("tree_exceeded", `${message} Wait for one of those tasks to end, or cancel one.`);
  }
  if (root.record.descendants + 1 >= maxTreeSize) {
    throw new HostError("tree_exceeded", `This tree has had its ${maxTreeSize} agents (maxTreeSize). ${fix}`);
  }
}

/**
 * Takes the child's tokens from the parent, if the parent has a budget. It can refuse, so call it after all other
 * checks.
 */
function grant(
  context: Context,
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
  if (task !== undefined) context.apply(parent.spec.id, { type: "charge", used: task.used });
  context.apply(parent.spec.id, { type: "moveTokens", side: "parent", amount });
  return amount;
}
