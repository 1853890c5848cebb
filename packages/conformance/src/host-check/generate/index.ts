import type { Transport } from "@turnwire/protocol";
import type { HostScenario } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleInTurn } from "../../live/arbitraries.js";
import type { Abilities } from "../abilities.js";
import { races } from "./races.js";
import { expiries } from "./timeouts.js";
import { trees } from "./trees.js";

/** The rota has this many rounds, each of two races, two trees and a limit that runs out. */
const ROUNDS = 30;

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
  const ofTrees = trees(abilities).map(onAnyTransport);
  const ofLimits = expiries(abilities).map(onAnyTransport);
  // What a host can't be put through leaves its place to a race.
  const nth = (kinds: fc.Arbitrary<HostScenario>[], n: number): fc.Arbitrary<HostScenario> =>
    kinds[n % kinds.length] ?? race;
  const rota = Array.from({ length: ROUNDS }, (_, round) => [
    race,
    nth(ofTrees, 2 * round),
    race,
    nth(ofTrees, 2 * round + 1),
    nth(ofLimits, round),
  ]);
  return sampleInTurn(rota.flat(), seed, count);
}
