import fc from "fast-check";

const BATCH = 100;

export function weighted<Value>(...choices: [number, fc.Arbitrary<Value>][]): fc.Arbitrary<Value> {
  return fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

/** Present once in `times`. */
export function sometimes<Value>(times: number, value: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> {
  return weighted<Value | undefined>([times - 1, fc.constant(undefined)], [1, value]);
}

/** The same seed gives the same values, one at a time, and a longer run begins with those of a shorter one. */
export function* sampleLazily<Value>(arbitrary: fc.Arbitrary<Value>, seed: number, count: number): Generator<Value> {
  for (let made = 0; made < count; made += BATCH) {
    const numRuns = Math.min(BATCH, count - made);
    yield* fc.sample(arbitrary, { seed: (seed + Math.imul(made, 0x9e3779b1)) | 0, numRuns, unbiased: true });
  }
}
