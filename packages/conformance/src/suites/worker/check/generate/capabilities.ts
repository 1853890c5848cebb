import type { Transport } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";
import { CANCEL, HOLD, RESTART, shutdown } from "../../rules/steps.js";
import { type Moves, maybe, one, script, series, text } from "./core.js";
import { delegationMoves } from "./delegation.js";

const back = sometimes(2, fc.integer({ min: 1, max: 6 }));
const resend = one(fc.record({ do: fc.constant("resend"), back }));
const attach = one(fc.record({ do: fc.constant("attach"), back }));
const steer = one(
  fc.record({
    do: fc.constant("steer"),
    text,
    turn: sometimes(3, fc.constantFrom("running", "stale")),
    again: sometimes(4, fc.constant(true)),
  }),
);
const awaitsSteers = fc.tuple(script, fc.integer({ min: 1, max: 3 })).chain(([steps, times]) => {
  const waits = Array.from({ length: times }, () => ({ await_steer: true as const }));
  const start: Step = { do: "start", script: steps.toSpliced(1, 0, ...waits) };
  return series(one(fc.constant(start)), ...waits.map(() => steer), weighted([1, steer], [1, fc.constant([])]));
});
const starts = one(fc.record({ do: fc.constant("start"), script, new_run: sometimes(3, fc.constant(true)) }));

const MOVES: Record<string, Moves> = {
  dedupe: [
    [7, one(fc.record({ do: fc.constant("start"), script, settles: fc.constant(true) }))],
    [7, series(starts, resend)],
    // A restart costs a new process, so it is rare.
    [1, series(fc.constantFrom<Step[]>([], [], [HOLD], [HOLD, shutdown()]), fc.constant([RESTART]), resend, resend)],
  ],
  replay: [
    [5, one(fc.record({ do: fc.constant("ack"), back }))],
    [4, attach],
    [1, fc.constant([{ do: "reconnect" }])],
  ],
  steer: [
    [7, steer],
    [6, awaitsSteers],
    [1, series(fc.constant([HOLD]), steer, fc.constant([CANCEL]))],
  ],
};

/** Only on the inbox can a worker outlive its host. */
const NEW_HOST: Moves[number] = [
  2,
  series(maybe(HOLD), fc.constant([{ do: "vanish" }]), maybe({ do: "pause" }), attach, maybe(CANCEL)),
];

/** What the listed capabilities add to a sequence, in groups that belong together. */
export function capabilityMoves(capabilities: readonly unknown[], transport: Transport): Moves[] {
  const own = Object.entries(MOVES)
    .filter(([name]) => capabilities.includes(name))
    .map(([name, moves]) => (name === "replay" && transport === "inbox" ? [...moves, NEW_HOST] : moves));
  return [...own, delegationMoves(capabilities)].filter((moves) => moves.length > 0);
}
