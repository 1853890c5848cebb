// The requests that are answered at once, whether a worker or a coordinator makes them.

import type { RequestPayloads, RequestType, TaskEntry, TaskSend, TaskSpawn, TaskSpawned } from "@turnwire/protocol";
import { HostError, quote } from "../../base/errors.js";
import { schemaProblem } from "../../base/output-schema.js";
import { denial } from "../../base/refusal.js";
import type { JsonSchema } from "../../base/standard-schema.js";
import { COORDINATOR_TOOLS } from "../../base/tool-names.js";
import { isInFlight } from "../agent/end-turn.js";
import { waitingOf } from "../agent/info.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import { type Context, descendantsOf, find } from "../ledger/context.js";
import { requireOwnTask } from "./bounds.js";
import { requireFits, send } from "./caller-requests.js";
import { cancelTask } from "./cancel.js";
import { isFinished } from "./continue-task.js";
import { claimStep, updateStep, withStep } from "./plans.js";
import { spawn } from "./spawn.js";

/** A request whose payload fits its schema. */
export type ValidRequest = { [Type in RequestType]: { kind: Type; payload: RequestPayloads[Type] } }[RequestType];

/** A request that is answered at once. */
export type ImmediateRequest = Exclude<ValidRequest, { kind: "task.wait" | "approval.request" }>;

/** This caps a request's fields other than its prompt, because they are stored in records and sent with each turn. */
const MAX_FIELDS_UNITS = 128 * 1024;

/** Refuses what doesn't fit its schema, is too large, or is the work of a tool that the agent is denied. */
export function admit(
  state: AgentState,
  request: { kind: RequestType; payload: object; problem?: string },
): ValidRequest {
  if (request.problem !== undefined) throw new HostError("invalid_request", `${request.kind}: ${request.problem}.`);
  const valid = request as ValidRequest;
  const { denied = [], disabled = [] } = treeOf(state);
  const tool = COORDINATOR_TOOLS[valid.kind === "approval.request" ? valid.payload.kind : valid.kind];
  if (tool !== undefined && (denied.includes(tool) || disabled.includes(tool))) {
    throw new HostError("tool_denied", denial(tool, denied.includes(tool)));
  }
  const fields = valid.kind === "approval.request" ? {} : { ...valid.payload, prompt: undefined, text: undefined };
  if (JSON.stringify(fields).length > MAX_FIELDS_UNITS) {
    throw new HostError("request_too_large", "Beside its prompt, a request may have 128 KiB. Make it shorter.");
  }
  return valid;
}

export function act(context: Context, id: string, valid: ImmediateRequest): object {
  switch (valid.kind) {
    case "task.spawn":
      return spawnTask(context, find(context, id), valid.payload);
    case "task.send":
      message(context, id, valid.payload);
      return {};
    case "task.cancel":
      cancelTask(context, requireOwnTask(context, id, valid.payload.task_id).spec.id, valid.payload.reason);
      return {};
    case "task.list":
      return { tasks: descendantsOf(context, id).flatMap((taskId) => entryOf(find(context, taskId))) };
    case "plan.step":
      return updateStep(context, id, valid.payload);
    case "usage.report":
      throw new HostError("invalid_request", "Only a worker's turn reports its usage.");
    case "step.save":
    case "step.list":
      throw new HostError("invalid_request", "Only a worker's turn has steps.");
  }
}

function spawnTask(context: Context, parent: AgentState, request: TaskSpawn): TaskSpawned {
  const { agent: name, prompt, usage, step_id: stepId, persona, workspace, base, scope } = request;
  const parentId = parent.spec.id;
  if (treeOf(parent).tokens?.turn !== undefined && usage === undefined) {
    throw new HostError("invalid_request", "Under a token budget, task.spawn needs usage: all that the turn has used.");
  }
  const outputSchema = request.output_schema as JsonSchema | undefined;
  const problem = outputSchema && schemaProblem(outputSchema);
  if (problem !== undefined) throw new HostError("invalid_request", `The output schema ${problem}.`);
  const id = unusedId(context, name);
  requireFits(prompt, context.policyOf({ id, name, ancestors: [...parent.spec.ancestors, parentId], createdAt: 0 }));
  const heldFor = stepId === undefined ? undefined : claimStep(parent, stepId, name);
  const limits = {
    deniedTools: request.denied_tools,
    tokenBudget: request.token_budget,
    outputSchema: structuredClone(outputSchema),
  };
  const used = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
  spawn(context, { id, name, env: parent.spec.env, persona, workspace, base, scope, stepId, ...limits }, parentId, {
    record: { heldFor },
    used,
  });
  const plan = withStep(treeOf(find(context, parentId)).plan, stepId, {
    status: heldFor ? "pending" : "running",
    taskId: id,
  });
  context.apply(parentId, { type: "taskCreated", taskId: id, agent: name, plan });
  send(context, id, { commandId: "task", prompt, newRun: true });
  return { task_id: id, token_budget: treeOf(find(context, id)).tokens?.budget };
}

/** Makes an id for a task. It is short, because a model has to repeat it. */
function unusedId(context: Context, name: string): string {
  const stem = name
    .slice(0, 100)
    .toWellFormed()
    .replace(/\p{Cc}/gu, "");
  let id = `${stem}-${context.ledger.nextCursor}`;
  while (context.agents.get(id) !== undefined) id += "x";
  return id;
}

function message(context: Context, callerId: string, { task_id: taskId, text, usage }: TaskSend): void {
  const state = requireOwnTask(context, callerId, taskId);
  const { record, queue, policy } = state;
  const { maxTurns } = policy.limits;
  requireFits(text, policy);
  const used = usage && usage.input_tokens + usage.output_tokens;
  const byParent = state.spec.ancestors.at(-1) === callerId ? { used } : undefined;
  send(
    context,
    taskId,
    { commandId: `parent#message-${context.ledger.nextCursor}`, prompt: text, newRun: false, byParent },
    () => {
      const turns = record.currentRunTurns + queue.length - (record.delivery?.stage === "running" ? 1 : 0);
      const maySteer = queue.length > 0 && (record.capabilities?.includes("steer") ?? true);
      if (maxTurns === 0 || turns < maxTurns || maySteer || isFinished(state)) return;
      const fix = "Wait for its outcome, and then continue it.";
      throw new HostError("max_turns", `The task ${quote(taskId)} has none of its ${maxTurns} turns left. ${fix}`);
    },
  );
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
