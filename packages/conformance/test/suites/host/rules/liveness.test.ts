import { NOT_LOST, rule } from "./harness.js";

const LOST = "liveness:worker-lost";
const GONE = {
  expected: "the status to show that the agent has no worker",
  limitMs: 2000,
  needsStatus: true,
  also: ["stop:no-orphans"],
};

rule(LOST, {
  holds: {
    "when the turn fails with its worker": "running, exit, shows p1 failed, launch",
    "when the turn had ended and the worker is shown as gone": "running, shows p1 failed, exit, shows alive=false",
  },
  unknown: {
    "when an idle worker is shown as gone": "rested, exit, shows alive=false",
    "when the host killed the worker": "running, killed, shows p1 failed alive=false",
    "when the turn had a result": "running, result failed, exit, shows p1 failed alive=false",
    "when the turn was never acknowledged": "spawn, boot, start p1, exit, shows p1 failed alive=false",
    "when the turn is shown as a success": "running, exit, launch, shows p1 succeeded",
    "when no worker had the prompt": "spawn, shows p1 failed",
    "while a prompt has no outcome": "rested, send p2, exit",
    "when another worker has come": "rested, exit, launch",
    "when the spawn was refused": "spawn answer=refused, launch, exit",
    "for a worker of an agent without prompts": "launch, exit",
    "when the host is closed": "rested, stop, close, exit",
  },
  owed: {
    "although the status showed no worker before": ["rested, shows alive=false, exit", GONE, "exit"],
    "after a stop, and beside a refused prompt": [
      "rested, send p2 answer=refused, stop, exit, shows",
      GONE,
      "exit < shows#2",
    ],
    "with time for a drain and a restart": [
      "open drain_ms=100 restart_ms=20, rested, exit",
      { ...GONE, limitMs: 2120 },
      "exit",
    ],
  },
});

rule(LOST, {
  beside: [NOT_LOST],
  blamed: {
    "suspected of a turn that stays pending": ["running, exit", [LOST, NOT_LOST]],
    "in doubt after an exit that leaves a child": ["rested, child-spawn, exit, send p2", [NOT_LOST, LOST]],
    "not in doubt after an idle worker's exit": ["rested, exit, send p2", [NOT_LOST]],
  },
});

const LAUNCHED = "open ready_ms=500 grace_ms=200, spawn, launch";

rule("liveness:never-ready", {
  holds: {
    "when the host shuts the worker down": `${LAUNCHED}, starve 400, shutdown`,
    "when the host kills the worker": "open ready_ms=500, spawn, pass 300, launch, pass 100, killed",
    "for a worker that nobody had asked for": "open ready_ms=500, launch, pass 400, killed",
  },
  unknown: {
    "without ready_ms": "spawn, launch",
    "when the worker is ended too early for it": `${LAUNCHED}, pass 399, killed`,
    "when the worker gets ready": `${LAUNCHED}, pass 500, ready`,
    "when the worker exits": `${LAUNCHED}, pass 500, exit`,
    "when the agent is stopped": `${LAUNCHED}, stop`,
    "when the host is killed": `${LAUNCHED}, restart`,
  },
  owed: {
    "with time for the grace": [
      `${LAUNCHED}, pass 300, beat`,
      { expected: "the host to end this worker after ready_ms", timeout: "ready_ms", limitMs: 1700, waitedMs: 300 },
      "launch",
    ],
  },
});

rule("liveness:never-ready", {
  beside: [NOT_LOST],
  blamed: {
    "suspected after an exit before agent.ready": ["spawn, launch, exit", ["liveness:never-ready", NOT_LOST]],
    "not suspected after a later exit": ["spawn, boot, exit", [NOT_LOST]],
  },
});

const SILENT = "open silence_ms=500 grace_ms=200, running";

rule("liveness:silent-worker", {
  holds: {
    "when the host shuts the worker down": `${SILENT}, pass 500, shutdown`,
    "when the host kills the worker": `${SILENT}, pass 500, killed`,
  },
  unknown: { "when the worker writes again": `${SILENT}, beat`, "without silence_ms": "running" },
  owed: {
    "with time for the grace": [
      `${SILENT}, pass 300`,
      {
        expected: "the host to end this worker after silence_ms without a line",
        timeout: "silence_ms",
        limitMs: 1700,
        waitedMs: 300,
      },
      "ack",
    ],
  },
});

const STALLED = "open stall_ms=500, running, pass 500";
const IDLE = "open idle_ms=500, rested, pass 500";
const STALL = {
  expected: "the host to end this turn after stall_ms in which its worker sent only heartbeats",
  timeout: "stall_ms",
  limitMs: 1500,
};

rule("liveness:heartbeat-is-not-progress", {
  holds: {
    "when a stalled turn is canceled": `${STALLED}, beat, turn.cancel`,
    "when a stalled worker is shut down": `${STALLED}, beat, shutdown`,
    "when a stalled worker is signalled": `${STALLED}, beat, signal SIGTERM`,
    "when a stalled worker is killed": `${STALLED}, beat, killed`,
    "when an idle worker is evicted": `${IDLE}, beat, shutdown`,
  },
  unknown: {
    "when the turn has a result": `${STALLED}, beat, result`,
    "when the kit cancels the turn": `${STALLED}, beat, cancel p1, turn.cancel`,
    "when the stalled worker sent no heartbeat": `${STALLED}, shutdown`,
    "for a turn of a tree": "root stall_ms=500, beat",
    "when the idle worker gets a turn": `${IDLE}, beat, send p2, run p2, line worker garbage`,
    "when the idle worker sent no heartbeat": `${IDLE}, shutdown`,
  },
  owed: {
    "from the acknowledgement, whatever the heartbeats": [`${STALLED}, beat`, { ...STALL, waitedMs: 500 }, "ack"],
    ...Object.fromEntries(
      ["message.delta", "turn.progress", "tool.started", "tool.finished", "ack nested_turn=true"].map((event) => [
        `from the latest ${event}`,
        [`${STALLED}, ${event}, pass 30`, { ...STALL, waitedMs: 30 }, "ack"],
      ]),
    ),
    "for a turn after one that was canceled": [`${STALLED}, turn.cancel, finish, run notice`, STALL, "ack#2"],
    "for an idle worker": [
      `${IDLE}, beat`,
      {
        expected: "the host to evict this worker after idle_ms in which it sent only heartbeats",
        timeout: "idle_ms",
        limitMs: 1500,
        waitedMs: 500,
      },
      "idle",
    ],
  },
});
