import type { Act, HostScenario, HostStep, TimeoutName, Trait } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes } from "../../../../engine/arbitraries.js";
import { SEND, SHORT, send, spawn } from "../../rules/steps.js";
import type { Abilities } from "../abilities.js";
import { MAX_GENERATED_WAIT_MS } from "./traits.js";

/** What a worker does to make each limit run out. */
const TRIGGERS: { limit: TimeoutName; act?: Act; trait?: Trait }[] = [
  { limit: "deadline_ms", act: "hold" },
  { limit: "ack_ms", act: "ignore" },
  { limit: "silence_ms", act: "freeze" },
  { limit: "stall_ms", act: "hold" },
  { limit: "ready_ms", trait: "mute" },
  { limit: "idle_ms" },
];

/** For each limit that the host has, sequences in which it runs out, with or without a follow-up behind the turn. */
export function expiredTimeouts(abilities: Abilities): fc.Arbitrary<HostScenario>[] {
  return TRIGGERS.flatMap(({ limit, act, trait }) => {
    const timeouts = { [limit]: SHORT.limit_ms, grace_ms: SHORT.grace_ms };
    const { [limit]: limitMs = Infinity, grace_ms = 0 } = abilities.inForce(timeouts);
    const shortEnough = Math.max(limitMs, grace_ms) <= MAX_GENERATED_WAIT_MS;
    if (!shortEnough || abilities.obstacle({ timeouts, steps: [] }) !== undefined) return [];
    return fc
      .record({ stubborn: fc.constantFrom(true, true, true, false), queued: sometimes(3, fc.constant(true)) })
      .map(({ stubborn, queued }): HostScenario => {
        const traits = [...(trait ? [trait] : []), ...(stubborn ? (["stubborn"] as const) : [])];
        const first = spawn({ traits: traits.length > 0 ? traits : undefined });
        const behind: HostStep[] = queued ? [send({ act, wait: "nothing" }), SEND] : [send({ act })];
        return { timeouts, steps: trait ? [first] : [first, ...behind] };
      });
  });
}
