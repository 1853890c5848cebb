// The requests that are answered at once, whether a worker or a coordinator makes them.
import type { RequestPayloads, RequestType, TaskEntry, TaskSend, TaskSpawn, TaskSpawned } from "@turnwire/protocol";
import { HostError, quote } from "../../base/errors.js";
import { denial } from "../../base/refusal.js";
import { COORDINATOR_TOOLS } from "../../base/tool-names.js";
import { treeOf } from "../agent/draft.js";
import { waitingOf } from "../agent/info.js";
import { isInFlight } from "../agent/settle.js";
import type { AgentState } from "../agent/state.js";
import { claimStep, updateStep, withStep } from "../approvals/plans.js";
import { descendantsOf, find } from "../supervisor/find.js";
import { requireFits, send } from "../supervisor/requests.js";
import { spawn } from "../supervisor/spawn.js";
import type { Supervisor } from "../supervisor/supervisor.js";
import { requireOwnTask } from "./bounds.js";
import { cancelTask } from "./cancel.js";
import { isFinished } from "./continue-task.js";

/** A request whose payload fits its schema. */
export type Asked = { [Type in RequestType]: { kind: Type; payload: RequestPayloads[Type] } }[RequestType];

/** What a request may have beside a prompt. It is kept in records, and sent again with each turn. */
const MAX_FIELDS_UNITS = 128 * 1024;

/** Refuses what doesn't fit its schema, is too large, or is the work of a tool that the agent is denied. */
export function admit(state: AgentState, request: { kind: RequestType; payload: object; problem?: string }): Asked {
  if (request.problem !== undefined) throw new HostError("invalid_request", `${request.kind}: ${request.problem}.`);
  const asked = request as Asked;
  const { denied = [], disabled = [] } = treeOf(state);
  const tool = COORDINATOR_TOOLS[asked.kind === "approval.request" ? asked.payload.kind : asked.kind];
  if (tool !== undefined && (denied.includes(tool) || disabled.includes(tool))) {
    throw new HostError("tool_denied", denial(tool, denied.includes(tool)));
  }
  const fields = asked.kind === "approval.request" ? {} : { ...asked.payload, prompt: undefined, text: undefined };
  if (JSON.stringify(fields).length > MAX_FIELDS_UNITS) {
    throw new HostError("request_too_large", "Beside its prompt, a request may have 128 KiB. Make it shorter.");
  }
  return asked;
}

export function act(
  s: Supervisor,
  id: string,
  asked: Exclude<Asked, { kind: "task.wait" | "approval.request" }>,
): object {
  switch (asked.kind) {
    case "task.spawn":
      return spawnTask(s, find(s, id), asked.payload);
    case "task.send":
      message(s, id, asked.payload);
      return {};
    case "task.cancel":
      cancelTask(s, requireOwnTask(s, id, asked.payload.task_id).spec.id, asked.payload.reason);
      return {};
    case "task.list":
      return { tasks: descendantsOf(s, id).flatMap((taskId) => entryOf(find(s, taskId))) };
    case "plan.step":
      return updateStep(s, id, asked.payload);
    case "usage.report":
      throw new HostError("invalid_request", "Only a worker's turn reports its usage.");
  }
}

function spawnTask(s: Supervisor, parent: AgentState, request: TaskSpawn): TaskSpawned {
  const { agent: name, prompt, usage, step_id: stepId, persona, workspace, base, scope } = request;
  const parentId = parent.spec.id;
  if (treeOf(parent).tokens?.turn !== undefined && usage === undefined) {
    throw new HostError("invalid_request", "Under a token budget, task.spawn needs usage: all that the turn has used.");
  }
  const id = unusedId(s, name);
  requireFits(prompt, s.parts.policyOf({ id, name, ancestors: [...parent.spec.ancestors, parentId], createdAt: 0 }));
  const heldFor = stepId === undefined ? undefined : claimStep(parent, stepId, name);
  const limits = { deniedTools: request.denied_tools, tokenBudget: request.token_budget };
  const used = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
  spawn(s, { id, name, env: parent.spec.env, persona, workspace, base, scope, stepId, ...limits }, parentId, {
    record: { heldFor },
    used,
  });
  s.amend(parentId, (d) => {
    const plan = withStep(d.tree.plan, stepId, { status: heldFor ? "pending" : "running", taskId: id });
    d.change({ tasks: [...(d.tree.tasks ?? []), id], plan });
    d.log({ type: "task.created", taskId: id, agent: name });
  });
  send(s, id, { commandId: "task", prompt, newRun: true });
  return { task_id: id, token_budget: treeOf(find(s, id)).tokens?.budget };
}

/** Short, since a model has to repeat it. */
function unusedId(s: Supervisor, name: string): string {
  const stem = name
    .slice(0, 100)
    .toWellFormed()
    .replace(/\p{Cc}/gu, "");
  let id = `${stem}-${s.ledger.nextCursor}`;
  while (s.agents.get(id) !== undefined) id += "x";
  return id;
}

function message(s: Supervisor, callerId: string, { task_id: taskId, text, usage }: TaskSend): void {
  const state = requireOwnTask(s, callerId, taskId);
  const { record, queue, policy } = state;
  const { maxTurns } = policy.limits;
  requireFits(text, policy);
  const used = usage && usage.input_tokens + usage.output_tokens;
  const byParent = state.spec.ancestors.at(-1) === callerId ? { used } : undefined;
  send(s, taskId, { commandId: `parent#message-${s.ledger.nextCursor}`, prompt: text, newRun: false, byParent }, () => {
    const turns = record.currentRunTurns + queue.length - (record.delivery?.stage === "running" ? 1 : 0);
    const maySteer = queue.length > 0 && (record.capabilities?.includes("steer") ?? true);
    if (maxTurns === 0 || turns < maxTurns || maySteer || isFinished(state)) return;
    const fix = "Wait for its outcome, and then continue it.";
    throw new HostError("max_turns", `The task ${quote(taskId)} has none of its ${maxTurns} turns left. ${fix}`);
  });
}

function entryOf(state: AgentState): TaskEntry[] {
  const { spec, record } = state;
  const { task } = treeOf(state);
  if (task === undefined) return [];
  const works = isInFlight(state) || state.queue.length === 0 ? "running" : "queued";
  const status = (task.ended && task.verdict?.status) || (waitingOf(record, state.queue.length) ? "waiting" : works);
  const parentId = spec.ancestors.at(-1) ?? "";
  return [{ task_id: spec.id, parent_id: parentId, agent: spec.name ?? "", status, step_id: spec.stepId }];
}
