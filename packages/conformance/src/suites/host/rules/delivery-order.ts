import { isCommandType, validate } from "@turnwire/protocol";
import { mayHaveRunOut } from "../tracking/giving-up.js";
import { acceptedBefore, type Delivery, isOversized, isTaken, type Prompt, type Worker } from "../tracking/state.js";
import { type HostChecker, hostRules } from "./rule.js";
import { CRASH, followUp, HOLD, PAUSE, QUEUE, SAME_RUN, SEND, SPAWN, send, spawn, TWO_TURNS } from "./steps.js";

/** The delivery of the same prompt before this one. */
function previous(delivery: Delivery): Delivery | undefined {
  return delivery.prompt?.deliveries.at(-2);
}

/**
 * Checks that a refused follow-up was never run. It is called both when the host refuses a prompt and when a worker
 * acknowledges one, since the two reach the kit in either order.
 */
function judgeRefused(c: HostChecker, prompt: Prompt | undefined): void {
  const run = prompt?.deliveries.find(({ ack }) => ack !== undefined);
  // A first prompt has no `newRun`. It is not judged, because a spawn may fail after its worker has begun.
  if (run === undefined || prompt?.refused === undefined || prompt.newRun === undefined) return;
  c.violate("Expected a follow-up that was refused never to reach a worker.", run.line, [prompt.refused]);
}

/** The rules on what a host writes, and when. A recording shows most of that. */
export const deliveryOrderRules = hostRules(
  {
    id: "delivery:well-formed",
    level: "MUST",
    text: "Every line that a host sends is a message with a whole envelope and a valid payload, so no prompt is blank. A launch that it gives is valid too.",
    hint: "Send version, type, message_id, agent_id, timestamp and payload, and compare with `turnwire schema command` and `turnwire schema launch`.",
    unseen: "The host sent nothing.",
    scenarios: [TWO_TURNS, { steps: [SPAWN, send({ prompt: "blank" }), SEND] }],
    check: (c) => ({
      asked: ({ prompt }) => prompt.text.trim() === "" && c.addSuspect(prompt),
      launched({ worker, record }) {
        // If a worker has sent a bad counter, that is the likelier cause of an invalid launch, and another rule judges
        // it.
        if (record.error !== undefined && !worker.agent.sentBadCounter)
          c.violate(`Expected a valid launch, but ${record.error}.`, worker.spawn);
      },
      command({ worker, line, decoded }) {
        // delivery:oversized-prompt judges the line that holds such a prompt.
        if (decoded.kind === "blank" || (decoded.kind === "invalid" && worker.agent.prompts.some(isOversized))) return;
        if (decoded.kind === "invalid") return c.violateAndContinue(`Expected a message, but ${decoded.reason}.`, line);
        const { type, payload } = decoded.message;
        const checks = [
          validate("envelope", decoded.message),
          ...(isCommandType(type) ? [validate(type, payload)] : []),
        ];
        const fault = checks.find((checked) => !checked.ok);
        if (fault === undefined) c.hold();
        else c.violateAndContinue(`Expected a valid command, but ${fault.message}.`, line);
      },
    }),
  },
  {
    id: "delivery:only-when-idle",
    level: "MUST",
    text: "A host sends a new `turn.start` only to an idle worker: after `agent.ready`, and after the `agent.idle` of the turn before. A result is not enough. It may repeat a start at any time.",
    hint: "Queue the follow-up, and send it from the handler of agent.ready or agent.idle.",
    unseen: "No worker was sent a second turn.",
    everyTransport: true,
    scenarios: [
      { steps: [spawn({ traits: ["slow"], wait: "nothing" }), send({ wait: "nothing" }), SEND] },
      QUEUE,
      { steps: [spawn({ traits: ["slow"], max_turns: 1 }), HOLD, SAME_RUN, SEND] },
    ],
    check(c) {
      const early = new WeakMap<Worker, Delivery>();
      return {
        delivered({ delivery, busyWith }) {
          const { worker, line, id } = delivery;
          if (id === undefined || worker.life < c.state.life) return;
          // A log may lack the events, or the start of them. So this counts only once agent.ready is seen to follow.
          if (worker.ready === undefined) return void early.set(worker, early.get(worker) ?? delivery);
          if (busyWith === undefined) return worker.idle === worker.ready ? undefined : c.hold();
          const waitedOut = c.state.driven
            ? mayHaveRunOut(c.state, worker.agent, line, ["ack_ms"])
            : line.record.at - busyWith.line.record.at >= c.state.timeoutMs;
          if (!isTaken(busyWith) && waitedOut) return;
          const context = [busyWith.line, busyWith.ack, busyWith.result?.line];
          c.violate("Expected the host to wait for agent.idle.", line, context, { also: ["delivery:same-id"] });
        },
        ready({ worker, line }) {
          const start = early.get(worker);
          if (start !== undefined) c.violate("Expected the host to wait for agent.ready.", start.line, [line]);
        },
      };
    },
  },
  {
    id: "delivery:in-order",
    level: "MUST",
    text: "An agent's follow-ups start in the order in which the host accepted them, also after a refusal as `busy` or a restart of the worker.",
    hint: "Keep one queue for each agent. Leave a follow-up at its head until it is acknowledged, and put a new one behind those that wait, even if it is what restarts the worker.",
    unseen: "No two follow-ups waited at once.",
    scenarios: [
      QUEUE,
      { steps: [SPAWN, HOLD, send({ act: "busy" }), SEND] },
      { steps: [SPAWN, HOLD, SEND, { ...CRASH, wait: "nothing" }, { ...PAUSE, wait: "nothing" }, SEND] },
    ],
    check: (c) => ({
      delivered({ delivery }) {
        const { prompt, worker, line, id } = delivery;
        if (worker.life < c.state.life) return;
        if (prompt === undefined) {
          const first = id ? worker.deliveries.findIndex((earlier) => earlier.id === id) : -1;
          if (first === -1 || worker.deliveries[first] === delivery) return;
          const ahead = worker.deliveries.slice(first + 1).find(({ id: other, ack }) => other !== id && ack);
          if (ahead === undefined) c.hold();
          else
            c.violate("Expected this start to be sent again before a later one.", line, [
              worker.deliveries[first]?.line,
              ahead.line,
            ]);
          return;
        }
        // A prompt that is run again, or after a stop, or although it was refused, violates another rule.
        if (prompt.deliveries.some(isTaken) || prompt.withdrawn || prompt.refused) return;
        const { prompts } = prompt.agent;
        const place = prompts.indexOf(prompt);
        const overtaker = prompts.slice(place + 1).find(({ deliveries }) => deliveries.some(isTaken));
        if (overtaker !== undefined) {
          const context = [prompt.request, overtaker.request, overtaker.deliveries[0]?.line];
          c.violate("Expected this follow-up to start before the one that was accepted after it.", line, context);
        } else if ((acceptedBefore(prompt)?.deliveries[0]?.line.number ?? 0) > prompt.request.number) c.hold();
      },
    }),
  },
  {
    id: "delivery:same-id",
    level: "MUST",
    text: "When a worker refuses a start as `busy`, or dies without acknowledging it, the host sends it again with the same command id. It never uses that id for another prompt.",
    hint: "Choose the command id when you accept the follow-up, and store it with the prompt.",
    unseen: "No start was sent twice.",
    everyTransport: true,
    scenarios: [followUp("busy"), followUp("die-before-ack")],
    check: (c) => ({
      refused({ delivery: { prompt }, reason }) {
        if (prompt !== undefined && reason === "busy") c.addSuspect(prompt);
      },
      exit({ worker: { open } }) {
        if (open?.prompt !== undefined && !isTaken(open)) c.addSuspect(open.prompt);
      },
      repeated({ delivery, line, samePrompt }) {
        if (!samePrompt) c.violate("Expected a new command id for a new prompt.", line, [delivery.line]);
        else if (!isTaken(delivery)) c.hold();
      },
      delivered({ delivery }) {
        const earlier = previous(delivery);
        if (earlier?.id === undefined || delivery.id === undefined || isTaken(earlier)) return;
        if (earlier.id === delivery.id) c.hold();
        else
          c.violateAndContinue("Expected the command id that this prompt had before.", delivery.line, [earlier.line]);
      },
    }),
  },
  {
    id: "delivery:once",
    level: "MUST",
    text: "A host never starts a prompt again that a worker has acknowledged, not even if the worker then dies, and never delivers a prompt that it refused. Only a host that was killed before it could store the acknowledgement may repeat the start, and any host may resume a resumable turn that has not ended.",
    hint: "Take the follow-up off the queue at its acknowledgement. If the worker dies after that, fail the turn.",
    unseen: "No prompt was delivered after a worker had died in mid-turn.",
    scenarios: [followUp("die-after-ack", SEND), QUEUE],
    check: (c) => ({
      acknowledged: ({ delivery }) => judgeRefused(c, delivery.prompt),
      declined: ({ prompt }) => judgeRefused(c, prompt),
      delivered({ delivery }) {
        const { prompt, worker, line } = delivery;
        if (prompt === undefined || worker.life < c.state.life) return;
        if (delivery.resume !== undefined && prompt.outcome === undefined) return;
        const earlier = prompt.deliveries.find((other) => other !== delivery && other.ack !== undefined);
        if (earlier === undefined) {
          const before = acceptedBefore(prompt)?.deliveries.at(-1);
          if (before?.ack && !before.result && before.worker !== worker) c.hold();
          return;
        }
        // A worker that was killed may never have got its acknowledgement out.
        const unread = earlier.worker.life < worker.life || earlier.worker.killed;
        if (unread && prompt.outcome === undefined) return;
        c.violate("Expected a prompt that was acknowledged never to start again.", line, [
          earlier.line,
          earlier.ack,
          earlier.worker.exit,
        ]);
      },
    }),
  },
  {
    id: "delivery:new-run",
    level: "MUST",
    text: "A follow-up that begins a new run, as one from a person does, is sent with `new_run: true`. No other follow-up is.",
    hint: "Store new_run with the follow-up, so that it survives the queue and a second try.",
    unseen: "No follow-up was delivered.",
    scenarios: [{ steps: [SPAWN, SEND, SAME_RUN, HOLD, SEND, SAME_RUN] }],
    check: (c) => ({
      delivered({ delivery: { prompt, newRun, line } }) {
        if (prompt?.newRun === undefined || newRun === undefined) return;
        if (newRun !== prompt.newRun)
          c.violateAndContinue(`Expected a start ${prompt.newRun ? "with" : "without"} new_run.`, line, [
            prompt.request,
          ]);
        else if (newRun) c.hold();
      },
    }),
  },
);
