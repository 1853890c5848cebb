import { CAUSES, type Launch, ORIGINS, type Script } from "@turnwire/protocol";
import type { Delivery, Scenario, Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleLazily, sometimes, weighted } from "../live/arbitraries.js";
import { LONG_ORPHAN_MS, PING, RESTART, shutdown } from "../rules/steps.js";
import { GARBAGE } from "../rules/worker/frame.js";
import { delegationMoves } from "./generate-delegation.js";
import { legalise } from "./model.js";

const MAX_STEPS = 16;

const text = fc.string({
  unit: fc.constantFrom(..."abcde ", "\n", '"', "\\", "é", "€", "😀", "\u2028"),
  minLength: 1,
  maxLength: 12,
});

const script: fc.Arbitrary<Script> = fc
  .tuple(
    fc.array(
      weighted<Script[number]>(
        [3, fc.record({ say: text, times: sometimes(5, fc.integer({ min: 0, max: 40 })) })],
        [1, fc.record({ sleep: fc.integer({ min: 0, max: 15 }) })],
      ),
      { minLength: 1, maxLength: 3 },
    ),
    weighted<Script>(
      [5, fc.constant([])],
      [3, fc.constant([{ hold: true }])],
      [1, fc.constant([{ fail: "on purpose" }])],
    ),
  )
  // A real agent may ask its model again when the answer is empty, so every script says something.
  .map(([body, ending]) => [{ say: "ok" }, ...body, ...ending]);

const delivery: fc.Arbitrary<Delivery> = fc.record({
  wait: sometimes(2, fc.constantFrom("result", "nothing", "same-write")),
  cuts: sometimes(6, fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1, maxLength: 3 })),
  extra: sometimes(8, fc.constant(true)),
});

const oddCommand = fc.constantFrom<Step>(
  { do: "send", type: "agent.dance" },
  { do: "send", type: "agent.ping", version: 2 },
  { do: "send", type: "turn.start", payload: { prompt: 42 } },
  { do: "send", type: "turn.start", payload: { prompt: "", new_run: true } },
  shutdown({ origin: 42 }),
);

const anyShutdown = fc.constantFrom(...ORIGINS, "eclipse", undefined).map((origin) => shutdown({ origin }));
const stop = weighted<Step>([4, anyShutdown], [1, fc.constantFrom({ do: "sigterm" }, { do: "hang-up" })]);

const action = weighted<Step>(
  [40, fc.record({ do: fc.constant("start"), script, new_run: sometimes(4, fc.boolean()) })],
  [14, fc.record({ do: fc.constant("resend"), back: sometimes(2, fc.integer({ min: 1, max: 3 })) })],
  [
    20,
    fc.record({
      do: fc.constant("cancel"),
      turn: sometimes(2, fc.constantFrom("running", "stale")),
      cause: sometimes(3, fc.constantFrom(...CAUSES)),
    }),
  ],
  [8, fc.constant(PING)],
  [7, fc.constantFrom(...GARBAGE)],
  [7, oddCommand],
  [2, fc.constant({ do: "reconnect" })],
  // These cost a new process each, so they are rare before the end.
  [1, fc.oneof(stop, fc.constant<Step>({ do: "restart" }))],
);

const delivered = (step: fc.Arbitrary<Step>): fc.Arbitrary<Step> =>
  fc.tuple(step, delivery).map(([what, how]) => ({ ...what, ...how }));

const launch: fc.Arbitrary<Launch> = fc
  .record({
    max_turns: sometimes(2, fc.integer({ min: 1, max: 3 })),
    current_run_turns: sometimes(3, fc.integer({ min: 0, max: 4 })),
    lifetime_turns: sometimes(3, fc.constantFrom(1, 99, 2 ** 31 - 2, 2 ** 32, 2 ** 53 - 100)),
    heartbeat_ms: sometimes(5, fc.integer({ min: 10, max: 100 })),
    max_output_bytes: sometimes(3, fc.integer({ min: 24, max: 200 })),
    max_output_lines: sometimes(4, fc.integer({ min: 1, max: 4 })),
  })
  .map((given) => ({
    ...given,
    lifetime_turns: (given.lifetime_turns ?? 0) + (given.current_run_turns ?? 0) || undefined,
  }));

const one = (step: fc.Arbitrary<Step>): fc.Arbitrary<Step[]> => delivered(step).map((only) => [only]);
const back = sometimes(2, fc.integer({ min: 1, max: 6 }));
const attach = fc.record({ do: fc.constant("attach"), back });
const steer = fc.record({
  do: fc.constant("steer"),
  text,
  turn: sometimes(3, fc.constantFrom("running", "stale")),
  again: sometimes(4, fc.constant(true)),
});
const awaitsSteer = script.map(
  (steps): Step => ({ do: "start", script: steps.toSpliced(1, 0, { await_steer: true }) }),
);

/** What each capability adds, with weights against the 100 of the core. */
const MOVES: Record<string, [number, fc.Arbitrary<Step[]>][]> = {
  dedupe: [
    [6, one(fc.record({ do: fc.constant("start"), script, settles: fc.constant(true) }))],
    [2, one(fc.record({ do: fc.constant("resend"), back })).map((steps) => [RESTART, ...steps])],
  ],
  replay: [
    [5, one(fc.record({ do: fc.constant("ack"), back }))],
    [4, one(attach)],
    [2, one(attach).map((steps) => [{ do: "vanish" }, ...steps])],
  ],
  steer: [
    [10, one(steer)],
    [4, fc.tuple(delivered(awaitsSteer), delivered(steer))],
  ],
};

function scenarioFor(capabilities: readonly unknown[]): fc.Arbitrary<Scenario> {
  const added = Object.entries(MOVES).flatMap(([name, moves]) => (capabilities.includes(name) ? moves : []));
  for (const [weight, steps] of delegationMoves(capabilities))
    added.push([weight, steps.chain((list) => fc.tuple(...list.map((step) => delivered(fc.constant(step)))))]);
  const move = added.length === 0 ? one(action) : weighted([100, one(action)], ...added);
  const orphan = capabilities.includes("replay") ? { orphan_ms: LONG_ORPHAN_MS } : {};
  return (
    fc
      .tuple(
        launch,
        fc.array(move, { minLength: 2, maxLength: MAX_STEPS, size: "max" }),
        fc.array(delivered(stop), { maxLength: 2 }),
      )
      // As JSON, a scenario is exactly what its replay file will hold.
      .map(([given, moves, ending]) =>
        legalise(JSON.parse(JSON.stringify({ launch: { ...given, ...orphan }, steps: [...moves.flat(), ...ending] }))),
      )
  );
}

/** The same seed and capabilities give the same scenarios. */
export function generateScenarios(
  seed: number,
  count: number,
  capabilities: readonly unknown[] = [],
): Generator<Scenario> {
  return sampleLazily(scenarioFor(capabilities), seed, count);
}
