// Sequences that each have one theme. Some faults need several rare steps, which hardly ever meet in a race.
import type { Act, HostScenario, HostStep } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";
import { CRASH, HOLD, KILL, RELEASE, SEND, SPAWN, STOP, send, spawn } from "../../rules/steps.js";
import type { Abilities } from "../abilities.js";
import { AGENTS, SESSIONS } from "./races.js";
import { traitsOf, withTimeouts } from "./traits.js";

const HARMLESS: Act[] = [
  "garbage",
  "unknown-events",
  "split",
  "large-line",
  "overlong-line",
  "flood-stderr",
  "stale-refusal",
];
const FATAL: HostStep[][] = [
  // What the host has kept of the counters shows in the next launch.
  [send({ act: "bad-counters" }), CRASH],
  ...(["nested-ack", "stale-ack", "die-after-result"] as const).map((act) => [send({ act })]),
];

function shuffled<Value>(values: Value[]): fc.Arbitrary<Value[]> {
  return fc.shuffledSubarray(values, { minLength: values.length });
}

/** One agent plays every unusual act. Those that end its worker come last, so that no restart is a suspect earlier. */
function unusualActs(): fc.Arbitrary<HostScenario> {
  return fc
    .tuple(shuffled(HARMLESS), shuffled(FATAL))
    .map(([harmless, fatal]) => ({ steps: [SPAWN, ...harmless.map((act) => send({ act })), ...fatal.flat(), SEND] }));
}

/** Agents that are hard to stop are stopped, by session or by name. */
function stops(abilities: Abilities): fc.Arbitrary<HostScenario> {
  const sessions = abilities.features.includes("sessions") ? [...SESSIONS, undefined] : [];
  const settings = fc.record({
    traits: traitsOf(abilities, { stubborn: 2, parent: 2, slow: 4 }),
    act: weighted<Act | undefined>([3, fc.constant("hold")], [1, fc.constant(undefined)]),
    wait: sometimes(4, fc.constant("nothing" as const)),
  });
  const bySession = sessions.map((session = ""): HostStep => ({ do: "stop_session", session }));
  const byName = AGENTS.slice(1).map((agent): HostStep => ({ do: "stop", agent }));
  // A stop can show that it spares other agents only while some of them are still running.
  const early = shuffled([...bySession, STOP]);
  return fc
    .tuple(fc.tuple(settings, settings, settings), shuffled(sessions), early)
    .map(([plans, homes, first]) =>
      withTimeouts([
        ...AGENTS.map((agent, index) => spawn({ agent, ...plans[index], session: homes[index] })),
        ...first,
        ...byName,
      ]),
    );
}

/** Follow-ups run into `max_turns`, alone or in a queue. */
function spentBudgets(): fc.Arbitrary<HostScenario> {
  const followUp = weighted([3, fc.constant(send({ new_run: false }))], [2, fc.constant(SEND)]);
  const burst = fc
    .tuple(fc.boolean(), fc.array(followUp, { minLength: 2, maxLength: 4 }))
    .map(([queued, sends]) => (queued ? [HOLD, ...sends, RELEASE] : sends));
  return fc
    .tuple(fc.constantFrom(1, 1, 2), fc.array(burst, { minLength: 2, maxLength: 3 }))
    .map(([max_turns, bursts]) => ({ steps: [spawn({ max_turns }), ...bursts.flat()] }));
}

/** Follow-ups wait behind a held turn, once for each way in which that can end. */
function queues({ features }: Abilities): fc.Arbitrary<HostScenario> {
  const ends: HostStep[] = [
    RELEASE,
    CRASH,
    { do: "cancel", agent: "a1" },
    ...(features.includes("durable") ? [KILL] : []),
  ];
  const head = fc.constantFrom<Act | undefined>(undefined, "busy", "busy", "die-before-ack", "fail");
  const heads = fc.array(head, { minLength: ends.length, maxLength: ends.length });
  return fc.tuple(shuffled(ends), heads).map(([order, acts]) => ({
    steps: [SPAWN, ...order.flatMap((end, index) => [HOLD, send({ act: acts[index] }), SEND, end])],
  }));
}

/** The themes. One that is listed twice comes twice as often. */
export function themes(abilities: Abilities): fc.Arbitrary<HostScenario>[] {
  const [stopped, queued] = [stops(abilities), queues(abilities)];
  return [unusualActs(), stopped, queued, spentBudgets(), stopped, queued];
}
