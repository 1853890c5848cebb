// Sequences that keep to one matter each. In a race, the few rare steps that such a fault takes hardly ever meet.
import type { Act, HostScenario, HostStep } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../live/arbitraries.js";
import { CRASH, HOLD, RELEASE, SEND, SPAWN, send, spawn } from "../../rules/host/steps.js";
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

/** One agent does every odd thing. Those that end its worker come last, or the restart would be a suspect for the rest. */
function oddities(): fc.Arbitrary<HostScenario> {
  return fc
    .tuple(shuffled(HARMLESS), shuffled(FATAL))
    .map(([harmless, fatal]) => ({ steps: [SPAWN, ...harmless.map((act) => send({ act })), ...fatal.flat(), SEND] }));
}

/** Agents that are hard to stop are stopped, by session or by name. */
function stops(abilities: Abilities): fc.Arbitrary<HostScenario> {
  const sessions = abilities.features.includes("sessions") ? [...SESSIONS, undefined] : [];
  const role = fc.record({
    traits: traitsOf(abilities, { stubborn: 2, parent: 2, slow: 4 }),
    act: weighted<Act | undefined>([3, fc.constant("hold")], [1, fc.constant(undefined)]),
    wait: sometimes(4, fc.constant("nothing" as const)),
  });
  const bySession = sessions.map((session = ""): HostStep => ({ do: "stop_session", session }));
  const byName = AGENTS.map((agent): HostStep => ({ do: "stop", agent }));
  return fc
    .tuple(fc.tuple(role, role, role), shuffled(sessions), shuffled(bySession), shuffled(byName))
    .map(([roles, homes, ofSessions, ofAgents]) =>
      withTimeouts([
        ...AGENTS.map((agent, index) => spawn({ agent, ...roles[index], session: homes[index] })),
        ...ofSessions,
        ...ofAgents,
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

/** Each as often as it is to come. */
export function themes(abilities: Abilities): fc.Arbitrary<HostScenario>[] {
  const [odd, stopped] = [oddities(), stops(abilities)];
  return [odd, stopped, spentBudgets(), odd, stopped];
}
