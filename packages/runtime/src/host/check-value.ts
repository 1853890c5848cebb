// Checks a turn's value against its output schema before the core sees the result. That needs a time limit, and may
// have to wait, and so can't be a part of the core.
import { isDeepStrictEqual } from "node:util";
import { jsonIn } from "../base/json-text.js";
import { standardMismatch, valueMismatch } from "../base/output-schema.js";
import type { Bound, SchemaSources } from "../base/schema-sources.js";
import { type JsonSchema, misfitMessage, type StandardSchema, sourceOf } from "../base/standard-schema.js";
import { NOTICE_SUFFIX } from "../core/agent/end-turn.js";
import type { Observation } from "../core/agent/machine.js";
import type { ReadResult, WorkerEvent } from "../core/agent/read-event.js";
import { type AgentState, treeOf } from "../core/agent/state.js";
import { valueProblem } from "../worker/returned-value.js";
import type { Loop } from "./loop.js";

/** How long an asynchronous check may hold up a worker's messages. */
const ASYNC_CHECK_MS = 10_000;
const TOO_SLOW = `Checking it took more than ${ASYNC_CHECK_MS / 1000} s. Make the schema's asynchronous checks faster.`;

type Success = WorkerEvent & { result: ReadResult };

/** Passes the workers' observations to the core, and turns each success whose value doesn't fit into a failure. */
export class ValueChecks {
  readonly #loop: Loop;
  readonly #sources: SchemaSources;
  /** For each agent whose result is being checked, the observations that have come after that result. */
  readonly #held = new Map<string, [epoch: number, input: Observation][]>();

  constructor(loop: Loop, sources: SchemaSources) {
    this.#loop = loop;
    this.#sources = sources;
  }

  observe(id: string, epoch: number, input: Observation): void {
    const { supervisor } = this.#loop;
    if (this.#held.size > 0 && this.#held.has(id)) {
      this.#held.get(id)?.push([epoch, input]);
      // Restart the worker's timeouts, because the host is holding its messages back.
      supervisor.observe(id, epoch, { type: "resumed" });
      return;
    }
    if (input.type === "events") {
      for (const event of input.events) {
        if (!isSuccess(event)) continue;
        const checked = this.#check(id, event.result);
        if (checked instanceof Promise) {
          this.#hold(id, epoch, input, event, checked);
          return;
        }
        event.result = checked;
      }
    }
    supervisor.observe(id, epoch, input);
  }

  #hold(
    id: string,
    epoch: number,
    input: Observation & { type: "events" },
    event: Success,
    checked: Promise<ReadResult>,
  ): void {
    const { supervisor } = this.#loop;
    const at = input.events.indexOf(event);
    const later: [number, Observation][] = [[epoch, { ...input, events: input.events.slice(at + 1) }]];
    this.#held.set(id, later);
    supervisor.observe(id, epoch, { ...input, events: input.events.slice(0, at) });
    supervisor.observe(id, epoch, { type: "resumed" });
    const timer = setTimeout(() => release(failed(event.result, misfitMessage(TOO_SLOW))), ASYNC_CHECK_MS).unref();
    const release = (result: ReadResult): void => {
      clearTimeout(timer);
      this.#loop.input(() => {
        if (this.#held.get(id) !== later) return;
        this.#held.delete(id);
        event.result = result;
        supervisor.observe(id, epoch, { ...input, events: [event] });
        for (const observation of later) this.observe(id, ...observation);
      });
    };
    void checked.then(release);
  }

  #check(id: string, result: ReadResult): ReadResult | Promise<ReadResult> {
    const { view } = this.#loop.supervisor;
    const state = view.inMemory().get(id);
    const schema = state?.queue[0] && view.store.input(state.queue[0].number)?.outputSchema;
    if (state === undefined || schema === undefined) return result;
    const bound = { agentId: id, commandId: this.#promptInFlight(state) };
    const check = (): ReadResult | Promise<ReadResult> => checked(result, schema, this.#standard(state, bound, schema));
    // A quick turn can end before its caller has learned its id, and so before its schema can be found.
    const parent = this.#sources.find(bound) === undefined ? state.spec.ancestors.slice(-1) : [];
    return this.#sources.pending(id, ...parent)?.then(check) ?? check();
  }

  /** The command id of the turn in flight. A notice has the schema of the last prompt before it, so that counts. */
  #promptInFlight({ spec, queue }: AgentState): string | undefined {
    const { store } = this.#loop.supervisor.view;
    let turn: { commandId: string; number: number } | undefined = queue[0];
    while (turn !== undefined && NOTICE_SUFFIX.test(turn.commandId)) {
      [turn] = store.turns(spec.id, { after: 0, before: turn.number, limit: 1, newestFirst: true });
    }
    return turn?.commandId;
  }

  /** The Standard Schema that a stored JSON Schema was made from, if this process has it. */
  #standard({ policy }: AgentState, bound: Bound, stored: JsonSchema): StandardSchema | undefined {
    const given = this.#sources.find(bound);
    if (given !== undefined && isDeepStrictEqual(given.json, stored)) return given.standard;
    const own = policy.outputSchema;
    return own !== undefined && isDeepStrictEqual(own, stored) ? sourceOf(own) : undefined;
  }
}

/** Whether a result may still come that this schema binds. A turn's schema also binds the notices of its tasks. */
export function isOpen({ supervisor }: Loop, { agentId, commandId }: Bound): boolean {
  const state = supervisor.view.inMemory().get(agentId);
  if (state === undefined) return false;
  if (commandId === undefined || treeOf(state).tasks?.length) return true;
  return state.queue.some((turn) => turn.commandId === commandId || NOTICE_SUFFIX.test(turn.commandId));
}

function isSuccess(event: WorkerEvent): event is Success {
  return (event.type === "result" || event.type === "duplicate") && event.result?.status === "succeeded";
}

/** A Standard Schema is the only judge where there is one, because its JSON Schema is an approximation. */
function checked(
  result: ReadResult,
  schema: JsonSchema,
  standard: StandardSchema | undefined,
): ReadResult | Promise<ReadResult> {
  const read = result.value === undefined ? jsonIn(result.answer ?? result.output ?? "") : { value: result.value };
  if (read === undefined) {
    return failed(result, "The turn has an output schema, but it gave no value, and its text is not JSON.");
  }
  const { value, problem = valueProblem(value) } = read as { value: unknown; problem?: string };
  if (problem !== undefined) return failed(result, problem);
  const verdict = (mismatch: string | undefined): ReadResult =>
    mismatch === undefined ? { ...result, value } : failed(result, misfitMessage(mismatch));
  const mismatch = standard === undefined ? valueMismatch(schema, value) : standardMismatch(standard, value);
  return mismatch instanceof Promise ? mismatch.then(verdict) : verdict(mismatch);
}

function failed({ value: _value, ...result }: ReadResult, message: string): ReadResult {
  return { ...result, status: "failed", error: { code: "invalid_value", message } };
}
