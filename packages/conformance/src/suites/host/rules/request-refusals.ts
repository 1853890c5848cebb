import { isRequestType, type Message, REQUEST_CAPABILITIES, type RequestType, validate } from "@turnwire/protocol";
import type { Phase, Stray } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { type HostState, type Request, runningTurn, type Worker } from "../tracking/state.js";
import { continuations, isForeign, isRefused, isRunning, parentOf, takenAt } from "../tracking/tree.js";
import { mayBeEnded } from "../tracking/tree-cuts.js";
import { EVENT_EXAMPLES } from "./event-examples.js";
import { hostRules } from "./rule.js";
import { ask, on, quickTask, RELEASE, ROOT, root, task } from "./steps.js";
import { ownEvent } from "./strays.js";

/** The coordinator tool that the scenario denies. Its request has no field that could be wrong too. */
const DENIED = { tool: "agent_task_list", type: "task.list" };

function refusable(phase: Phase, type: string, payload: object): Stray {
  return { phase, flaw: "refusable", line: ownEvent(type, payload) };
}

/** Each request with one reason to refuse it: no field of the right type, or a capability that is not listed. */
const REQUESTS = EVENT_EXAMPLES.flatMap(({ type, payload }) => {
  if (!isRequestType(type) || !["delegate", "approve"].includes(REQUEST_CAPABILITIES[type])) return [];
  const wrong = Object.fromEntries(Object.keys(payload).map((field) => [field, [[]]]));
  return refusable("running", type, REQUEST_CAPABILITIES[type] === "delegate" ? wrong : payload);
});

/** The codes of the specification that fit a request. */
function codesFor(state: HostState, worker: Worker, type: RequestType, { payload }: Message): string[] {
  const denied = state.definitions.get(worker.agent.name)?.denied_tools ?? [];
  const reasons = {
    capability_missing: !worker.capabilities?.includes(REQUEST_CAPABILITIES[type]),
    turn_ended: runningTurn(worker) === undefined,
    invalid_request: !validate(type, payload).ok,
    tool_denied: type === DENIED.type && denied.includes(DENIED.tool),
  };
  return Object.entries(reasons).flatMap(([code, applies]) => (applies ? code : []));
}

/** The code for a request that is well formed, and that the state of its tree rules out. */
function dueRefusal(state: HostState, request: Request): string | undefined {
  const { type, task: named, left = Infinity, line, payload, turn } = request;
  if (named === undefined || isForeign(request) || Object.keys(state.limits).length > 0) return undefined;
  if (type === "task.spawn")
    return left < 2 && turn.member.definition.delegates?.includes(String(payload.agent))
      ? "budget_exhausted"
      : undefined;
  if (type !== "task.send") return undefined;
  const parent = parentOf(named);
  if (parent && (takenAt(parent)?.number ?? Infinity) < line.number && continuations(parent).length === 0)
    return "task_ended";
  const last = named.turns[named.definition.max_turns - 1];
  return last && isRunning(state, last) && !last.capabilities.includes("steer") ? "max_turns" : undefined;
}

export const requestRefusalRules = hostRules({
  id: "tree:refusal-codes",
  level: "SHOULD",
  feature: "delegate",
  text: "A host refuses a request that doesn't fit its schema as `invalid_request`, one for a capability that is not listed as `capability_missing`, and the work of a denied coordinator tool as `tool_denied`. If it answers one that came while no turn was running, that is `turn_ended`. It refuses a spawn with no tokens to give as `budget_exhausted`, a message to a task whose parent has ended as `task_ended`, and one to a task with no turn left as `max_turns`.",
  hint: "Test the capability, the turn, the schema and the deny list before you look at what a request asks for.",
  unseen: "No worker made a request that must be refused.",
  scenarios: [
    {
      steps: [
        root({ denied_tools: [DENIED.tool], strays: [...REQUESTS, refusable("idle", "task.wait", {})] }),
        RELEASE,
      ],
    },
    // Half of one token may be rounded up, so only the second spawn is sure to find none.
    { steps: [root({ token_budget: 1 }), task("a1", "t1"), task("a1", "t2")] },
    {
      steps: [
        ROOT,
        task("a1", "t1", { max_turns: 1 }),
        ask("a1", "send", "t1"),
        task("a1", "t2"),
        quickTask("t2", "t3"),
        on("t2", "release"),
        ask("a1", "wait", "t2"),
        ask("a1", "send", "t3"),
      ],
    },
  ],
  check(c) {
    const asked = new Map<unknown, { line: Line; codes: string[] }>();
    return {
      stray({ worker, line, stray, message }) {
        if (stray.flaw !== "refusable" || message === undefined || !isRequestType(message.type)) return;
        const turn = runningTurn(worker);
        const codes = codesFor(c.state, worker, message.type, message);
        c.takeBlameForLaterFaults();
        asked.set(message.message_id, { line, codes });
        c.expect({
          from: line,
          expected: `this request to be refused as ${codes.join(" or ")}`,
          met: () => !asked.has(message.message_id),
          proves: () => false,
          waived: () => turn === undefined || turn.result !== undefined || worker.exit !== undefined,
        });
      },
      replied({ request, reply: { error, line } }) {
        const { turn, type, left } = request;
        const code = dueRefusal(c.state, request);
        if (code === undefined || turn.delivery.result || mayBeEnded(c.state, request.task ?? turn.member, line))
          return;
        if (error.code === code) c.hold();
        else if (type !== "task.spawn" || left === 0 || isRefused(request))
          c.violate(`Expected this request to be refused as ${code}.`, line, [request.line]);
      },
      command({ line, decoded }) {
        if (decoded.kind !== "message" || decoded.message.type !== "request.reply") return;
        const { request_id: id, error } = fieldsOf(decoded.message.payload);
        const request = asked.get(id);
        if (request === undefined) return;
        asked.delete(id);
        if (request.codes.some((code) => code === fieldsOf(error).code)) c.hold();
        else
          c.violateAndContinue(`Expected this request to be refused as ${request.codes.join(" or ")}.`, line, [
            request.line,
          ]);
      },
    };
  },
});
