import type { Line } from "../../../engine/evidence.js";
import { mayGiveUp } from "../tracking/giving-up.js";
import { type Agent, acceptedBefore, isResumed, isTaken, runningTurn, type Worker } from "../tracking/state.js";
import { judgeLaunchCounters } from "./launch-counters.js";
import { outcomeObligation } from "./outcome-obligation.js";
import { type HostChecker, hostRules } from "./rule.js";
import { CRASH, followUp, HOLD, QUEUE, SAME_RUN, SEND, SHORT, SPAWN, STOP, send, spawn, TWO_TURNS } from "./steps.js";
import { quietAndNoisy } from "./strays.js";

function judgeInterruption(c: HostChecker, worker: Worker, line: Line): void {
  const turn = runningTurn(worker);
  // A turn that only waits needs no worker.
  if (turn?.prompt === undefined || turn.waiting || mayGiveUp(c.state, turn.prompt, line)) return;
  c.blameTestedRules(
    worker.agent,
    "Expected the turn to go on: nobody had asked to end it, and no limit had run out.",
    line,
    [turn.line, turn.ack],
  );
}

/** The rules on what becomes of a prompt. Only a live check shows that. */
export const deliveryOutcomeRules = hostRules(
  {
    id: "delivery:not-lost",
    level: "MUST",
    text: "A prompt that a host has accepted reaches a worker whole, and the host shows the status and output that the worker gave, and never changes them. It ends a prompt in another way only after a stop or a cancel, when a limit runs out, when the worker dies in mid-turn or can't start, or after two crashes in a row.",
    hint: "Keep each follow-up until it has an outcome, and look at the queue again whenever a worker gets idle.",
    unseen: "No prompt came to its end.",
    scenarios: [
      TWO_TURNS,
      QUEUE,
      { steps: [SPAWN, send({ prompt: "non-ascii" }), send({ prompt: "long" })] },
      followUp("fail", SEND),
      { steps: [SPAWN, spawn({ agent: "a2", act: "hold" }), STOP] },
    ],
    check: (c) => ({
      accepted({ prompt }) {
        c.expect({
          ...outcomeObligation(c.state, prompt),
          expected: "this prompt to reach a worker, and its outcome to show in the status",
          waived: () => prompt.withdrawn !== undefined,
          symptomOf: prompt.agent,
        });
      },
      delivered({ delivery: { prompt, worker, line }, text }) {
        // Each of the kit's prompts begins with its own number, and a host may put words of its own around it.
        const meant = worker.agent.prompts.find((asked) =>
          text.includes(/^Prompt \d+\./.exec(asked.text)?.[0] ?? asked.text),
        );
        if (prompt !== undefined || meant === undefined) return;
        const sizes = `It has ${Buffer.byteLength(meant.text)} bytes, and the worker got ${Buffer.byteLength(text)}.`;
        c.violate(`Expected the prompt to reach the worker whole and unchanged. ${sizes}`, line, [meant.request]);
      },
      cancel: ({ worker, line }) => judgeInterruption(c, worker, line),
      shutdown: ({ worker, line }) => judgeInterruption(c, worker, line),
      signal: ({ worker, line }) => judgeInterruption(c, worker, line),
      exit: ({ worker, line }) => worker.killed && judgeInterruption(c, worker, line),
      outcome({ prompt, line, status, output }) {
        const results = prompt.deliveries.flatMap(({ result }) => result ?? []);
        const same = results.filter((result) => result.status === status);
        // recovery:text-once judges the output of a resumed turn.
        const judgesOutput = status === "succeeded" && !prompt.deliveries.some(isResumed);
        const right = same.some((result) => !judgesOutput || result.output === output);
        if (right) c.hold();
        else if (status === "succeeded" || !mayGiveUp(c.state, prompt, line)) {
          const last = prompt.deliveries.at(-1);
          const detail =
            same.length > 0
              ? "Expected the output that the worker gave."
              : results.length > 0
                ? `Expected the status that the worker gave, but the host shows ${status}.`
                : `The host shows the prompt as ${status}, though no worker ${last?.ack ? "finished" : "took"} it.`;
          c.blameTestedRules(prompt.agent, detail, line, [prompt.request, last?.line, last?.ack, last?.result?.line]);
        }
        c.endTests(prompt, right);
      },
      outcomeChanged({ prompt, line }) {
        // A host that has given a turn up may still learn how it ended.
        if (!prompt.succeeded) return;
        const result = prompt.deliveries.at(-1)?.result?.line;
        c.blameTestedRules(prompt.agent, "Expected the outcome that the host had shown before.", line, [
          result,
          prompt.outcome,
        ]);
      },
    }),
  },
  {
    id: "delivery:keeps-partial-output",
    level: "SHOULD",
    text: "The outcome of a failed or canceled turn has the output of its result.",
    hint: "Store the result's output whatever its status is.",
    unseen: "No turn failed or was canceled with an output.",
    scenarios: [followUp("fail", SEND), { steps: [SPAWN, HOLD, SEND, { do: "cancel", agent: "a1" }] }],
    check: (c) => ({
      outcome({ prompt, line, status, output }) {
        const { result, worker } = prompt.deliveries.at(-1) ?? {};
        if (status === "succeeded" || result?.status !== status || !result.output) return;
        // A host that has ended the turn itself may have stored its outcome before the result came.
        if (worker?.life !== c.state.life || prompt.withdrawn || prompt.mayBeGivenUp) return;
        if (output?.includes(result.output)) c.hold();
        else if (!mayGiveUp(c.state, prompt, line))
          c.violateAndContinue("Expected the output that the worker gave with its result.", line, [result.line]);
      },
    }),
  },
  {
    id: "delivery:ack-matches",
    level: "MUST",
    text: "A start is acknowledged only by a `turn.started` with its command id, or by one with no id from an older worker. It is refused only by an `error` with its command id.",
    hint: "Compare command_id with the id of the start in flight, and ignore any other. Accept an absent one in turn.started, but not in a refusal.",
    unseen: "No prompt went on after an answer that was not its own.",
    scenarios: [followUp("stale-ack"), followUp("stale-refusal"), { steps: [spawn({ traits: ["old"] }), SEND, SEND] }],
    check: (c) => ({
      falseAnswer: ({ delivery, kind }) => kind === "stale" && c.holdIfHandled(delivery.prompt),
      acknowledged({ delivery: { prompt, id }, named }) {
        if (prompt !== undefined && id !== undefined && !named) c.addSuspect(prompt);
      },
    }),
  },
  {
    id: "delivery:nested-ignored",
    level: "MUST",
    text: "A `turn.started` with `nested_turn: true` acknowledges nothing, whatever else it holds.",
    hint: "Test nested_turn first, and treat such an event as progress.",
    unseen: "No prompt went on after a nested turn.started.",
    scenarios: [followUp("nested-ack")],
    check: (c) => ({ falseAnswer: ({ delivery, kind }) => kind === "nested" && c.holdIfHandled(delivery.prompt) }),
  },
  {
    id: "delivery:ack-bounded",
    level: "MUST",
    text: "A host waits only so long for an acknowledgement, since a worker is silent about a duplicate. Neither heartbeats nor any other lines renew that wait. Then it fails the turn, or tries another worker.",
    hint: "Start a timer at the first write of a start, and let no event but its answer touch it. When it runs out, fail the turn as delivery_unknown.",
    unseen: "No start went unanswered for ack_ms.",
    scenarios: [quietAndNoisy({ ack_ms: SHORT.limit_ms, grace_ms: SHORT.grace_ms }, "ignore", "offered")],
    check: (c) => ({
      delivered({ delivery }) {
        const { prompt, worker, line, id } = delivery;
        const { ack_ms: limitMs } = c.state.timeouts;
        if (prompt === undefined || id === undefined || limitMs === undefined) return;
        c.expect({
          from: line,
          expected: "the host to give up on this start after ack_ms",
          timeout: "ack_ms",
          limitMs: () => limitMs + c.state.timeoutMs,
          met: () => (prompt.outcome ?? worker.shutdown ?? worker.exit) !== undefined,
          waived: () =>
            Boolean(delivery.ack ?? delivery.refusal ?? prompt.withdrawn) ||
            worker.life < c.state.life ||
            (worker.exit !== undefined && !worker.killed),
        });
      },
    }),
  },
  {
    id: "delivery:duplicate-counted",
    level: "MUST",
    feature: "dedupe",
    text: "When `turn.duplicate` tells a host the result of a turn that it never saw acknowledged, that result ends the prompt. The host counts the turn itself, and launches the worker again with the right counters.",
    hint: "At such a duplicate, add 1 to both counters and shut the worker down. The next follow-up launches another.",
    unseen: "No turn followed a duplicate of a turn that was never acknowledged.",
    scenarios: [{ steps: [spawn({ traits: ["dedupe"] }), send({ act: "die-before-ack", new_run: false }), SAME_RUN] }],
    check(c) {
      const uncounted = new WeakMap<Agent, Line>();
      return {
        duplicate({ delivery, line }) {
          const { prompt, worker } = delivery;
          if (prompt === undefined || prompt.deliveries.some((other) => other !== delivery && other.ack)) return;
          c.addSuspect(prompt);
          uncounted.set(worker.agent, line);
        },
        acknowledged({ delivery: { worker, counts }, line }) {
          const duplicate = uncounted.get(worker.agent);
          if (!uncounted.delete(worker.agent)) return;
          const turns = worker.agent.prompts.filter(({ deliveries }) => deliveries.some(({ ack }) => ack)).length;
          if (counts?.lifetime === turns) c.hold();
          else c.violate(`Expected a new worker, for which this is turn ${turns}.`, line, [duplicate, worker.spawn]);
        },
      };
    },
  },
  {
    id: "delivery:after-budget",
    level: "MUST",
    text: "When a worker refuses a follow-up for `max_turns`, the host fails that one, and goes on with the next.",
    hint: "Take the refused follow-up off the queue, and treat the agent.idle after its result like any other.",
    unseen: "No follow-up came after a run had used up its turns.",
    scenarios: [
      { steps: [spawn({ max_turns: 1 }), HOLD, SAME_RUN, SEND] },
      { steps: [spawn({ max_turns: 1 }), SAME_RUN, SEND] },
    ],
    check: (c) => ({
      refused({ delivery: { prompt }, reason }) {
        if (prompt !== undefined && reason === "max_turns") c.addSuspect(prompt);
      },
      asked({ prompt }) {
        const { maxTurns } = prompt.agent;
        if (maxTurns === 0 || acceptedBefore(prompt)?.newRun !== false) return;
        // Only with a budget of one turn is it certain, before the fact, that the earlier follow-up is past it.
        if (maxTurns === 1 && prompt.newRun) c.holdIfHandled(prompt);
        else c.addSuspect(prompt);
      },
    }),
  },
  {
    id: "delivery:restarts-worker",
    level: "MUST",
    text: "When an agent's worker has gone, the host launches another for the follow-ups that wait or come later, and gives it the agent's counters.",
    hint: "Look at the queue when a worker exits, and launch one when a follow-up comes for an agent that has none.",
    unseen: "No follow-up needed a new worker.",
    explainsOnlyOutcomes: true,
    everyTransport: true,
    scenarios: [
      { steps: [SPAWN, SEND, CRASH, SAME_RUN] },
      { steps: [SPAWN, HOLD, SEND, CRASH] },
      { steps: [SPAWN, STOP, SEND] },
    ],
    check: (c) => ({
      asked({ prompt }) {
        const last = prompt.agent.workers.at(-1);
        if (last?.exit ?? last?.shutdown ?? acceptedBefore(prompt)?.withdrawn) c.holdIfHandled(prompt);
      },
      hostKilled: () => c.mayExplainLaterFaults(),
      exit({ worker }) {
        for (const prompt of worker.agent.prompts)
          if (prompt.outcome === undefined && !prompt.withdrawn && !prompt.deliveries.some(isTaken))
            c.holdIfHandled(prompt);
      },
      launched({ worker }) {
        // After a kill of the host, or counters that were not to be believed, other rules judge the launch.
        if (c.state.life === 0 && !worker.agent.sentBadCounter && !worker.agent.sentStrays)
          judgeLaunchCounters(c, worker, []);
      },
    }),
  },
);
