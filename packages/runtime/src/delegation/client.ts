import type { RequestPayloads, RequestResults, RequestType, TaskWait, TaskWaited } from "@turnwire/protocol";
import type { Delegate, TaskOutcome, Waited } from "../base/delegation-values.js";
import { messageOf } from "../base/errors.js";
import { Refusal } from "../base/refusal.js";
import type { SchemaSources } from "../base/schema-sources.js";
import { type JsonSchema, toJsonSchema, withParsedValue } from "../base/standard-schema.js";
import { fromWire, toWire } from "../base/wire-keys.js";
import type { Delegation, Task } from "./delegation.js";

/** Sends one request to the host: over the wire from a worker, or as a call from a coordinator. */
export type Requester = <Type extends RequestType>(
  type: Type,
  payload: RequestPayloads[Type],
  signal: AbortSignal | undefined,
) => Promise<RequestResults[Type]>;

/** `sources` keeps the Standard Schemas of the tasks that the agent `agentId` spawns. */
export function createDelegation(
  request: Requester,
  delegates: readonly Delegate[],
  agentId: string,
  sources: SchemaSources,
): Delegation {
  const ask = async <Value>(
    type: RequestType,
    fields: object,
    options: { signal?: AbortSignal } = {},
  ): Promise<Value> => {
    const { signal, ...rest } = options;
    return fromWire(await request(type, toWire({ ...rest, ...fields }), signal));
  };
  const task = <Value>(taskId: string, tokenBudget?: number, schema?: unknown): Task<Value> => ({
    id: taskId,
    tokenBudget,
    async wait(options) {
      const { outcomes } = await ask<Waited>("task.wait", { taskIds: [taskId], again: true }, options);
      return withParsedValue(outcomes[0] as TaskOutcome<Value>, schema ?? sources.find({ agentId: taskId })?.standard);
    },
    send: async (text, options) => void (await ask("task.send", { taskId, text }, options)),
    cancel: async (options) => void (await ask("task.cancel", { taskId }, options)),
  });
  return {
    delegates,
    async spawn(agent, prompt, options) {
      const given = options?.outputSchema;
      const json = schemaForWire(given);
      const call = ask<{ taskId: string; tokenBudget?: number }>(
        "task.spawn",
        { agent, prompt, outputSchema: json },
        options,
      );
      const spawned = await (json
        ? sources.keep(agentId, { given, json }, call, ({ taskId }) => ({ agentId: taskId }))
        : call);
      return task(spawned.taskId, spawned.tokenBudget, given);
    },
    task: (id) => task(id),
    async wait({ signal, ...options } = {}) {
      const waited = fromWire<Waited>(await waitForAllOutcomes(request, toWire(options), signal));
      if (sources.isEmpty) return waited;
      return { ...waited, outcomes: await Promise.all(waited.outcomes.map((each) => parsedOutcome(each, sources))) };
    },
    listTasks: async (options) => (await ask<{ tasks: [] }>("task.list", {}, options)).tasks,
    ask: (approval, options) => ask("approval.request", approval, options),
    updateStep: (stepId, status, options) => ask("plan.step", { stepId, status }, options),
  };
}

/** Applies the Standard Schema that the task was spawned with, if this process has it. */
export function parsedOutcome(outcome: TaskOutcome, sources: SchemaSources): TaskOutcome | Promise<TaskOutcome> {
  return withParsedValue(outcome, sources.find({ agentId: outcome.taskId })?.standard);
}

/** Makes the outcomes in a tool's result fail as those of `wait` do. The value of a success stays JSON, for the model. */
export function withSchemaFailures(request: Requester, sources: SchemaSources): Requester {
  return async (type, payload, signal) => {
    const result = await request(type, payload, signal);
    if (type !== "task.wait" || sources.isEmpty) return result;
    const outcomes = (result as TaskWaited).outcomes.map(async (outcome) => {
      const parsed = await withParsedValue(outcome, sources.find({ agentId: outcome.task_id })?.standard);
      return parsed.status === "succeeded" ? outcome : parsed;
    });
    return { ...result, outcomes: await Promise.all(outcomes) };
  };
}

function schemaForWire(schema: unknown): JsonSchema | undefined {
  try {
    return toJsonSchema(schema) as JsonSchema | undefined;
  } catch (error) {
    throw new Refusal("invalid_request", `spawn: outputSchema: ${messageOf(error)}.`);
  }
}

/** Repeats task.wait until it has every outcome, because one reply has room for only a limited number of bytes. */
async function waitForAllOutcomes(
  request: Requester,
  wait: TaskWait,
  signal: AbortSignal | undefined,
): Promise<TaskWaited> {
  const whole = await request("task.wait", wait, signal);
  while (whole.pending.length > 0 && !wait.any && wait.timeout_ms === undefined) {
    const more = await request("task.wait", { task_ids: whole.pending, again: wait.again }, signal).catch((error) => {
      // The outcomes received so far are acknowledged and won't be sent again, so return them instead of throwing.
      if (whole.outcomes.length === 0) throw error;
    });
    if (more === undefined) break;
    whole.outcomes.push(...more.outcomes);
    whole.delivered.push(...more.delivered);
    whole.pending = more.pending;
  }
  return whole;
}
