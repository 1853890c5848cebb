import { isDeepStrictEqual } from "node:util";
import type { HostScenario } from "@turnwire/protocol/files";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { mayHaveRunOut } from "../tracking/giving-up.js";
import { type Delivery, isResumed, type Prompt } from "../tracking/state.js";
import { isAtWork } from "../tracking/tree.js";
import { hostRules } from "./rule.js";
import { ask, CRASH, HOLD, KILL, on, RELEASE, root, SEND, STOP, spawn, TWO_TURNS, task } from "./steps.js";
import { launchLimitMs, replyObligation } from "./tree-obligations.js";

const RESUMABLE = spawn({ traits: ["resume"] });
const AFTER_CRASH = { steps: [RESUMABLE, HOLD, CRASH, RELEASE, SEND] };
const AFTER_PAUSE: HostScenario = { steps: [RESUMABLE, HOLD, { do: "quit", agent: "a1" }, RELEASE, SEND] };
const AFTER_KILL = { steps: [RESUMABLE, HOLD, KILL, RELEASE, SEND] };

/** What is wrong with the start of a resumable turn, as the end of a sentence that begins with "Expected". */
function startFault(delivery: Delivery, prompt: Prompt, others: readonly Prompt[]): string | undefined {
  const { id, resume } = delivery;
  const earlier = prompt.deliveries.filter((other) => other !== delivery);
  const hasId = ({ resume: other }: Delivery): boolean => other?.id === resume?.id;
  if (resume === undefined) return "a start with resume, since the worker lists it";
  if (earlier.some((other) => other.id !== id || !hasId(other)))
    return "the command id and the resume.id of this turn's first start";
  if (others.some(({ deliveries }) => deliveries.some(hasId))) return "a resume.id that no other turn has";
  const acknowledged = earlier.filter(({ ack }) => ack !== undefined).length;
  // A host that was killed may not have stored the last acknowledgement.
  const least = earlier.filter(
    ({ ack, worker }) => ack && worker.life === delivery.worker.life && !worker.killed,
  ).length;
  const count = Number(resume.count);
  return count >= least && count <= acknowledged ? undefined : `a resume.count of ${acknowledged}`;
}

/** The rules on turns that go on in another worker. */
export const resumeRules = hostRules(
  {
    id: "recovery:resumes",
    level: "MUST",
    feature: "resume",
    text: "A host sends `resume` to a worker that lists it, and to no other. When that worker dies or stops by itself, or the host dies, it starts the turn again with the same command id and `resume.id`, and counts the earlier workers in `resume.count`. It doesn't resume the turn of a stopped agent.",
    hint: "Store resume.id and the count with the turn. When its worker has gone, put the turn back at the head of the queue.",
    unseen: "No turn was resumed.",
    scenarios: [AFTER_CRASH, AFTER_KILL, AFTER_PAUSE, { steps: [RESUMABLE, HOLD, STOP, SEND] }, TWO_TURNS],
    check: (c) => ({
      delivered({ delivery }) {
        const { prompt, worker, line, resume, id } = delivery;
        if (prompt === undefined || id === undefined) return;
        if (!worker.capabilities?.includes("resume")) {
          if (resume && worker.ready)
            c.violate("Expected no resume: the worker doesn't list it.", line, [worker.ready]);
          return;
        }
        const others = [...c.state.agents.values()]
          .flatMap(({ prompts }) => prompts)
          .filter((other) => other !== prompt);
        const fault = startFault(delivery, prompt, others);
        if (fault !== undefined) c.violate(`Expected ${fault}.`, line, [prompt.deliveries.at(-2)?.line]);
      },
      outcome({ prompt, line, status }) {
        const [first] = prompt.deliveries;
        if (first?.resume === undefined || first.ack === undefined) return;
        if (prompt.deliveries.some(isResumed)) return c.hold();
        const isEnded = first.result !== undefined && first.result.status !== "canceled";
        const isExcused = Boolean(prompt.withdrawn ?? prompt.cancel) || prompt.mayBeGivenUp;
        if (!isEnded && !isExcused && !mayHaveRunOut(c.state, prompt.agent, line))
          c.violate(`Expected the turn to be resumed, but the host shows it as ${status}.`, line, [
            first.line,
            first.worker.exit,
          ]);
      },
    }),
  },
  {
    id: "recovery:steps-kept",
    level: "MUST",
    feature: "resume",
    text: "A host answers `step.save` once it has stored the step, and a second save of that index changes nothing. It gives the next worker the number of steps in `resume.steps`, their usage in `resume.usage`, and their values in the reply to `step.list`.",
    hint: "Write the step to disk before you reply, and keep the first value of each index.",
    unseen: "No resumed turn asked for its steps.",
    scenarios: [AFTER_CRASH, AFTER_KILL],
    check(c) {
      const open = new Map<unknown, { prompt: Prompt; type: string; payload: Fields; line: Line }>();
      const stored = new WeakMap<Prompt, { value: unknown; usage: unknown; line: Line }[]>();
      return {
        output({ worker, line, decoded, payload }) {
          const prompt = worker.open?.prompt;
          if (decoded.kind !== "message" || prompt === undefined || !worker.open?.resume) return;
          const { type, message_id: id } = decoded.message;
          if (type !== "step.save" && type !== "step.list") return;
          open.set(id, { prompt, type, payload, line });
          c.expect({
            from: line,
            expected: `a reply to this ${type}`,
            met: () => !open.has(id),
            proves: () => false,
            waived: () => Boolean(worker.exit ?? worker.shutdown ?? prompt.cancel) || worker.life < c.state.life,
          });
        },
        command({ line, decoded }) {
          if (decoded.kind !== "message" || decoded.message.type !== "request.reply") return;
          const { request_id: id, result, error } = fieldsOf(decoded.message.payload);
          const request = open.get(id);
          if (request === undefined) return;
          open.delete(id);
          const { prompt, type, payload } = request;
          const steps = stored.get(prompt) ?? [];
          stored.set(prompt, steps);
          if (error) {
            if (!(prompt.cancel ?? prompt.withdrawn))
              c.violate(`Expected this ${type} to be accepted.`, line, [request.line]);
          } else if (type === "step.save")
            steps[Number(payload.index)] ??= { value: payload.value, usage: payload.usage, line: request.line };
          else if (steps.length === 0) return;
          else if (
            isDeepStrictEqual(
              fieldsOf(result).steps,
              steps.map(({ value }) => value),
            )
          )
            c.hold();
          else
            c.violate(
              "Expected the value that was saved first for each index.",
              line,
              steps.map((step) => step.line),
            );
        },
        delivered({ delivery: { prompt, resume, line } }) {
          const steps = (prompt && stored.get(prompt)) ?? [];
          if (resume === undefined || steps.length === 0) return;
          const usage = steps.at(-1)?.usage;
          if (resume.steps === steps.length && isDeepStrictEqual(resume.usage, usage)) return;
          c.violate(
            `Expected a resume.steps of ${steps.length}, and the usage ${JSON.stringify(usage)}.`,
            line,
            steps.map((step) => step.line),
          );
        },
      };
    },
  },
  {
    id: "recovery:text-once",
    level: "MUST",
    feature: "resume",
    text: "The output of a resumed turn is the text from before its last stored save that is not `provisional`, and then what the last worker streamed. None of it is doubled or missing.",
    hint: "Store with each such step how long the output is. When the turn resumes, go back to that length.",
    unseen: "No resumed turn succeeded.",
    scenarios: [AFTER_CRASH, AFTER_KILL],
    check(c) {
      /** A puppet has one save that is not provisional, so the text before it is all that a later worker leaves out. */
      const texts = new WeakMap<Prompt, { beforeStep: string; all: string }>();
      return {
        delivered({ delivery: { prompt, resume } }) {
          if (prompt === undefined || resume === undefined) return;
          const beforeStep = Number(resume.steps) > 0 ? (texts.get(prompt)?.beforeStep ?? "") : "";
          texts.set(prompt, { beforeStep, all: beforeStep });
        },
        output({ worker: { open }, decoded, payload }) {
          const text = open?.prompt && texts.get(open.prompt);
          if (text === undefined || decoded.kind !== "message") return;
          if (decoded.message.type === "step.save" && !payload.provisional) text.beforeStep = text.all;
          else if (decoded.message.type === "message.delta") text.all += textOf(payload.delta) ?? "";
        },
        outcome({ prompt, line, status, output }) {
          if (status !== "succeeded" || !prompt.deliveries.some(isResumed)) return;
          const expected = texts.get(prompt)?.all;
          if (output === expected) c.hold();
          else
            c.violate(
              `Expected the output ${JSON.stringify(expected)}.`,
              line,
              prompt.deliveries.map((one) => one.line),
            );
        },
      };
    },
  },
  {
    id: "recovery:requests-kept",
    level: "MUST",
    feature: "resume",
    text: "A resumable turn keeps its tasks and its requests when its worker goes. If it had sent `turn.waiting`, the host resumes it when it has the answer, at the latest.",
    hint: "Store the requests and their replies with the turn, and not with its worker. When a reply is ready for a turn without a worker, launch one.",
    unseen: "No resumed turn got the answer to a wait. That takes the feature delegate too.",
    scenarios: [
      {
        steps: [
          root({ traits: ["resume"] }),
          task("a1", "t1"),
          ask("a1", "wait", "t1"),
          CRASH,
          on("t1", "release"),
          RELEASE,
        ],
      },
    ],
    check: (c) => ({
      exit({ worker, line }) {
        const { agent, open } = worker;
        const prompt = open?.waiting && open.prompt;
        if (!prompt) return;
        c.expect({
          from: line,
          expected: "a worker for the waiting turn, whose tasks have ended",
          // This comes due before the outcome does, so that a missing launch is named as such.
          limitMs: () => launchLimitMs(c.state) - c.state.timeoutMs / 2,
          met: () => agent.workers.at(-1) !== worker,
          proves: () => false,
          waived: () => Boolean(prompt.outcome ?? prompt.withdrawn ?? prompt.cancel),
          blocked: () => c.state.members.get(agent)?.tasks.some((child) => isAtWork(c.state, child)) === true,
          also: ["recovery:resumes", "delivery:restarts-worker"],
        });
      },
      requestRepeated({ request }) {
        if (isResumed(request.turn.delivery)) c.expect(replyObligation(c.state, request));
      },
      handed({ handover: { task: child, to, outcome, line } }) {
        const { agent } = to.member;
        if (!to.delivery.resume || to.cancel || agent.stops.length > 0 || mayHaveRunOut(c.state, agent, line)) return;
        if (outcome.status === "succeeded" && isResumed(to.delivery)) c.hold();
        else if (outcome.status === "canceled" && child.namedBy.every(({ type }) => type === "task.wait"))
          c.violate("Expected the task to go on while its parent had no worker.", line, [child.spawn?.line]);
      },
    }),
  },
);
