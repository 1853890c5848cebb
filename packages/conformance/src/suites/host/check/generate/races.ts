import type { Act, HostScenario, HostStep } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";
import type { Abilities } from "../abilities.js";
import { traitsOf, withTimeouts } from "./traits.js";

const MAX_MOVES = 12;
export const AGENTS = ["a1", "a2", "a3"];
/** One session's name begins with the other's, which catches a host that compares prefixes. */
export const SESSIONS = ["s1", "s10"];
/** A worker that sends no command ids can't play these acts, because they must name a start. */
const NEEDS_IDS: readonly (Act | undefined)[] = ["busy", "stale-ack", "stale-refusal"];

type Spawn = HostStep & { do: "spawn" };

const agent = weighted([3, fc.constant("a1")], [2, fc.constantFrom(...AGENTS)]);

// The acts that wait for a timeout have sequences of their own. Lines of 16 MiB are slow, and so are rare.
const act = weighted<Act | undefined>(
  [10, fc.constant(undefined)],
  [8, fc.constant("hold")],
  [1, fc.constantFrom("large-line", "overlong-line")],
  [8, fc.constantFrom("die-before-ack", "die-after-ack", "die-after-result", "stale-ack", "nested-ack")],
  [
    14,
    fc.constantFrom(
      "fail",
      "busy",
      "stale-refusal",
      "bad-counters",
      "garbage",
      "unknown-events",
      "split",
      "flood-stderr",
    ),
  ],
);

function spawns(abilities: Abilities): fc.Arbitrary<Spawn[]> {
  const traits = traitsOf(abilities, { slow: 4, old: 6, stubborn: 4, parent: 6, stillborn: 15 });
  const session = abilities.features.includes("sessions")
    ? fc.constantFrom(...SESSIONS, undefined)
    : fc.constant(undefined);
  const max_turns = sometimes(4, fc.integer({ min: 1, max: 2 }));
  return fc.tuple(
    ...AGENTS.map((name) =>
      fc.record({ do: fc.constant("spawn" as const), agent: fc.constant(name), session, max_turns, traits }),
    ),
  );
}

function actions({ features }: Abilities): fc.Arbitrary<HostStep[]> {
  const on = (kind: "release" | "cancel" | "stop" | "crash") => fc.record({ do: fc.constant(kind), agent });
  const send = fc.record({ do: fc.constant("send" as const), agent, act, new_run: sometimes(3, fc.constant(false)) });
  const event = weighted<HostStep>(
    [10, on("release")],
    [6, on("cancel")],
    [6, on("stop")],
    [6, on("crash")],
    [
      features.includes("sessions") ? 8 : 0,
      fc.record({ do: fc.constant("stop_session"), session: fc.constantFrom(...SESSIONS, "") }),
    ],
    [
      features.includes("durable") ? 6 : 0,
      fc.record({
        do: fc.constant("kill"),
        agent: sometimes(2, agent),
        after_ms: sometimes(2, fc.integer({ min: 1, max: 30 })),
      }),
    ],
  );
  const withoutWait = (step: fc.Arbitrary<HostStep>): fc.Arbitrary<HostStep> =>
    fc.tuple(step, sometimes(2, fc.constant("nothing" as const))).map(([what, wait]) => ({ ...what, wait }));
  // Most faults of a queue show only when something happens to an agent that has follow-ups behind a running turn.
  const behindHeldTurn = fc
    .tuple(agent, fc.array(withoutWait(send), { minLength: 1, maxLength: 2 }), withoutWait(event))
    .map(([name, queued, then]): HostStep[] =>
      [{ do: "send", agent: name, act: "hold" } as const, ...queued, then].map((step) =>
        "agent" in step && step.agent !== undefined ? { ...step, agent: name } : step,
      ),
    );
  return weighted<HostStep[]>(
    [10, fc.tuple(withoutWait(send))],
    [5, fc.tuple(withoutWait(event))],
    [3, behindHeldTurn],
  );
}

/** Drops the steps for agents that don't exist yet, and turns each agent's first prompt into its spawn. */
function model(spawnSteps: Spawn[], steps: HostStep[]): HostStep[] {
  const spawned = new Set<string>();
  return steps.flatMap((step): HostStep[] => {
    const settings = spawnSteps.find(({ agent: name }) => "agent" in step && name === step.agent);
    if (settings === undefined) return spawned.size === 0 ? [] : [step];
    if (step.do !== "send") return spawned.has(settings.agent) ? [step] : [];
    const old = settings.traits?.includes("old");
    const played = old && NEEDS_IDS.includes(step.act) ? undefined : step.act;
    if (spawned.has(settings.agent)) return [{ ...step, act: played }];
    spawned.add(settings.agent);
    return [{ ...settings, max_turns: old ? undefined : settings.max_turns, act: played, wait: step.wait }];
  });
}

/** Three agents whose follow-ups cross cancels, stops, crashes and kills. */
export function races(abilities: Abilities): fc.Arbitrary<HostScenario> {
  return fc
    .tuple(spawns(abilities), fc.array(actions(abilities), { minLength: 4, maxLength: MAX_MOVES, size: "max" }))
    .map(([spawnSteps, chosen]) => withTimeouts(model(spawnSteps, chosen.flat())))
    .filter(({ steps }) => steps.length > 0);
}
