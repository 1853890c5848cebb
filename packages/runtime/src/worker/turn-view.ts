import { REQUEST_CAPABILITIES, type RequestType, type TurnStart } from "@turnwire/protocol";
import type { Attachment } from "../base/attachments.js";
import type { TaskOutcome } from "../base/delegation-values.js";
import { Refusal } from "../base/refusal.js";
import { sourcesOfWorker } from "../base/schema-sources.js";
import type { Secrets } from "../base/secrets.js";
import type { JsonSchema } from "../base/standard-schema.js";
import { fromWire } from "../base/wire-keys.js";
import { createDelegation, parsedOutcome, type Requester, withSchemaFailures } from "../delegation/client.js";
import type { Delegation } from "../delegation/delegation.js";
import { coordinatorTools } from "../delegation/tools.js";
import type { Settings } from "./launch.js";
import type { RunningTurn } from "./running-turn.js";
import { DEFAULT_TOOL_CONCURRENCY } from "./tool-calls.js";
import type { Turn } from "./turn.js";

const RUNNING_TURN = Symbol("turn");

/** The capabilities that the worker doesn't list. */
type Without = readonly string[] | undefined;

interface HasTurn {
  [RUNNING_TURN]: RunningTurn;
}

/** All views share this getter. With one of its own, V8 would give each view a slow layout of over a kilobyte. */
const SIGNAL: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: HasTurn) {
    return this[RUNNING_TURN].signal;
  },
};

/** What a handler sees of a turn. Its functions need no `this`, and the parts behind them are made on first use. */
export function viewOf(
  turn: RunningTurn,
  start: TurnStart,
  settings: Settings,
  secrets: Secrets,
  { cwd = ".", without }: { cwd?: string; without?: Without },
): Turn {
  const { policy } = start;
  const delegates = fromWire<Turn["delegates"]>(start.delegates ?? []);
  const view: Omit<Turn, "signal"> & Partial<HasTurn> = {
    id: turn.id,
    commandId: turn.commandId,
    agentId: settings.agent_id,
    prompt: start.prompt,
    attachments: (start.attachments ?? []).map(
      ({ name, media_type: mediaType, data }): Attachment => ({ name, mediaType, data: Buffer.from(data, "base64") }),
    ),
    outputSchema: start.output_schema as JsonSchema | undefined,
    resumes: start.resume?.count ?? 0,
    traceparent: start.traceparent,
    config: settings.config,
    secrets,
    stateDir: settings.state_dir,
    cwd: settings.workspace ?? cwd,
    say: (text) => turn.say(text),
    setAnswer: (text) => turn.setAnswer(text),
    step: (name, run, options) => turn.step(name, run, options),
    progress: (activity) => turn.progress(activity),
    modelCall: (run, options) => turn.modelCall(run, options),
    beginModelCall: async (options) => void (await turn.beginModelCall(options)),
    addUsage: (usage) => turn.addUsage(usage),
    waitToRetry: (reason, delayMs) => turn.waitToRetry(reason, delayMs),
    steering: { take: () => turn.takeSteers(), next: () => turn.nextSteer() },
    state: { get: () => turn.getState(), set: (value) => turn.setState(value) },
    policy: {
      persona: policy?.persona,
      deniedTools: [...(policy?.denied_tools ?? [])],
      maxToolConcurrency: policy?.max_tool_concurrency ?? DEFAULT_TOOL_CONCURRENCY,
      tokensLeft: () => turn.tokensLeft(),
    },
    tool: (name, run, options) => turn.toolCalls.call(name, run, options),
    tools: (own = []) =>
      turn.toolCalls.bind(
        own,
        coordinatorTools(withSchemaFailures(requesterOf(turn, without), sourcesOfWorker(settings)), delegates, (type) =>
          isAllowed(type, without),
        ),
      ),
    outcomes: start.outcomes === undefined ? [] : parsedOutcomes(fromWire(start.outcomes), settings),
    delegates,
    spawn: (agent, prompt, options) => delegationOf(turn, settings, delegates, without).spawn(agent, prompt, options),
    task: (id) => delegationOf(turn, settings, delegates, without).task(id),
    wait: (options) => delegationOf(turn, settings, delegates, without).wait(options),
    listTasks: (options) => delegationOf(turn, settings, delegates, without).listTasks(options),
    ask: (approval, options) => delegationOf(turn, settings, delegates, without).ask(approval, options),
    updateStep: (stepId, status, options) =>
      delegationOf(turn, settings, delegates, without).updateStep(stepId, status, options),
  };
  // A computed key in the literal would make V8 define each field after it slowly.
  view[RUNNING_TURN] = turn;
  return Object.defineProperty(view, "signal", SIGNAL) as Turn & HasTurn;
}

function isAllowed(type: RequestType, without: Without): boolean {
  return !without?.includes(REQUEST_CAPABILITIES[type]);
}

function requesterOf(turn: RunningTurn, without: Without): Requester {
  return (type, payload, signal) => {
    if (isAllowed(type, without)) return turn.request(type, payload, signal);
    const why = `This worker is served without the capability ${REQUEST_CAPABILITIES[type]}. Go on without ${type}.`;
    return Promise.reject(new Refusal("capability_missing", why));
  };
}

function delegationOf(
  turn: RunningTurn,
  settings: Settings,
  delegates: Turn["delegates"],
  without: Without,
): Delegation {
  return createDelegation(requesterOf(turn, without), delegates, settings.agent_id, sourcesOfWorker(settings));
}

/** `turn.outcomes` is no promise, so an outcome whose schema is asynchronous stays as the host has it. */
function parsedOutcomes(outcomes: TaskOutcome[], settings: Settings): TaskOutcome[] {
  return outcomes.map((outcome) => {
    const parsed = parsedOutcome(outcome, sourcesOfWorker(settings));
    return parsed instanceof Promise ? outcome : parsed;
  });
}
