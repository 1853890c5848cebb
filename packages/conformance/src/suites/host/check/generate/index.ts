import type { Transport } from "@turnwire/protocol";
import type { HostScenario } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleInTurn } from "../../../../engine/arbitraries.js";
import type { Abilities } from "../abilities.js";
import { races } from "./races.js";
import { themes } from "./themes.js";
import { expiredTimeouts } from "./timeouts.js";
import { trees } from "./trees.js";

/** What one round of the rota has, in its order. Each kind goes through its own variants from round to round. */
const ROUND = (
  ["race", "theme", "expiry", "race", "theme", "expiry", "race", "theme", "expiry", "race"] as const
).flatMap((kind) => [kind, "tree"] as const);
/** Enough for every variant to get its share. Each has come by the end of the second, as the default run does. */
const ROUNDS = 12;

/** The same seed and greeting give the same scenarios, and a longer run begins with those of a shorter one. */
export function generateHostScenarios(
  abilities: Abilities,
  transports: readonly Transport[],
  seed: number,
  count: number,
): Generator<HostScenario> {
  const onAnyTransport = (scenario: fc.Arbitrary<HostScenario>): fc.Arbitrary<HostScenario> =>
    fc.tuple(fc.constantFrom(...transports), scenario).map(([transport, rest]) => ({ transport, ...rest }));
  const race = onAnyTransport(races(abilities));
  const variants = {
    race: [race],
    theme: themes(abilities).map(onAnyTransport),
    tree: trees(abilities).map(onAnyTransport),
    expiry: expiredTimeouts(abilities).map(onAnyTransport),
  };
  const taken = { race: 0, theme: 0, tree: 0, expiry: 0 };
  // What a host can't be put through leaves its place to a race.
  const order = Array.from({ length: ROUNDS }, () => ROUND)
    .flat()
    .map((kind) => variants[kind][taken[kind]++ % variants[kind].length] ?? race);
  return sampleInTurn(order, seed, count);
}
