import { rule } from "./harness.js";

rule("delivery:launch-values", {
  holds: {
    "for a launch without them": "spawn max_turns=2, launch",
    "for a second launch": "spawn, launch epoch=1 state_dir=/a, ready, start p1, exit, launch epoch=2 state_dir=/a",
    "for a state_dir that has moved": "spawn, launch state_dir=/a, exit, launch state_dir=/b",
    "for an inbox of 99 bytes": `spawn, launch inbox=${"x".repeat(99)}`,
  },
  unknown: { "in a recording": "recording, launch max_turns=3" },
  noted: {
    "by another budget": ["spawn max_turns=2, launch max_turns=3", /max_turns of 2, but the launch has 3/, "launch"],
    "by the same epoch": [
      "spawn, launch epoch=1, ready, start p1, exit, launch epoch=1",
      /epoch above 1/,
      "launch#2 < launch",
    ],
    "by an inbox of 100 bytes": [`spawn, launch inbox=${"é".repeat(50)}`, /it has 100/, "launch"],
    "by a shared state_dir": [
      "spawn, launch state_dir=/a, a2:spawn, a2:launch state_dir=/a",
      /no other agent/,
      "a2:launch",
    ],
  },
});

rule("delivery:envelope-ids", {
  holds: { "for two commands": "running, turn.cancel" },
  unknown: { "when a start is sent again": "spawn, boot, start p1, start p1" },
  noted: {
    "by a start's id on a cancel": ["running, turn.cancel id=c-p1", /new message_id/, "turn.cancel < start"],
    "by another agent_id": ["spawn, launch agent_id=other, ready, start p1", /agent_id/, "start < launch"],
  },
});

rule("delivery:only-listed", {
  holds: { "for a steer to a worker that lists it": "spawn, launch, ready capabilities=[steer], steer s1" },
  noted: { "by a steer to any other": ["spawn, boot, steer s1", /doesn't list steer/, "steer < ready"] },
});

rule("delivery:settled-is-final", {
  holds: { "for a new id": "rested, send p2, start p2 settled=[c-p1]" },
  noted: {
    "by a settled id": ["rested, send p2, start p2 settled=[c-p1], start p1", /listed as settled/, "start#3 < start#2"],
  },
});

rule("delivery:keeps-partial-output", {
  holds: { "for a failure with its output": "running, finish failed, shows p1 failed" },
  unknown: {
    "when the host has ended the turn itself": "running, cancel p1, finish canceled, shows p1 canceled output=",
  },
  noted: {
    "by a failure without it": ["running, finish failed, shows p1 failed output=", /the output/, "shows < result"],
  },
});

const BEATING = "pass 1000, beat, pass 1000, beat, pass 1000, beat, pass 100";

rule("liveness:no-early-timeout", {
  holds: { "when a turn outlasts a limit": `open ack_ms=3000, running, ${BEATING}, finish, shows p1 succeeded` },
  unknown: {
    "when the worker was silent": "open silence_ms=3000, running, pass 3000, shutdown",
    "when the worker sent only heartbeats": `open stall_ms=3000, running, ${BEATING}, turn.cancel`,
    "when the acknowledgement was slow": "open ack_ms=3000, spawn, boot, start p1, pass 1500, ack, pass 1500, shutdown",
    "when the host waited for a CPU": "open ack_ms=3000, running, starve 1500, pass 1500, shutdown",
    "when the limit is too short to be sure": `open ack_ms=1000, running, ${BEATING}, shutdown`,
    "when the turn was stopped": `open ack_ms=3000, running, ${BEATING}, stop, shutdown`,
  },
  violated: Object.fromEntries(
    ["ready_ms", "ack_ms", "silence_ms", "idle_ms"].map((name) => [
      `by a shutdown after ${name}`,
      [`open ${name}=3000, running, ${BEATING}, shutdown`, /kept every limit/, "shutdown < ack, beat#3"],
    ]),
  ),
});

rule("liveness:idle-bounded", {
  holds: { "when the worker is replaced": "open ack_ms=500, running, send p2, result, pass 500, shutdown" },
  unknown: {
    "when no follow-up waits": "open ack_ms=500, running, result",
    "when the worker gets idle": "open ack_ms=500, running, send p2, finish",
  },
  owed: {
    "for the longer limit": [
      "open ack_ms=500 stall_ms=700, running, result, send p2",
      { expected: "the host to stop waiting for this worker's agent.idle", limitMs: 1700, timeout: "stall_ms" },
      "send",
    ],
  },
});
