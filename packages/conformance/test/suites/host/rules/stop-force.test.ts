import { expect, test } from "vitest";
import { NOT_LOST, play, rule } from "./harness.js";

const STOPPED = "running, stop, shutdown";
const RECORDED = "recording, boot, pass 50, shutdown";
const DEADLINE = "open deadline_ms=500 grace_ms=1000, running";
const early = (grace, given) => `Expected a grace of ${grace} s, but the worker was killed within ${given} s.`;

rule("stop:grace", {
  holds: {
    "for a kill after the grace": `${STOPPED}, starve 8000, killed`,
    "for a grace that counts from the stop": "running, stop, pass 7990, shutdown, pass 10, signal SIGKILL",
    "for a kill after the deadline and the grace": `${DEADLINE}, shutdown, pass 1300, killed`,
    "for a worker that takes its time to exit": `${STOPPED}, pass 100, exit`,
    "for a recorded kill after twice the timeout": `${RECORDED}, pass 1600, signal SIGKILL`,
  },
  unknown: {
    "for a worker that exits at once": `${STOPPED}, pass 99, exit`,
    "for a worker that exits unasked": "running, pass 100, exit",
    "for a kill after agent.exited": `${STOPPED}, agent.exited, killed`,
    "for a kill by the next host": `${STOPPED}, restart, killed`,
    "for a worker that the host had not reached": "open deadline_ms=500, spawn, boot, pass 600, killed",
    "for a kill when idle_ms may have run out": `open idle_ms=500, ${STOPPED}, pass 400, killed`,
    "for a kill when silence_ms may have run out": `open silence_ms=500, ${STOPPED}, pass 400, killed`,
    "for a kill without a stop": "running, shutdown, killed",
    "for a kill of a later worker than the one that was stopped": `${STOPPED}, exit, boot, start p1, killed`,
    "for a kill before the deadline": `${DEADLINE}, pass 499, killed`,
    "for a late kill without agent.shutdown": "running, stop, pass 8000, killed",
    "for SIGTERM": `${STOPPED}, signal SIGTERM`,
    "for a recorded death by a signal": `${RECORDED}, killed`,
    "for a recorded kill without agent.shutdown": "recording, boot, run p1, signal SIGKILL",
  },
  noted: {
    "by a kill at once": [`${STOPPED}, signal SIGKILL`, early(10, 0), "signal < stop, shutdown"],
    "by a kill before the grace is over": [`${STOPPED}, pass 7990, killed`, early(10, 7.99), "exit < stop, shutdown"],
    "by a kill at the deadline": [`${DEADLINE}, pass 600, shutdown, killed`, early(1, 0.1), "exit < shutdown"],
    "by a recorded kill": [
      `${RECORDED}, pass 1500, signal SIGKILL`,
      `${early(2, 1.5)} The grace is taken to be twice --timeout.`,
      "signal < shutdown",
    ],
  },
});

test.each([
  ["is tried again if a slow launch may hide a kill at the deadline", "starve 1300, shutdown, pass 499", true],
  ["is not tried again if the worker had half of it", "starve 1300, shutdown, pass 500", false],
])("the grace %s", (_, script, inconclusive) => {
  const { findings } = play(`${DEADLINE}, ${script}, killed`, ["stop:grace"]).judge.ledger;
  expect([findings.found.size, findings.inconclusive.has("stop:grace")]).toEqual([0, inconclusive]);
});

rule("stop:escalates", {
  blamed: {
    "blamed for a host that dies at the end of a grace whose start came late": [
      "open grace_ms=400, running, stop, starve 390, shutdown, pass 10, driver-exit code=1",
      ["stop:escalates"],
    ],
  },
  holds: { "when the worker is killed": `${STOPPED}, killed`, "by a recorded SIGKILL": `${RECORDED}, signal SIGKILL` },
  unknown: {
    "when the worker exits": `${STOPPED}, pass 20000, beat, exit`,
    "when the host is killed": `${STOPPED}, restart`,
    "after a recorded SIGTERM": `${RECORDED}, signal SIGTERM`,
    "after a recorded SIGKILL without agent.shutdown": "recording, boot, pass 9000, beat, signal SIGKILL",
    "after a recorded SIGKILL that follows agent.exited": `${RECORDED}, agent.exited, signal SIGKILL`,
    "while a recorded worker has time left": `${RECORDED}, pass 2999, beat`,
    "for output that is recorded after the exit": `${RECORDED}, exit, pass 3000, beat`,
    "when another host has taken over": `${RECORDED}, disconnect channel=events, pass 3000, beat`,
  },
  violated: {
    "by a recorded worker that lives on": [
      `${RECORDED}, pass 2000, shutdown, pass 1000, beat`,
      "Expected the worker to be gone 3 s after agent.shutdown; --timeout raises that.",
      "beat < shutdown",
    ],
  },
  owed: {
    "from the first agent.shutdown": [
      `open grace_ms=400, ${STOPPED}, shutdown`,
      { expected: "the host to kill the worker after the grace", timeout: "grace_ms", limitMs: 1400 },
      "shutdown",
    ],
  },
});

const KEEPS = "stop:deadline-keeps-output";
const MORTAL = "open features=[deadline] deadline_ms=500 stall_ms=5000, running";
const SAID = `${MORTAL}, delta One, delta Two, beat, pass 500`;
const EXPIRED = `${SAID}, shutdown origin=deadline, killed`;
const SHUTDOWN = {
  expected: "agent.shutdown after deadline_ms",
  timeout: "deadline_ms",
  limitMs: 1500,
  also: ["stop:origin"],
};
const dropped = (output) => [
  `${EXPIRED}, shows p1 failed output=${output}`,
  "Expected the output to have the text that the worker had sent.",
  "shows < delta#2, shutdown, exit",
];

rule(KEEPS, {
  holds: {
    "when the output has the text": `${EXPIRED}, shows p1 failed output=OneTwo!`,
    "without a line that may not have been written": `${MORTAL}, delta One, delta Two, beat joined=true, shutdown origin=deadline, shows p1 failed output=One`,
  },
  unknown: {
    "without the feature": "open deadline_ms=500, running",
    "without deadline_ms": "open features=[deadline], running",
    "when the turn had said nothing": `${MORTAL}, beat, beat, shutdown origin=deadline, shows p1 failed`,
    "when the shutdown has another origin": `${SAID}, shutdown origin=targeted, shows p1 failed`,
    "when the turn succeeded": `${EXPIRED}, shows p1 succeeded`,
    "when the host was killed": `${EXPIRED}, restart, shows p1 failed`,
    "for a prompt that was never delivered": `${EXPIRED}, send p2, shows p2 failed`,
    "when the turn ends first": `${MORTAL}, finish, shutdown origin=deadline`,
    "when the turn has failed": `${MORTAL}, result failed`,
    "when the kit canceled the turn": `${MORTAL}, cancel p1, result canceled`,
    "when the turn may have been canceled for a stall": `${MORTAL}, pass 4000, result canceled`,
    "when the worker exits first": `${MORTAL}, exit`,
    "when the host is killed first": `${MORTAL}, restart`,
  },
  violated: { "by an output without all the text": dropped("One"), "by no output": dropped("null") },
  owed: {
    "for a turn that runs": [MORTAL, SHUTDOWN, "ack"],
    "for a turn that is only canceled": [`${MORTAL}, pass 500, result canceled`, { ...SHUTDOWN, waitedMs: 500 }, "ack"],
  },
});

rule(KEEPS, {
  beside: [NOT_LOST],
  blamed: { "suspected of a turn that gets no outcome": [EXPIRED, [KEEPS, NOT_LOST]] },
});

const GONE = {
  expected: "the worker to be gone after the grace",
  limitMs: 12_000,
  also: ["stop:origin", "stop:escalates", "stop:session-scoped", "stop:stays-stopped"],
};
const PARENT = "running, child-spawn";

rule("stop:no-orphans", {
  holds: { "when the child goes with the worker": `${PARENT}, killed, child-exit` },
  unknown: {
    "when a worker without a child is killed": "running, stop, child-exit, killed",
    "when a worker with a child exits": `${PARENT}, exit`,
    "when the worker is of an earlier host": `${PARENT}, restart, killed`,
    "when the host is killed after the worker": `${PARENT}, killed, restart`,
    "when the host is killed after the stop": "running, stop, restart",
    "once the worker has had agent.shutdown": STOPPED,
    "when a later prompt needs the worker": "spawn, launch, stop, send p2",
  },
  owed: {
    "for a worker that was starting": ["spawn, launch, stop", GONE, "stop < launch"],
    "for a worker that is launched after the last stop": ["spawn, stop, stop, close, launch", GONE, "close < launch"],
    "for the child of a killed worker": [
      `open drain_ms=200, ${PARENT}, killed`,
      { expected: "the worker's child to be killed with it", limitMs: 1200 },
      "exit < child-spawn",
    ],
  },
});
