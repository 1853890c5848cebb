import { describe, expect, test } from "vitest";
import { finding, findingsOf, NOT_LOST, play } from "../rules/harness.js";

const UNKNOWN = "reader:unknown-event";
const GARBAGE = "reader:survives-garbage";
const ESCALATES = "stop:escalates";
const NEVER_READY = "liveness:never-ready";
const ONCE = "delivery:once";
const NEW_RUN = "delivery:new-run";
const RESTARTS = "delivery:restarts-worker";
const OLD_WORKER = "delivery:ack-matches";
const SHOWN = "finish, shows p1 succeeded";
const RUN_AGAIN = "start p1 id=again";

const suspectsOf = (script, ids) => findingsOf(play(script, ids)).map(({ suspects }) => suspects);
const heldBy = (script, ids) => [...play(script, ids).judge.ledger.findings.held];
const waits = (script, ids) => {
  const { judge, at } = play(script, ids);
  return judge.ledger.waits(at).map(({ waitedMs }) => waitedMs);
};

describe("the failure of a driver", () => {
  test.each([
    ["exited with code 3", "driver-exit code=3", "driver-exit"],
    ["died of SIGSEGV", "send p2 answer=later, driver-exit signal=SIGSEGV", "driver-exit < send"],
    ["stopped answering", "stop answer=later, driver-timeout", "driver-timeout < stop"],
    ["could not carry out send", "send p2 answer=error", "error < send"],
    ["could not carry out open", "driver-kill, open answer=refused", "refused < open#2"],
    ["exited with code 1", "send p2 answer=later, driver-kill, driver-exit code=1", "driver-exit"],
  ])("that %s is blamed on the rule that is being tested", (what, steps, lines) => {
    const detail = `The driver ${what} after this rule had been put to the test. That is taken for a fault of the host.`;
    expect(findingsOf(play(`running, made.up, ${steps}`, [UNKNOWN]))).toEqual([finding(detail, lines, [UNKNOWN])]);
  });

  test.each([
    ["no rule when none was tested", "running", []],
    ["the tests under way, oldest first", "running, line worker x, made.up", [[GARBAGE, UNKNOWN]]],
    ["the tests that are over, latest first", `running, line worker x, made.up, ${SHOWN}`, [[UNKNOWN, GARBAGE]]],
    [
      "a test under way before a later one that is over",
      `a2:running, a2:made.up, running, line worker x, ${SHOWN}`,
      [[UNKNOWN, GARBAGE]],
    ],
    ["a grace that is half over", "rested, shutdown, pass 5000", [[ESCALATES]]],
    ["no grace that is less than half over", "rested, shutdown, pass 4999", []],
    ["a timeout that is half over", "open ready_ms=500, spawn, launch, pass 250", [[NEVER_READY]]],
    ["no timeout that is less than half over", "open ready_ms=500, spawn, launch, pass 249", []],
    ["no obligation that has no timer", "spawn, pass 100000", []],
    ["a timer before a test that is over", `running, made.up, ${SHOWN}, shutdown, pass 5000`, [[ESCALATES, UNKNOWN]]],
    ["a young timer last", `running, made.up, ${SHOWN}, shutdown, send p2`, [[UNKNOWN, ESCALATES]]],
  ])("is blamed on %s", (_, script, suspects) => {
    const rules = [NOT_LOST, UNKNOWN, GARBAGE, ESCALATES, NEVER_READY];
    expect(suspectsOf(`${script}, driver-timeout`, rules)).toEqual(suspects);
  });
});

describe("the suspects of a fault", () => {
  test.each([
    [
      "start with the agent's own tests",
      "running, made.up, a2:running, a2:line worker x, shows p1 failed",
      [UNKNOWN, NOT_LOST, GARBAGE],
    ],
    [
      "end with tests that went well, latest first",
      `running, line worker x, made.up, ${SHOWN}, ${RUN_AGAIN}`,
      [ONCE, UNKNOWN, GARBAGE],
    ],
    [
      "keep the place of a test that is made twice",
      `running, line worker x, made.up, line worker x, ${SHOWN}, ${RUN_AGAIN}`,
      [ONCE, UNKNOWN, GARBAGE],
    ],
    [
      "have a rule that is tested again with another prompt",
      `running, made.up, ${SHOWN}, send p2, run p2, made.up, shows p2 failed`,
      [UNKNOWN, NOT_LOST],
    ],
    [
      "keep a test under way when another prompt ends",
      `a2:running, a2:made.up, rested, a2:shows p1 failed`,
      [UNKNOWN, NOT_LOST],
    ],
    [
      "don't start with a test of a prompt that had ended",
      "running, result, shows p1 succeeded, made.up, send p2, shows p2 failed",
      [NOT_LOST, UNKNOWN],
    ],
    [
      "have a mere suspicion while its prompt is open",
      `spawn, boot, start p1, ack command_id=none, finish, ${RUN_AGAIN}`,
      [ONCE, OLD_WORKER],
    ],
    [
      "lose a mere suspicion once its prompt has ended",
      `spawn, boot, start p1, ack command_id=none, ${SHOWN}, ${RUN_AGAIN}`,
      [ONCE],
    ],
    ["have a narrow rule for an outcome", "spawn, restart, shows p1 failed", [NOT_LOST, RESTARTS]],
    ["lack a narrow rule for another fault", `rested, restart, boot, ${RUN_AGAIN}`, [ONCE]],
    [
      "lack a narrow rule for an obligation that is no outcome",
      "rested, restart, boot, shutdown, pass 11000, waited",
      [ESCALATES],
    ],
    ["of a note are its rule alone", `running, made.up, ${SHOWN}, send p2, start p2 new_run=none`, [NEW_RUN]],
  ])("%s", (_, script, suspects) => {
    const rules = [NOT_LOST, UNKNOWN, GARBAGE, ONCE, NEW_RUN, RESTARTS, OLD_WORKER, ESCALATES];
    expect(suspectsOf(script, rules)).toEqual([suspects]);
  });
});

describe("after a violation", () => {
  const FAULT = `rested, ${RUN_AGAIN}, ack, finish`;

  test("a live check finds no other fault", () => {
    expect(suspectsOf(`${FAULT}, send p2, start p2 new_run=none`, [ONCE, NEW_RUN])).toEqual([[ONCE]]);
  });

  test("no rule holds any more", () => {
    expect(heldBy(`${FAULT}, send p2, start p2, shutdown, killed`, [ONCE, NEW_RUN, ESCALATES])).toEqual([]);
  });
});

describe("an obligation", () => {
  const SHUT = "open grace_ms=400, rested, shutdown";

  test.each([
    ["is not broken by time alone", `${SHUT}, pass 5000, beat`, []],
    ["is not broken before its limit", `${SHUT}, pass 1399, waited`, []],
    ["is broken at its limit", `${SHUT}, pass 1400, waited`, [[ESCALATES]]],
    ["outlasts a wait that was too short", `${SHUT}, pass 700, waited, pass 700, waited`, [[ESCALATES]]],
    ["is broken while the driver is busy", `${SHUT}, stop answer=later, pass 1400, waited`, [[ESCALATES]]],
    [
      "of an outcome is not broken while the status can't be asked for",
      "spawn, pass 2000, shows p1 pending, send p2 answer=later, waited",
      [],
    ],
    ["is not broken while a worker holds the host up", "spawn, pass 2000, launch, waited", []],
  ])("%s", (_, script, suspects) => {
    expect(suspectsOf(script, [ESCALATES, NOT_LOST])).toEqual(suspects);
  });

  test.each([
    ["adds up its time across records", "pass 50, spawn, pass 100, shows, pass 20", [120]],
    ["doesn't count the time of a worker", "spawn, pass 100, launch, pass 500, ready, pass 20", [120]],
    [
      "doesn't count the time of a busy driver",
      "spawn, pass 100, send p2 answer=later, pass 500, answer, pass 20",
      [120],
    ],
    [
      "doesn't count the time in which the host is down",
      "spawn, pass 100, driver-kill, pass 500, open, pass 20",
      [120],
    ],
    [
      "doesn't count time twice after a record that is out of order",
      "spawn, pass 100, shows, pass -60, shows, pass 80",
      [120],
    ],
    ["is not owed once it is broken", "spawn, pass 2000, waited", []],
  ])("%s", (_, script, expected) => {
    expect(waits(script, [NOT_LOST])).toEqual(expected);
  });

  test("is not kept in a recording", () => {
    expect(waits("recording, boot, shutdown", [ESCALATES])).toEqual([]);
  });
});
