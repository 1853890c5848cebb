import { expect, test } from "vitest";
import { timestamp } from "../../src/worker/timestamp.js";

test("it is what toISOString gives, also when the clock jumps back", () => {
  const times = [0, 0, 7, 999, 1000, 1_798_225_000_042, 1_798_225_000_999, 1_798_224_999_999, -1];
  expect(times.map((ms) => timestamp(ms))).toEqual(times.map((ms) => new Date(ms).toISOString()));
});
