import type { Transport } from "@turnwire/protocol";
import type { HostScenario } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleInTurn } from "../../../../engine/arbitraries.js";
import type { Abilities } from "../abilities.js";
import { races } from "./races.js";
import { themes } from "./themes.js";
import { expiredTimeouts } from "./timeouts.js";
import { trees } from "./trees.js";

/** The kinds of sequence in one round, in their order. Each kind goes through its variants from round to round. */
const ROUND = (
  ["race", "theme", "expiry", "race", "theme", "expiry", "race", "theme", "expiry", "race"] as const
).flatMap((kind) => [kind, "tree"] as const);
/** So many rounds give every variant its share. Each variant comes in the first two, which are the default run. */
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
  // A race takes the place of each kind of sequence that the host lacks the features for.
  const order = Array.from({ length: ROUNDS }, () => ROUND)
    .flat()
    .map((kind) => variants[kind][taken[kind]++ % variants[kind].length] ?? race);
  return sampleInTurn(order, seed, count);
}
