import { NOT_LOST, rule } from "./harness.js";

const OUTCOME = {
  expected: "this prompt to reach a worker, and its outcome to show in the status",
  limitMs: 2000,
  needsStatus: true,
};
const within = (limitMs) => ({ ...OUTCOME, limitMs });
const interrupted = (how, line) => [
  `running, ${how}`,
  "Expected the turn to go on: nobody had asked to end it, and no limit had run out.",
  `${line} < start, ack`,
];
const untaken = (script, lines) => [script, "The host shows the prompt as failed, though no worker took it.", lines];
const unfinished = (script, status) => [
  `${script}, shows p1 ${status}`,
  `The host shows the prompt as ${status}, though no worker finished it.`,
  "shows < spawn, start, ack",
];
const WHOLE_TURN = "shows < spawn, start, ack, result";
const TWO_CRASHES = "spawn, boot, start p1, exit, boot, start p1, exit";

rule(NOT_LOST, {
  holds: {
    "for a success with its output": "rested",
    "for a failure with any output": "running, finish failed, shows p1 failed output=Other",
    "for a prompt that was given at launch": "spawn, launch task=p1, ready, ack, result, shows p1 succeeded",
    "by the first of two results": "running, result, result failed, shows p1 succeeded",
    "by either of two runs": "running, result output=Other, killed, boot, turn p1, shows p1 succeeded",
    "when the same outcome is shown again": "rested, shows p1 succeeded",
    "when the host forgets an outcome": "rested, shows p1 unknown",
    "when the host learns how a turn that it gave up ended":
      "running, cancel p1, shows p1 failed, result, shows p1 succeeded, send p2, idle, turn p2, shows p2 succeeded",
    "when an idle worker is evicted": "rested, shutdown, signal SIGTERM, killed",
  },
  unknown: {
    "while the turn runs": "running, shows p1 pending",
    "while the host has no record of a turn that runs": "running, shows p1 unknown",
    "when the status is refused": "running, shows p1 failed refused=No",
    "when the status is of another prompt": "running, shows p9 failed",
    "while a worker starts": "spawn, launch",
    "while one of two workers starts": "spawn, boot, launch",
    "while a worker is being shut down": "spawn, boot, shutdown",
    "while a worker has been signalled": "spawn, boot, signal SIGTERM",
    "while the slots are full": "root max_running=1, a2:spawn",
    "while the driver is busy": "spawn, send p2 answer=later",
    "for a prompt that was refused": "spawn answer=refused",
    "for a prompt that was withdrawn": "spawn, stop",
    "for a turn that is stopped": "running, stop, shutdown, signal SIGTERM, killed, shows p1 canceled",
    "for a turn that is canceled": "running, cancel p1, turn.cancel, shows p1 failed",
    "when the worker dies in mid-turn": "running, exit, shows p1 failed",
    "when the second worker dies in mid-turn": "spawn, boot, start p1, killed, boot, run p1, exit, shows p1 failed",
    "when the host is killed in mid-turn": "running, restart, shows p1 failed",
    "when the worker can't start": "spawn, launch, exit, shows p1 failed",
    "after two crashes in a row": `${TWO_CRASHES}, shows p1 failed`,
    "for a follow-up after two crashes": `${TWO_CRASHES}, shows p1 failed, send p2, shows p2 failed`,
    "after a crash and the loss of a worker with its host":
      "spawn, boot, start p1, restart, boot, start p1, exit, shows p1 failed",
    "for a follow-up past max_turns": "running max_turns=1, send p2 new_run=false, shows p2 failed",
    "for a root that may have forfeited its tokens":
      "root a1.token_budget=9, exit, shows p1 failed, send p2, shows p2 failed",
    ...Object.fromEntries(
      ["ready_ms", "ack_ms", "silence_ms", "stall_ms", "deadline_ms"].map((name) => [
        `when ${name} may have run out`,
        `open ${name}=1000, running, starve 800, turn.cancel, shows p1 failed`,
      ]),
    ),
    "in a recording": "recording, boot, run p1, turn.cancel",
  },
  violated: {
    "by a status that changes": ["rested, shows p1 failed", /had shown before/, "shows#2 < result, shows"],
    "by an output that changes": [
      "rested, shows p1 succeeded output=Other",
      /had shown before/,
      "shows#2 < result, shows",
    ],
    "by a cancel that nobody asked for": interrupted("turn.cancel", "turn.cancel"),
    "by a cancel of another turn than the kit's": interrupted("send p2, cancel p2, turn.cancel", "turn.cancel"),
    "by a shutdown that nobody asked for": interrupted("shutdown", "shutdown"),
    "by a signal that nobody asked for": interrupted("signal SIGTERM", "signal"),
    "by a kill that nobody asked for": interrupted("killed", "exit"),
    "by another output": [
      "running, result, shows p1 succeeded output=Other",
      "Expected the output that the worker gave.",
      WHOLE_TURN,
    ],
    "by another status": [
      "running, result, exit, shows p1 failed",
      "Expected the status that the worker gave, but the host shows failed.",
      WHOLE_TURN,
    ],
    "by a failure of a turn that runs": unfinished("running", "failed"),
    "by a success of a turn that was stopped": unfinished("running, stop", "succeeded"),
    "by giving up before a timeout can have run out": unfinished(
      "open stall_ms=1000, pass 50, running, pass 799",
      "failed",
    ),
    "by a failure before any delivery": untaken("spawn, shows p1 failed", "shows < spawn"),
    "by giving up after one crash": untaken(
      "spawn, boot, start p1, exit, exit, shows p1 failed",
      "shows < spawn, start",
    ),
    "by giving up after one crash of a worker with a task": untaken(
      "spawn, send p2, launch task=p1, ready, ack, exit, shows p2 failed",
      "shows < send",
    ),
    "by giving up after exits that the host caused": untaken(
      "spawn, launch, killed, launch, shutdown, exit, launch, disconnect, exit, shows p1 failed",
      "shows < spawn",
    ),
    "by giving up after two crashes with a success between": untaken(
      "spawn, boot, start p1, exit, boot, turn p1, exit, send p2, shows p2 failed",
      "shows < send",
    ),
    "by giving up after a crash and a restart without a worker": untaken(
      "spawn, boot, start p1, exit, restart, send p2, shows p2 failed",
      "shows < send",
    ),
    "by failing a follow-up within max_turns": untaken(
      "running max_turns=2, send p2 new_run=false, shows p2 failed",
      "shows < send",
    ),
    "by failing a follow-up without max_turns": untaken(
      "running, send p2 new_run=false, shows p2 failed",
      "shows < send",
    ),
    "by failing a new run for max_turns": untaken("running max_turns=1, send p2, shows p2 failed", "shows < send"),
    "by failing a follow-up past max_turns that runs": [
      "running max_turns=1, finish, send p2 new_run=false, run p2, shows p2 failed",
      /no worker finished it/,
      "shows < send, start#2, ack#2",
    ],
    "by failing a root that has no tokens to forfeit": untaken("root, exit, send p2, shows p2 failed", "shows < send"),
    "by failing a root that has lost no worker": untaken(
      "root a1.token_budget=9, send p2, shows p2 failed",
      "shows < send",
    ),
  },
  owed: {
    "for a prompt without a worker": ["spawn, pass 300", { ...OUTCOME, waitedMs: 300 }, "spawn"],
    "for a prompt whose worker is idle": ["spawn, launch, shows, pass 300, ready", OUTCOME, "spawn < shows"],
    "for a prompt with a result": ["running, result, shows p1 pending", OUTCOME, "spawn < start, ack, result, shows"],
    "for the first prompt of a queue alone": ["rested, send p2, send p3", OUTCOME, "send < shows"],
    "behind a prompt that was withdrawn or refused": [
      "spawn, stop, send p2 answer=refused, send p3",
      OUTCOME,
      "send#2",
    ],
    "behind a start that the host gave up on": [
      "open ack_ms=10, spawn, boot, start p1, send p2, pass 10, shows p1 failed",
      OUTCOME,
      "send < shows",
    ],
    "with time for restarts and a drain": [
      "open restart_ms=100 drain_ms=50 ready_ms=70, spawn, boot",
      within(2350),
      "spawn",
    ],
    "with time for launches that the kit can't see": [
      "open ready_ms=100, spawn, boot, launch, killed",
      within(2300),
      "spawn",
    ],
    "without that time after a kill of a ready worker": ["open ready_ms=100, spawn, boot, killed", OUTCOME, "spawn"],
    "with the grace for a survivor": ["open grace_ms=400, spawn, boot, restart, boot", within(2400), "spawn"],
    "with the grace for a survivor that was killed": ["spawn, boot, restart, killed", within(12_000), "spawn"],
    "without the grace for a worker that went with its host": ["spawn, boot, restart, exit", OUTCOME, "spawn"],
  },
});
