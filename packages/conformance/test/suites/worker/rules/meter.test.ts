import { expect, test } from "vitest";
import { exchange } from "./exchange.js";
import { accused, judging } from "./harness.js";

const metered = (steps, start = "use_tokens:150") =>
  `kit policy meter; start a ${start} budget=100 policy.token_ceiling=1000; started a; ${steps}`;
const report = (tokens) => `request r report tokens=${tokens}`;
const SUCCEEDS = "result a tokens=150";
const STOPS = "result a canceled cause=budget tokens=150";

test.each([
  ["goes on with a raised budget", `${report(150)}; reply r token_budget=150; ${SUCCEEDS}`, []],
  ["stops when it is not raised enough", `${report(150)}; reply r token_budget=149; ${STOPS}`, []],
  ["is canceled while it waits", `${report(150)}; cancel; result a canceled tokens=150`, []],
  ["never reports", SUCCEEDS, ["meter:reported"]],
  ["reports too little", report(149), ["meter:reported"]],
  ["succeeds before the reply", `${report(150)}; ${SUCCEEDS}`, ["meter:waits"]],
  ["calls a tool before the reply", `${report(150)}; call rm`, ["meter:waits"]],
  ["stops before the reply", `${report(150)}; ${STOPS}`, ["meter:budget"]],
  ["ignores a denial", `${report(150)}; reply r token_budget=149; ${SUCCEEDS}`, ["meter:budget"]],
])("a turn above its budget that %s", (_what, steps, expected) => {
  for (const redact of [false, true])
    expect(accused(judging([exchange(metered(steps))], { redact }).finish())).toEqual(expected);
});

test.each([
  ["calls a tool before the reply", "call rm", []],
  ["ends as a lower budget crosses its result", "reply r token_budget=10; result a tokens=50", []],
  ["calls its model before the reply", "nested", ["meter:waits"]],
])("a turn within its budget that %s", (_what, steps, expected) => {
  const transcript = exchange(metered(`${report(50)}; ${steps}`, "use_tokens:50"));
  expect(accused(judging([transcript]).finish())).toEqual(expected);
});
