import type { Scenario, Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleInTurn, weighted } from "../../live/arbitraries.js";
import { LONG_ORPHAN_MS } from "../../rules/steps.js";
import { legalise } from "../model.js";
import { capabilityMoves } from "./capabilities.js";
import { action, delivered, launch, type Moves, one, stop } from "./core.js";
import { departures, outputs } from "./themes.js";

const MIXED = { coreWeight: 100, maxMoves: 16 };
/** Mostly one capability's moves, which are longer. */
const FOCUSED = { coreWeight: 6, maxMoves: 8 };

function sequences(added: Moves, { coreWeight, maxMoves }: typeof MIXED, replays: boolean): fc.Arbitrary<Scenario> {
  const move = weighted<Step[]>([coreWeight, one(action)], ...added);
  const orphan = replays ? { orphan_ms: LONG_ORPHAN_MS } : {};
  return fc
    .tuple(
      launch,
      fc.array(move, { minLength: 2, maxLength: maxMoves, size: "max" }),
      fc.array(delivered(stop), { maxLength: 2 }),
    )
    .map(([given, moves, ending]) => ({ launch: { ...given, ...orphan }, steps: [...moves.flat(), ...ending] }))
    .map(legalise);
}

/** The same seed and capabilities give the same scenarios, and a longer run begins with those of a shorter one. */
export function generateScenarios(
  seed: number,
  count: number,
  capabilities: readonly unknown[] = [],
): Generator<Scenario> {
  const groups = capabilityMoves(capabilities);
  const replays = capabilities.includes("replay");
  const mixed = sequences(groups.flat(), MIXED, replays);
  const focused = groups.length === 0 ? mixed : fc.oneof(...groups.map((moves) => sequences(moves, FOCUSED, replays)));
  const leaving = departures(capabilities).map(legalise);
  const capped = outputs.map(legalise);
  const rota = [mixed, focused, mixed, leaving, focused, mixed, focused, capped, focused, leaving];
  return sampleInTurn(rota, seed, count);
}
