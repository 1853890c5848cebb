// The rules for the ordinary prompts, which a worker gets with no test mode. The loopback model is their witness.
import type { ModelCall } from "@turnwire/protocol/files";
import { seconds } from "../../../base/wording.js";
import type { Line } from "../../../engine/evidence.js";
import type { Start } from "../tracking/entities.js";
import { type WorkerHandlers, type WorkerRule, workerRules } from "./rule.js";

const NO_MODEL = "The worker made no call to the loopback model in such a turn.";
/** The most model calls that the judge keeps in one list, because an agent may never stop calling its model. */
const MAX_CALLS = 64;

/** One request to the model. `end` is the record of its answer, or of the worker closing it. */
interface Call extends ModelCall {
  readonly line: Line;
  end?: Line;
  answered?: boolean;
}

/** The model calls between a start and the next one. */
interface Calls {
  start: Start | undefined;
  result: Line | undefined;
  during: Call[];
  after: Call[];
}

/** Follows the model calls of each turn, and gives the handlers that `judge` returns a view of them. */
function withCalls(judge: (calls: Readonly<Calls>) => WorkerHandlers): WorkerHandlers {
  const calls: Calls = { start: undefined, result: undefined, during: [], after: [] };
  const own = judge(calls);
  return {
    ...own,
    start(fact) {
      own.start?.(fact);
      Object.assign(calls, { start: fact.start, result: undefined, during: [], after: [] });
    },
    result(fact) {
      calls.result ??= fact.line;
      own.result?.(fact);
    },
    model(fact) {
      const { line, record, call } = fact;
      const list = calls.result === undefined ? calls.during : calls.after;
      const known = [...calls.during, ...calls.after].find(({ request }) => request === call.request);
      if (known !== undefined) Object.assign(known, { end: line, answered: record.event === "model-answer" });
      else if (record.event === "model-request" && list.length < MAX_CALLS) list.push({ ...call, line });
      own.model?.(fact);
    },
  };
}

const promptRules = workerRules({
  id: "prompt:succeeds",
  level: "SHOULD",
  text: "With no test mode, and with a model that answers, a turn succeeds on an ordinary prompt: a short one, a follow-up, one that is not ASCII, one after a cancel, and one of 100 KB.",
  hint: "The fault is in your own code, and the result's `error` says where. Try the same prompt with `turnwire run`.",
  unseen: "No ordinary prompt got a result.",
  scenarios: [],
  check(c) {
    let production = false;
    return {
      production() {
        production = true;
      },
      result({ line, turn: { start, cancel }, payload }) {
        if (!production || start === undefined || start.policy !== undefined || c.state.stopping) return;
        if (payload.status === "succeeded") c.hold();
        else if (cancel === undefined && payload.status === "failed")
          c.violate("Expected the turn to succeed, but it failed.", line, [start.line]);
        else if (cancel !== undefined && cancel.line.record.at - start.line.record.at >= c.state.graceMs) {
          const detail = `Expected the turn to end within ${seconds(c.state.graceMs)}. --timeout raises the limit.`;
          c.violate(detail, start.line, [cancel.line, line]);
        }
      },
    };
  },
});

const modelRules = workerRules(
  {
    id: "model:prompt-whole",
    level: "SHOULD",
    text: "A turn's prompt reaches the model whole and unchanged. The worker may add text around it, quote it or escape it, and change its white space.",
    hint: "Decode commands as UTF-8, pass the prompt on as data and not through a shell or a format string, and fail a turn whose prompt is too long in place of cutting it.",
    unseen: NO_MODEL,
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        result({ turn, payload }) {
          const last = calls.during.findLast((call) => call.missing_lines !== undefined);
          if (last === undefined || payload.status !== "succeeded" || turn.cancel !== undefined) return;
          if (last.missing_lines === 0) return c.hold();
          const detail = `Expected the model to get the whole prompt, but ${last.missing_lines} of its lines did not arrive as they were sent. The first of those is line ${last.first_missing_line}.`;
          c.violate(detail, last.line, [calls.start?.line]);
        },
      })),
  },
  {
    id: "model:cancel-closes",
    level: "SHOULD",
    text: "A turn that is canceled closes its request to the model, which would otherwise go on at the user's cost.",
    hint: "Pass the turn's cancel signal to the model call, or close its response when the turn is canceled.",
    unseen: NO_MODEL,
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        result({ line, turn: { cancel } }) {
          const held = calls.during.filter((call) => call.held);
          if (cancel === undefined || held.length === 0) return;
          c.expect({
            from: line,
            expected: "the worker to close its request to the model",
            context: [calls.start?.line, held[0]?.line, cancel.line],
            // The model holds every request of this turn, and some may be the agent's own, such as one for a title.
            met: () => held.some(({ end }) => end !== undefined),
          });
        },
      })),
  },
  {
    id: "model:quiet-after-result",
    level: "SHOULD",
    text: "A worker starts no model call between a turn's result and the next turn. Such a call is in no turn's `usage`, and no cancel can end it.",
    hint: "Await all the work of a turn before its result, and don't retry a model call that a cancel has ended.",
    unseen: NO_MODEL,
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        model() {
          // A request may cross the result as the worker is closing it, so only one that stays for its answer counts.
          const late = calls.after.find(({ answered }) => answered);
          if (late !== undefined)
            c.violate("Expected no model call after the result.", late.line, [calls.start?.line, calls.result]);
        },
        start() {
          if (calls.result !== undefined && calls.during.length > 0 && calls.after.length === 0) c.hold();
        },
      })),
  },
);

const policyRules = workerRules(
  {
    id: "model:persona",
    level: "MUST",
    text: "With no test mode, a turn that has a `persona` and calls a model gives the model that text.",
    hint: "Use the policy's `persona` as the system prompt, or don't list `policy`. In the SDK those are `turn.policy.persona` and `without: [\"policy\"]`.",
    unseen: NO_MODEL,
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        result({ payload }) {
          const last = calls.during.findLast((call) => call.has_persona !== undefined);
          if (last === undefined || payload.status !== "succeeded") return;
          if (last.has_persona) return c.hold();
          const detail = "Expected the persona in a request to the model, but none of the turn's requests had it.";
          c.violate(detail, last.line, [calls.start?.line], { also: ["policy:persona", "policy:accepted"] });
        },
      })),
  },
  {
    id: "model:budget",
    level: "MUST",
    text: "With no test mode, a turn whose model call takes it past its `token_budget` starts no further model call, and doesn't succeed.",
    hint: 'Count the tokens that the model reports, or don\'t list `policy`. In the SDK those are `turn.addUsage` and `without: ["policy"]`. A streamed chat completion reports tokens only with `stream_options.include_usage`.',
    unseen: NO_MODEL,
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        result({ line, payload }) {
          const budget = calls.start?.policy?.token_budget;
          const first = calls.during.find(({ output_tokens: tokens = 0 }) => tokens > (budget ?? Infinity));
          if (first === undefined || first.answered === false) return;
          const further = calls.during.find((call) => call.after_tool_call && call !== first);
          const context = [calls.start?.line, first.line];
          const blame = { also: ["policy:budget-stops", "policy:accepted"] };
          const spent = `The model reported ${first.output_tokens} tokens under a budget of ${budget}.`;
          if (further !== undefined) c.violate(`${spent} Expected no further call.`, further.line, context, blame);
          else if (payload.status === "succeeded")
            c.violate(`${spent} Expected the turn to be canceled, but it succeeded.`, line, context, blame);
          else if (payload.status === "canceled") c.hold();
        },
      })),
  },
  {
    id: "model:denied-tool",
    level: "SHOULD",
    text: "With no test mode, a tool in `denied_tools` is not offered to the model, or a call to it doesn't get the result that it got when it was allowed.",
    hint: "Check each call against `denied_tools` before you run it, or don't list `policy`. In the SDK, run it through `turn.tool`.",
    unseen: "The model called none of the worker's own tools. --call-tool names one.",
    scenarios: [],
    check: (c) =>
      withCalls((calls) => ({
        result({ payload }) {
          if (calls.start?.policy?.denied_tools === undefined || calls.during.length === 0) return;
          const ran = calls.during.find((call) => call.same_tool_result);
          const detail =
            "Expected the denied tool not to run, but the model got the same result as when it was allowed.";
          if (ran !== undefined) c.violate(detail, ran.line, [calls.start.line], { also: ["policy:denied-tools"] });
          else if (payload.status === "succeeded") c.hold();
        },
      })),
  },
);

export const productionRules: WorkerRule[] = [
  ...promptRules,
  ...modelRules.map((rule) => ({ ...rule, needsModel: true })),
  ...policyRules.map((rule) => ({ ...rule, needsModel: true, capability: "policy" })),
];
