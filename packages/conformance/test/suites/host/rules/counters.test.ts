import { expect, test } from "vitest";
import { findingsOf, NOT_LOST, play, rule } from "./harness.js";

const RESTARTS = "delivery:restarts-worker";
const SURVIVE = "recovery:counters-survive";
const BAD_COUNTER = "reader:bad-counter";

const counts = (lifetime, run) => `lifetime_turns=${lifetime} current_run_turns=${run}`;
/** Two prompts and two starts, so no counter can be above 4. */
const COUNTED = `rested, send p2 new_run=false, start p2, ack ${counts(2, 2)}, finish, shows p2 succeeded`;
const MISCOUNTED = `${COUNTED}, agent.heartbeat lifetime_turns=-1`;
const wrong = (before, lifetime, run, also) => [
  `${before}, launch ${counts(lifetime, run)}`,
  `Expected the new worker to start from the agent's counters. They had reached lifetime_turns 2 and current_run_turns 2, and its launch has ${lifetime} and ${run === "none" ? 0 : run}.`,
  "launch#2 < ack#2",
  also,
];

rule(RESTARTS, {
  unknown: {
    "by right counters alone": `${COUNTED}, launch ${counts(2, 2)}`,
    "by wrong counters after a kill of the host": `${COUNTED}, restart, launch ${counts(0, 0)}`,
  },
  noted: { "by counters that start again": wrong(COUNTED, 0, 0) },
});

rule(SURVIVE, {
  holds: {
    "for the counters that were reached": `${COUNTED}, restart, launch ${counts(2, 2)}`,
    "for counters as high as the prompts and starts": `${COUNTED}, restart, launch ${counts(4, 4)}`,
    "for a run counter that a waiting new run resets": `${COUNTED}, send p3, restart, launch ${counts(2, 0)}`,
    "for counters that a notice has moved": `${COUNTED}, turn notice new_run=true, restart, launch ${counts(5, 1)}`,
    "for counters without a turn that was not shown": `${COUNTED}, send p3 new_run=false, start p3, ack ${counts(3, 3)}, restart, launch ${counts(2, 2)}`,
    "past a turn without counters": `${COUNTED}, send p3, turn p3, shows p3 succeeded, restart, launch ${counts(2, 0)}`,
  },
  unknown: {
    "without a restart of the host": `${COUNTED}, launch ${counts(2, 2)}`,
    "for a launch without counters": `${COUNTED}, restart, launch`,
    "when no turn had counters": `rested, restart, launch ${counts(9, 9)}`,
    "when the turn with counters failed": `spawn, boot, start p1, ack ${counts(1, 1)}, finish failed, shows p1 failed, restart, launch ${counts(1, 1)}`,
  },
  noted: {
    "by a lifetime that is too low": wrong(`${COUNTED}, restart`, 1, 2, [RESTARTS]),
    "by a lifetime that is too high": wrong(`${COUNTED}, restart`, 5, 2, [RESTARTS]),
    "by a run that is too low": wrong(`${COUNTED}, send p3 new_run=false, restart`, 2, 1, [RESTARTS]),
    "by a run that is too high": wrong(`${COUNTED}, restart`, 2, 5, [RESTARTS]),
    "by a run that is missing": wrong(`${COUNTED}, restart`, 2, "none", [RESTARTS]),
    "by a run that is reset after its new run has begun": wrong(
      `${COUNTED.replace(" new_run=false", "")}, restart`,
      2,
      0,
      [RESTARTS],
    ),
  },
});

rule(BAD_COUNTER, {
  beside: [NOT_LOST, RESTARTS, SURVIVE, "delivery:well-formed"],
  holds: {
    "after a negative lifetime": `running, agent.heartbeat ${counts(-1, 1)}, finish, shows p1 succeeded`,
    "after a fractional run": `running, agent.heartbeat ${counts("none", 0.5)}, finish, shows p1 succeeded`,
  },
  unknown: { "after good counters": COUNTED, "by a right launch alone": `${MISCOUNTED}, launch ${counts(2, 2)}` },
  violated: {
    "by a launch that passes a bad counter on": [
      `${MISCOUNTED}, launch error=a~counter~is~negative`,
      "Expected a valid launch, but a counter is negative.",
      "launch#2",
      ["delivery:well-formed"],
    ],
  },
  noted: {
    "by a launch that has lost the counters": wrong(MISCOUNTED, 0, 0, [RESTARTS, SURVIVE]),
    "by a new host's launch that has lost them": wrong(`${MISCOUNTED}, restart`, 0, 0, [RESTARTS, SURVIVE]),
  },
  blamed: {
    "suspected of a later prompt": [`${MISCOUNTED}, send p3`, [BAD_COUNTER, NOT_LOST]],
    "not suspected of a prompt after good counters": [`${COUNTED}, send p3`, [NOT_LOST]],
    "not suspected of a bad launch after good counters": [`${COUNTED}, launch error=bad`, ["delivery:well-formed"]],
  },
});

test("a launch takes from the transcript's header what it doesn't say itself", () => {
  const header = { lifetime_turns: 0, current_run_turns: 1 };
  const [{ detail }] = findingsOf(play(`${COUNTED}, launch lifetime_turns=2`, [RESTARTS], header));
  expect(detail).toMatch(/its launch has 2 and 1\.$/);
});
