import type { HostScenario, HostStep, HostTimeouts, Trait } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { GIVE_UP_TIMEOUTS, mayHaveRunOut } from "../tracking/giving-up.js";
import { type Delivery, runningTurn, type Worker, wallMs } from "../tracking/state.js";
import { hostRules } from "./rule.js";
import { HOLD, RELEASE, SHORT, send, spawn } from "./steps.js";

const LIMITS = [...GIVE_UP_TIMEOUTS, "idle_ms"] as const;
/**
 * The shortest limit at which the host is blamed for giving up early. A slow disk can make a correct host miss a
 * shorter one, so the scenario is then repeated with longer limits.
 */
const CONVINCING_MS = 3 * SHORT.limit_ms;
/** From a limit of this length on, time spent waiting for a CPU no longer excuses a host that gives up early. */
const CERTAIN_MS = 9 * SHORT.limit_ms;

/** The longest times for which a worker has written nothing, and no progress. */
interface Gaps {
  silence_ms: number;
  stall_ms: number;
}

/** Makes steps follow each other at once. The kit would otherwise wait for the very timeout that must not run out. */
function withoutWaits(...steps: HostStep[]): HostStep[] {
  return steps.map((step) => ({ ...step, wait: "nothing" }));
}

function outlasting(timeouts: HostTimeouts, agents = ["a1"], traits?: Trait[]): HostScenario {
  const held = agents.flatMap((agent) => [spawn({ agent, traits }), send({ agent, act: "hold" })]);
  return { timeouts, steps: withoutWaits(...held, { do: "outwait" }) };
}

export const earlyTimeoutRules = hostRules({
  id: "liveness:no-early-timeout",
  level: "MUST",
  text: "A host doesn't end a turn for a limit that its worker has kept. `agent.ready` and the acknowledgement end their waits, any event renews the wait for silence, progress renews the wait for a stall, a worker that runs a turn is not idle, and a new run has the whole of `deadline_ms`.",
  hint: "Clear each timer at the event that it waits for, and start those for silence and for stalls again at each line and at each progress.",
  unseen: "No turn ran for longer than one of the host's limits.",
  scenarios: [
    outlasting({ ready_ms: SHORT.limit_ms, ack_ms: SHORT.limit_ms, silence_ms: SHORT.limit_ms }),
    // Each of the three puppets shows its progress with other events.
    outlasting({ stall_ms: SHORT.limit_ms }, ["a1", "a2", "a3"], ["diligent"]),
    outlasting({ idle_ms: SHORT.limit_ms }),
    // The first run's deadline passes early in the second run.
    {
      timeouts: { deadline_ms: 2 * SHORT.limit_ms },
      steps: withoutWaits(spawn({ act: "hold" }), { do: "outwait", times: 0.7 }, RELEASE, HOLD, {
        do: "outwait",
        times: 0.4,
      }),
    },
  ],
  check(c) {
    const { state } = c;
    const longest = new WeakMap<Worker, Gaps>();
    const shortestMs = (): number => Math.min(...LIMITS.map((name) => state.timeouts[name] ?? Infinity));
    const gapsAt = (worker: Worker, line: Line): Gaps => {
      const { silence_ms = 0, stall_ms = 0 } = longest.get(worker) ?? {};
      return {
        silence_ms: Math.max(silence_ms, wallMs(worker.last, line)),
        stall_ms: Math.max(stall_ms, wallMs(runningTurn(worker)?.progress ?? line, line)),
      };
    };
    /** Whether each wait stayed below half of its limit, with `extraMs` added to it. */
    const keptLimits = ({ worker, prompt, ack }: Delivery, line: Line, extraMs: number): boolean => {
      const { created } = worker.agent;
      if (created === undefined || worker.ready === undefined || prompt === undefined || ack === undefined)
        return false;
      const waits = {
        ...gapsAt(worker, line),
        ready_ms: wallMs(created, worker.ready),
        ack_ms: wallMs(prompt.request, ack),
        deadline_ms: wallMs(prompt.newRun ? prompt.request : created, line),
      };
      return GIVE_UP_TIMEOUTS.every((name) => waits[name] + extraMs < (state.timeouts[name] ?? Infinity) / 2);
    };
    const judgeEnd = (worker: Worker | undefined, line: Line): void => {
      const turn = worker && runningTurn(worker);
      if (worker === undefined || turn?.prompt === undefined || worker.life < state.life) return;
      const { withdrawn, cancel, mayBeGivenUp, agent } = turn.prompt;
      if (withdrawn || cancel || mayBeGivenUp || state.members.has(agent) || (worker.exit && !worker.killed)) return;
      // While no limit can have run out at all, delivery:not-lost judges the interruption.
      if (!mayHaveRunOut(state, agent, line, LIMITS) || shortestMs() < CONVINCING_MS) return;
      // The host may have missed an event for as long as it waited for a CPU.
      const { created = line } = agent;
      const starvedMs = wallMs(created, line) - (line.record.at - created.record.at);
      if (keptLimits(turn, line, shortestMs() < CERTAIN_MS ? starvedMs : 0))
        c.violate("Expected the turn to go on: its worker had kept every limit.", line, [turn.ack, worker.last]);
    };
    return {
      output: ({ worker, line }) => void longest.set(worker, gapsAt(worker, line)),
      cancel: ({ worker, line }) => judgeEnd(worker, line),
      shutdown: ({ worker, line }) => judgeEnd(worker, line),
      signal: ({ worker, line }) => judgeEnd(worker, line),
      exit: ({ worker, line }) => judgeEnd(worker, line),
      outcome({ prompt, line, status }) {
        const { worker, ack, result } = prompt.deliveries.at(-1) ?? {};
        if (result === undefined) judgeEnd(worker, line);
        else if (status === "succeeded" && ack !== undefined && wallMs(ack, result.line) > shortestMs()) c.hold();
      },
    };
  },
});
