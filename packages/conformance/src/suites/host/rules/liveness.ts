import type { TimeoutName } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { mayHaveRunOut, TIMER_SLACK } from "../tracking/giving-up.js";
import { hasCrashed, isWaiting, runningTurn, type Worker, wallMs } from "../tracking/state.js";
import { type HostChecker, type HostObligation, hostRules } from "./rule.js";
import { CRASH, followUp, SEND, SHORT, SPAWN, send, spawn, TWO_TURNS } from "./steps.js";
import { quietAndNoisy, repeatedStrays } from "./strays.js";

/** The host must act on a worker when one of its timeouts runs out, if it has that timeout. */
function expectTimeout(
  c: HostChecker,
  timeout: TimeoutName,
  worker: Worker,
  obligation: Pick<HostObligation, "from" | "expected"> & {
    since(): Line;
    acted(): Line | undefined;
    waived(): boolean;
  },
): void {
  const { state } = c;
  const limitMs = state.timeouts[timeout];
  if (limitMs === undefined) return;
  c.expect({
    ...obligation,
    timeout,
    // A host may ask with a signal first, and kill only after the grace.
    limitMs: () => limitMs + state.timeoutMs + (timeout === "ready_ms" || timeout === "silence_ms" ? state.graceMs : 0),
    met: () => obligation.acted() !== undefined,
    // The host's timer may have started before the kit saw anything, but not before the agent was asked for.
    proves: () =>
      wallMs(worker.agent.created ?? obligation.from, obligation.acted() ?? obligation.from) >= TIMER_SLACK * limitMs,
    waived: () =>
      obligation.waived() ||
      worker.life < state.life ||
      worker.agent.stops.length > 0 ||
      Boolean(worker.exit && !worker.killed),
  });
}

export const livenessRules = hostRules(
  {
    id: "liveness:worker-lost",
    level: "MUST",
    text: "When a worker exits, with whatever code, the host stops showing it as running, and fails the turn that had no result. It does so even if a child of the worker still holds the output open.",
    hint: "Watch the process as well as its output. After the exit, read for a bounded time, and then settle.",
    unseen: "No worker died in mid-turn.",
    everyTransport: true,
    scenarios: [
      followUp("die-after-ack"),
      { steps: [SPAWN, CRASH] },
      {
        timeouts: { drain_ms: SHORT.drain_ms },
        steps: [spawn({ traits: ["parent"] }), send({ act: "die-after-ack" })],
      },
    ],
    check: (c) => ({
      exit({ worker, line }) {
        const { state } = c;
        const { agent } = worker;
        const prompt = runningTurn(worker)?.prompt;
        if (prompt !== undefined) c.addSuspect(prompt);
        // The worker's child keeps its output open, so a host that waits for the end of the output never notices this
        // exit.
        if (worker.child !== undefined) c.mayExplainLaterFaults();
        c.expect({
          from: line,
          expected: "the status to show that the agent has no worker",
          context: () => [agent.shown?.line],
          // A host may show the next worker as starting while it pauses before the launch.
          limitMs: () => 2 * state.timeoutMs + (state.timeouts.drain_ms ?? 0) + (state.timeouts.restart_ms ?? 0),
          met: () => agent.shown?.alive === false,
          needsStatus: true,
          proves: () => prompt?.outcome !== undefined && !worker.killed,
          blocked: () => agent.prompts.some(({ outcome, handle }) => handle !== undefined && outcome === undefined),
          waived: () =>
            agent.workers.some((other) => other.exit === undefined) ||
            agent.prompts[0]?.handle === undefined ||
            agent.stops.some(({ origin }) => origin === "process"),
          also: ["stop:no-orphans"],
        });
      },
      outcome({ prompt, line, status }) {
        const { ack, result, worker } = prompt.deliveries.at(-1) ?? {};
        if (status === "succeeded" || !ack || result || !worker?.exit || worker.killed) return;
        const unasked = hasCrashed(worker) && !(prompt.withdrawn ?? prompt.cancel);
        const mayCancel =
          c.state.life > 0 || c.state.members.has(prompt.agent) || mayHaveRunOut(c.state, prompt.agent, line);
        if (status === "canceled" && unasked && !mayCancel)
          c.violateAndContinue("Expected the turn to fail, since nobody had canceled it.", line, [worker.exit]);
        else c.hold();
      },
    }),
  },
  {
    id: "liveness:shows-worker",
    level: "SHOULD",
    text: "A host shows an agent as alive while it has a worker.",
    hint: "Set alive from the launch until the worker has gone, also between turns.",
    unseen: "The host was never asked about an agent whose worker was idle.",
    scenarios: [TWO_TURNS],
    check: (c) => ({
      // The host stops this worker as it exits, so it had the worker when it last gave the agent's status.
      shutdown({ worker, line, origin }) {
        const { shown } = worker.agent;
        const outcome = worker.deliveries.at(-1)?.prompt?.outcome;
        if (origin !== "process" || worker.life < c.state.life || shown === undefined || outcome === undefined) return;
        if (shown.alive) c.hold();
        else if (shown.line.number > outcome.number && worker.agent.stops.length === 1)
          c.violateAndContinue(
            "Expected the status to show the agent as alive: its worker was still running.",
            shown.line,
            [line],
          );
      },
    }),
  },
  {
    id: "liveness:launch-fails",
    level: "SHOULD",
    text: "When a worker's program can't be launched, the host refuses or fails the prompt, and lives on.",
    hint: "Handle the error of the launch as you handle an exit before agent.ready, and limit the tries.",
    unseen: "No agent had a command that names no program.",
    scenarios: [{ steps: [spawn({ traits: ["missing"] })] }],
    check: (c) => ({
      asked: ({ prompt }) => prompt.agent.missing && c.takeBlameForLaterFaults(),
      declined: ({ prompt }) => prompt.agent.missing && c.hold(),
      outcome: ({ prompt, status }) => prompt.agent.missing && status !== "succeeded" && c.hold(),
    }),
  },
  {
    id: "liveness:never-ready",
    level: "MUST",
    text: "A host waits only so long for `agent.ready`, whatever else the worker writes. It ends a worker that takes longer. If that happens, or the worker exits first, the prompt fails or goes to another worker.",
    hint: "Start a timer at the launch, apart from that of the heartbeats, and handle an exit before agent.ready too.",
    unseen: "No worker took longer than ready_ms to get ready.",
    everyTransport: true,
    scenarios: [
      {
        timeouts: { ready_ms: SHORT.limit_ms, grace_ms: SHORT.grace_ms },
        steps: [
          spawn({ traits: ["mute", "stubborn"], wait: "nothing" }),
          spawn({ agent: "a2", traits: ["mute", "stubborn"], strays: repeatedStrays("starting") }),
        ],
      },
      { steps: [spawn({ traits: ["stillborn"] })] },
    ],
    check: (c) => ({
      launched({ worker }) {
        expectTimeout(c, "ready_ms", worker, {
          from: worker.spawn,
          expected: "the host to end this worker after ready_ms",
          since: () => worker.spawn,
          acted: () => worker.shutdown ?? worker.exit,
          waived: () => worker.ready !== undefined,
        });
      },
      exit({ worker: { ready, agent } }) {
        if (ready === undefined) for (const prompt of agent.prompts) c.addSuspect(prompt);
      },
    }),
  },
  {
    id: "liveness:silent-worker",
    level: "MUST",
    text: "A host takes a worker for lost when it has been silent for too long. It ends the worker, and fails its turn.",
    hint: "Note the time of each line from the worker. After a few missed heartbeats, kill it: it may not be reading commands either.",
    unseen: "No worker was silent for silence_ms.",
    scenarios: [{ ...followUp("freeze"), timeouts: { silence_ms: SHORT.limit_ms, grace_ms: SHORT.grace_ms } }],
    check: (c) => ({
      acknowledged({ delivery, line }) {
        const { worker } = delivery;
        expectTimeout(c, "silence_ms", worker, {
          from: line,
          expected: "the host to end this worker after silence_ms without a line",
          since: () => worker.last,
          acted: () => worker.shutdown ?? worker.exit,
          waived: () => worker.last !== line,
        });
      },
    }),
  },
  {
    id: "liveness:idle-bounded",
    level: "SHOULD",
    text: "While a follow-up waits, a host waits for the `agent.idle` after a result no longer than the longer of its `ack_ms` and `stall_ms`. Then it replaces the worker, or fails the follow-up. The specification demands a bound, and leaves its size to the host.",
    hint: "Start a timer at turn.result, and clear it at agent.idle. When it runs out, shut the worker down.",
    unseen: "No worker held back its agent.idle while a follow-up waited.",
    scenarios: [
      quietAndNoisy({ ack_ms: SHORT.limit_ms, stall_ms: SHORT.limit_ms }, "never-idle", "ended", SEND),
      { ...followUp("never-idle", SEND), timeouts: { ack_ms: SHORT.limit_ms } },
    ],
    check(c) {
      const expectIdle = (worker: Worker | undefined, line: Line): void => {
        const { ack_ms = 0, stall_ms = 0 } = c.state.timeouts;
        const turn = worker?.open;
        const next = worker?.agent.prompts.find((prompt) => isWaiting(prompt) && prompt.deliveries.length === 0);
        if (worker === undefined || turn === undefined || next === undefined) return;
        expectTimeout(c, stall_ms > ack_ms ? "stall_ms" : "ack_ms", worker, {
          from: line,
          expected: "the host to stop waiting for this worker's agent.idle",
          since: () => line,
          acted: () => worker.shutdown ?? worker.urgedToExit ?? worker.exit ?? next.outcome,
          waived: () => worker.open !== turn,
        });
      };
      return {
        output({ worker, line, decoded }) {
          if (decoded.kind === "message" && decoded.message.type === "turn.result") expectIdle(worker, line);
        },
        accepted({ prompt }) {
          const worker = c.state.liveWorkers(prompt.agent).at(-1);
          if (worker?.open?.result !== undefined) expectIdle(worker, prompt.request);
        },
      };
    },
  },
  {
    id: "liveness:heartbeat-is-not-progress",
    level: "SHOULD",
    text: "Heartbeats, events of other turns and lines that the host ignores keep neither a stalled turn nor an idle worker from running into the host's limit for it.",
    hint: "Keep two times for each worker: that of any line, for silence, and that of the last progress, for stalls and eviction.",
    unseen: "No worker sent only heartbeats for stall_ms or idle_ms.",
    scenarios: [
      quietAndNoisy({ stall_ms: SHORT.limit_ms }, "hold", "running"),
      // The last follow-up needs a new worker.
      { timeouts: { idle_ms: SHORT.limit_ms }, steps: [...quietAndNoisy({}, undefined, "idle").steps, SEND] },
    ],
    check(c) {
      const canceled = new WeakMap<Worker, Line>();
      const ended = (worker: Worker): Line | undefined => worker.shutdown ?? worker.urgedToExit ?? worker.exit;
      return {
        cancel: ({ worker, line }) => void canceled.set(worker, line),
        acknowledged({ delivery, line }) {
          const { worker } = delivery;
          canceled.delete(worker);
          // A turn of a tree may be waiting for its tasks, which is no stall.
          if (c.state.members.has(worker.agent)) return;
          expectTimeout(c, "stall_ms", worker, {
            from: line,
            expected: "the host to end this turn after stall_ms in which its worker sent only heartbeats",
            since: () => delivery.progress ?? line,
            acted: () => canceled.get(worker) ?? ended(worker),
            waived: () =>
              delivery.result !== undefined ||
              delivery.prompt?.cancel !== undefined ||
              (worker.last === line && ended(worker) !== undefined),
          });
        },
        output({ worker, line, decoded }) {
          if (decoded.kind !== "message" || decoded.message.type !== "agent.idle") return;
          const turns = worker.deliveries.length;
          expectTimeout(c, "idle_ms", worker, {
            from: line,
            expected: "the host to evict this worker after idle_ms in which it sent only heartbeats",
            since: () => line,
            acted: () => ended(worker),
            waived: () => worker.deliveries.length > turns || (worker.last === line && ended(worker) !== undefined),
          });
        },
      };
    },
  },
);
