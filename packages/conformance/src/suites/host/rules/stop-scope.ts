import { ORIGINS, type Origin } from "@turnwire/protocol";
import type { HostStep } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { GIVE_UP_TIMEOUTS, mayHaveRunOut } from "../tracking/giving-up.js";
import { type HostState, isWaiting, type Prompt, type Stop, type Worker } from "../tracking/state.js";
import { outcomeObligation } from "./outcome-obligation.js";
import { type HostChecker, type HostRule, hostRules } from "./rule.js";
import { FORCED_DEADLINE, HOLD, KILL, PAUSE, SEND, SPAWN, STOP, send, spawn } from "./steps.js";

const UNSCOPED = ["stop:session-scoped", "stop:blank-session", "delivery:not-lost"];
const OWN_REASONS = [...GIVE_UP_TIMEOUTS, "idle_ms"] as const;

/**
 * Three agents that each hold a turn: one in the session `s1`, one in `s10`, which has `s1` as a prefix, and one in
 * none.
 */
const SESSIONS: HostStep[] = [
  spawn({ session: "s1", wait: "nothing" }),
  spawn({ agent: "a2", session: "s10", wait: "nothing" }),
  spawn({ agent: "a3" }),
  ...["a1", "a2", "a3"].map((agent) => send({ agent, act: "hold" })),
];

function expectShutdowns(c: HostChecker, { request, workers }: Stop, also: string[]): void {
  for (const worker of workers) {
    c.expect({
      from: request,
      expected: "agent.shutdown to reach the worker",
      met: () => worker.shutdown !== undefined,
      proves: () => false,
      waived: () => worker.exit !== undefined || worker.life < c.state.life,
      also,
    });
  }
}

/** The prompts that must outlive a stop. */
function promptsOutside(state: HostState, { agents }: Stop): Prompt[] {
  return [...state.agents.values()].flatMap((agent) => (agents.includes(agent) ? [] : agent.prompts.filter(isWaiting)));
}

/** Whether the host has no reason to shut this worker down. */
function isUnasked(state: HostState, { agent, life }: Worker, line: Line): boolean {
  return (
    state.driven && life === state.life && agent.stops.length === 0 && !mayHaveRunOut(state, agent, line, OWN_REASONS)
  );
}

/** The rule for a stop that must leave other agents alone. */
function sparesOthers(c: HostChecker, applies: (stop: Stop) => boolean): ReturnType<HostRule["check"]> {
  let last: Stop | undefined;
  return {
    stopAsked({ stop }) {
      if (stop.origin !== "session") return;
      last = applies(stop) ? stop : undefined;
      if (last === undefined) return;
      for (const prompt of promptsOutside(c.state, stop)) c.holdIfHandled(prompt);
      expectShutdowns(c, stop, ["stop:origin"]);
    },
    shutdown({ worker, line, origin }) {
      // A host may replace a worker that can resume its turn, and such an eviction has no origin.
      if (origin === undefined && worker.capabilities?.includes("resume")) return;
      if (last !== undefined && isUnasked(c.state, worker, line))
        c.violate("Expected this agent to live on: it is not of that session.", line, [
          worker.agent.created,
          last.request,
        ]);
    },
  };
}

/** The rules on which agents a stop reaches, and which origin it gives. */
export const stopScopeRules = hostRules(
  {
    id: "stop:origin",
    level: "MUST",
    text: "A host stops a worker with `agent.shutdown`, and its `origin` says why: `targeted`, `session`, `deadline`, or `process` when the host exits. An eviction has none.",
    hint: "Pass the reason down from where the stop begins to where the command is written.",
    unseen: "No worker got agent.shutdown with an origin.",
    everyTransport: true,
    scenarios: [
      { steps: [SPAWN, HOLD, STOP] },
      { steps: [SPAWN, SEND, STOP] },
      { steps: [SPAWN, HOLD, { do: "close" }] },
      { steps: [spawn({ session: "s1" }), HOLD, { do: "stop_session", session: "s1" }] },
      FORCED_DEADLINE,
    ],
    check: (c) => ({
      stopAsked: ({ stop }) => stop.origin !== "session" && expectShutdowns(c, stop, []),
      shutdown({ worker, line, origin }) {
        const { state } = c;
        const { agent } = worker;
        if (origin !== undefined && !ORIGINS.includes(origin as Origin))
          return c.violateAndContinue(`Expected one of the origins ${ORIGINS.join(", ")}, or none.`, line);
        if (!state.driven) return origin === undefined ? undefined : c.hold();
        // The specification doesn't say when the worker of a task goes, nor with which origin.
        if (state.members.get(agent)?.spawn !== undefined) return;
        // A host that is short of slots may evict an idle worker at any time.
        if (origin === undefined && state.limits.max_running !== undefined) return;
        const late = mayHaveRunOut(state, agent, line, ["deadline_ms"]);
        if (agent.stops.some((stop) => stop.origin === origin) || (late && origin === "deadline")) return c.hold();
        const others = OWN_REASONS.filter((name) => name !== "deadline_ms");
        if (worker.life < state.life || mayHaveRunOut(state, agent, line, others)) return;
        const stop = agent.stops.find(({ workers }) => workers.includes(worker));
        if (stop !== undefined) c.violateAndContinue(`Expected the origin ${stop.origin}.`, line, [stop.request]);
        else if (late && worker.open !== undefined)
          c.violateAndContinue("Expected the origin deadline.", line, [agent.created]);
        else if (origin !== undefined && agent.stops.length === 0)
          c.violateAndContinue(
            "Expected no shutdown with this origin: nobody had stopped this agent.",
            line,
            [agent.created],
            { also: UNSCOPED },
          );
      },
      exit({ worker, line }) {
        const { agent, urgedToExit, shutdown, killed, life } = worker;
        const stop = agent.stops.find(({ workers }) => workers.includes(worker));
        if (stop === undefined || urgedToExit === undefined || shutdown !== undefined || killed) return;
        const signalled = urgedToExit.record.from === "os" && urgedToExit.record.event === "signal";
        if (life < c.state.life || mayHaveRunOut(c.state, agent, line, OWN_REASONS)) return;
        c.violateAndContinue(
          `Expected agent.shutdown before the ${signalled ? "signal" : "end of input"}.`,
          urgedToExit,
          [stop.request],
        );
      },
    }),
  },
  {
    id: "stop:session-scoped",
    level: "MUST",
    feature: "sessions",
    text: "The end of a session stops all the agents of that session, and no other.",
    hint: "Store each agent's session when it is spawned, and compare whole ids.",
    unseen: "No session ended while an agent outside it was at work.",
    scenarios: [
      { steps: [...SESSIONS, { do: "stop_session", session: "s1" }, PAUSE] },
      {
        steps: [
          spawn({ session: "s1" }),
          spawn({ agent: "a2", session: "s1" }),
          HOLD,
          { do: "stop_session", session: "s1" },
        ],
      },
    ],
    check: (c) => sparesOthers(c, ({ blank }) => !blank),
  },
  {
    id: "stop:blank-session",
    level: "MUST",
    feature: "sessions",
    text: "A session id that is empty or only white space stops no agent, not even one that has no session.",
    hint: "Trim the id, and refuse it if nothing is left.",
    unseen: "No blank session was stopped while an agent was at work.",
    scenarios: ["", " "].map((session) => ({ steps: [...SESSIONS, { do: "stop_session", session }, PAUSE] })),
    check: (c) => sparesOthers(c, ({ blank }) => blank),
  },
  {
    id: "stop:stays-stopped",
    level: "MUST",
    text: "A `targeted` or `session` stop ends the agent's queued follow-ups, which are never delivered. Only a later prompt starts the agent again. In a durable host, that survives a restart.",
    hint: "Store the stop and cancel the queue first. Then send agent.shutdown, so that the exit is not taken for a crash.",
    unseen: "No agent was stopped while a follow-up waited.",
    scenarios: [
      { steps: [SPAWN, HOLD, SEND, STOP, PAUSE, SEND] },
      { steps: [SPAWN, send({ act: "ignore" }), STOP, PAUSE, SEND] },
      { steps: [SPAWN, HOLD, SEND, { ...STOP, wait: "nothing" }, SEND] },
      { steps: [SPAWN, HOLD, SEND, { ...STOP, wait: "nothing" }, KILL, PAUSE, SEND] },
    ],
    check: (c) => ({
      stopAccepted({ stop }) {
        if (stop.origin === "process") return;
        for (const prompt of stop.agents.flatMap(({ prompts }) => prompts)) {
          if (prompt.withdrawn !== stop || prompt.handle === undefined) continue;
          c.expect({
            ...outcomeObligation(c.state, prompt),
            expected: "the stop to end this prompt",
            context: () => [stop.request, prompt.agent.shown?.line],
            waived: () => prompt.agent.stops.some(({ origin }) => origin === "process"),
            also: ["delivery:not-lost", "liveness:worker-lost"],
          });
        }
      },
      launched({ worker }) {
        const { stops, prompts } = worker.agent;
        const stop = stops.findLast(({ origin }) => origin !== "process");
        if (stop?.accepted === undefined || prompts.some(({ request }) => request.number > stop.request.number)) return;
        // A launch may have begun before the stop, but not if the agent still had a worker for the stop to shut down.
        if (
          stop.workers.some(({ shutdown }) => shutdown !== undefined) &&
          !mayHaveRunOut(c.state, worker.agent, worker.spawn, OWN_REASONS)
        )
          c.violate("Expected no new worker until a later prompt.", worker.spawn, [stop.request]);
      },
      delivered({ delivery: { prompt, enabledBy, worker, line } }) {
        const stop = prompt?.withdrawn;
        if (stop === undefined) {
          const dropped = ({ withdrawn, deliveries, outcome }: Prompt): boolean =>
            Boolean(withdrawn?.accepted && outcome) && deliveries.length === 0;
          if (prompt?.agent.prompts.some(dropped)) c.hold();
          return;
        }
        if (stop.accepted === undefined || stop.origin === "process") return;
        // The start may have been written before the stop, unless the worker became idle or was told to go after it.
        const after =
          (enabledBy?.number ?? 0) > stop.accepted.number || (stop.workers.includes(worker) && worker.shutdown);
        const relaunched =
          !stop.workers.includes(worker) && stop.workers.some(({ shutdown }) => shutdown !== undefined);
        if (after || relaunched)
          c.violate("Expected the stop to cancel this follow-up.", line, [prompt?.request, stop.request]);
      },
    }),
  },
  {
    id: "stop:cancel-reaches",
    level: "MUST",
    text: "To cancel a running turn, a host sends its worker `turn.cancel`, with that turn's id or with none, also if the cancel was asked for before the acknowledgement came. The agent's other follow-ups go on.",
    hint: "Write turn.cancel, and leave the worker and the queue alone. The result and agent.idle follow as usual.",
    unseen: "No turn was canceled.",
    everyTransport: true,
    scenarios: [
      { steps: [SPAWN, HOLD, SEND, { do: "cancel", agent: "a1" }] },
      { steps: [SPAWN, send({ act: "late-ack" }), { do: "cancel", agent: "a1" }, SEND] },
    ],
    check: (c) => ({
      cancelAccepted({ prompt, line }) {
        const turn = prompt.deliveries.at(-1);
        if (turn === undefined) return;
        for (const next of prompt.agent.prompts) if (next !== prompt && isWaiting(next)) c.addSuspect(next);
        c.expect({
          from: prompt.cancel ?? line,
          expected: "a turn.cancel that ends this turn",
          context: () => [turn.line, turn.ack],
          met: () => turn.result !== undefined,
          proves: () => turn.result?.status === "canceled" && turn.worker.shutdown === undefined,
          waived: () =>
            turn.worker.exit !== undefined || turn.worker.life < c.state.life || prompt.withdrawn !== undefined,
        });
      },
    }),
  },
);
