import { REQUEST_CAPABILITIES, type RequestType, type Script, type ScriptStep } from "@turnwire/protocol";
import { fieldsOf } from "../../../base/json.js";
import type { Area, Request, Turn } from "./entities.js";
import { effectOf, shapeOf } from "./script-text.js";
import type { WorkerState } from "./state.js";
import { ceilingOf } from "./track-request.js";

/** How far a script takes its turn, under the turn's policy and with the replies that it has had. */
export interface ScriptPosition {
  /** Where the turn stands. At `request` it has to send one next, and at `reply` it has sent one and waits. */
  at: "end" | "hold" | "fail" | "overspent" | "request" | "reply";
  /** The steps that the turn has not got past. */
  rest: Script;
  /** The requests that its steps have sent, in order. */
  requests: Request[];
  tokens: number;
  /** How many calls it has made to each tool that is not denied. */
  calls: Map<string, number>;
  /** The turn has asked for a denied tool. */
  denied: boolean;
  saysPersona: boolean;
  /** The shapes of what it has said. A persona may be said in any words, so a new shape begins after it. */
  said: string[];
  /** How long it sleeps and its tools take, one after another. */
  sleepMs: number;
}

function requestOf(step: ScriptStep | undefined): RequestType | undefined {
  if (step === undefined) return undefined;
  if ("spawn" in step) return "task.spawn";
  if ("await_tasks" in step) return "task.wait";
  return "ask" in step ? "approval.request" : undefined;
}

export function areaOf(step: ScriptStep | undefined): Area | undefined {
  const type = requestOf(step);
  return type && REQUEST_CAPABILITIES[type];
}

/** The capability of a step that only a worker's own interpreter acts out, and that has rules of its own. */
export function dataCapabilityOf(step: ScriptStep): string | undefined {
  if ("step" in step) return "resume";
  if ("return_schema" in step) return "typed";
  return "say_attachments" in step ? "attachments" : undefined;
}

export function isPolicyStep(step: ScriptStep): boolean {
  return "tool" in step || "use_tokens" in step || "say_persona" in step;
}

export function asksFor(step: ScriptStep, { type, kind }: Request): boolean {
  return requestOf(step) === type && (!("ask" in step) || fieldsOf(step.ask).kind === kind);
}

/** Returns undefined for a turn that need not follow a script step by step: one that is steered, or metered. */
export function positionOf(state: WorkerState, turn: Turn | undefined): ScriptPosition | undefined {
  const { script, policy } = turn?.start ?? {};
  if (!state.scripted || script === undefined || turn?.origin !== "admitted" || turn.taken !== undefined)
    return undefined;
  if (turn.start?.resume?.count || script.some((step) => dataCapabilityOf(step) !== undefined)) return undefined;
  if (ceilingOf(state, turn) !== undefined) return undefined;
  const position: ScriptPosition = {
    at: "end",
    rest: [],
    requests: [],
    tokens: 0,
    calls: new Map(),
    denied: false,
    saysPersona: false,
    said: [""],
    sleepMs: 0,
  };
  const say = (shape: string): void => void position.said.push(`${position.said.pop()}${shape}`);
  let unmatched = state.requests.filter((request) => request.turn === turn);
  let budget = policy?.token_budget ?? Number.POSITIVE_INFINITY;
  // A model reports its tokens at the end of its answer, and an answer that holds or fails has none.
  let unreported = 0;
  for (const [index, step] of script.entries()) {
    const stop = (at: ScriptPosition["at"]): ScriptPosition => ({ ...position, at, rest: script.slice(index) });
    if (state.interprets || "tool" in step || requestOf(step) !== undefined) {
      position.tokens += unreported;
      unreported = 0;
    }
    if (position.tokens > budget) return stop("overspent");
    if ("say" in step) say(shapeOf(effectOf([step]).text));
    else if ("sleep" in step) position.sleepMs += step.sleep;
    else if ("hold" in step) return stop("hold");
    else if ("fail" in step) return stop("fail");
    else if ("await_steer" in step) return undefined;
    else if ("use_tokens" in step) unreported += step.use_tokens;
    else if ("say_persona" in step) position.saysPersona = position.said.push("") > 0;
    else if ("tool" in step) {
      const { tool, times = 1, ms = 0 } = step;
      if (policy?.denied_tools?.includes(tool)) position.denied ||= times > 0;
      else if (times > 0) position.calls.set(tool, (position.calls.get(tool) ?? 0) + times);
      position.sleepMs += times * ms;
    } else {
      const request = unmatched.find((one) => asksFor(step, one));
      if (request === undefined) return stop("request");
      unmatched = unmatched.slice(unmatched.indexOf(request) + 1);
      position.requests.push(request);
      if (request.reply === undefined) return stop("reply");
      if (!request.reply.binding) return undefined;
      budget = request.reply.budget ?? budget;
      if (state.interprets) say(request.reply.echo);
    }
  }
  position.tokens += unreported;
  return position.tokens > budget ? { ...position, at: "overspent" } : position;
}

/** Nothing that the host did can have ended the turn. */
export function isUndisturbed(state: WorkerState, turn: Turn): boolean {
  return turn.cancel === undefined && turn.staleCancel === undefined && !state.stopping;
}
