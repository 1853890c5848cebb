import { NOT_LOST, rule } from "./harness.js";

const SIBLINGS = "tree:sibling-policy";
const CHILD = "root, task t1";
const ROOT_CANCELED = `${CHILD}, cancel p1, turn.cancel`;
const BRANCH_CANCELED = `${CHILD}, t1:task t2, task.cancel t1, reply, t1:turn.cancel`;
const strict = (settings = "") => `root a1.sibling_policy=cancel-siblings${settings}, task t1`;
const STRICT = `${strict()}, task t2`;
const LENIENT = `${CHILD}, task t2`;
const SHOWN = "finish, shows p1 succeeded";
const NEXT_LIFE = "restart, send p2, boot, run p2, task t1";
const CUT = "t1:turn.cancel cause=user";
const NO_SPAWN = "Expected no new task below a cancel.";
const REACH = { expected: "this cancel to reach the task's turn", limitMs: 1000 };
const T1 = "task.spawn, t1:start, t1:ack";
const T3 = "t1:task.spawn, t3:start, t3:ack";
const groundless = (script, line = "t1:turn.cancel") => [
  script,
  "Expected this turn to go on: nothing at or above it was canceled.",
  `${line} < t1:start`,
];

rule("tree:cancel-cascades", {
  holds: {
    "below the cancel of a root's turn": `${ROOT_CANCELED}, t1:turn.cancel cause=parent`,
    "below the cancel of a task": `${BRANCH_CANCELED}, t2:turn.cancel cause=parent`,
    "below the failure of a parent's sibling": `${STRICT}, t1:task t3, t2:result failed, t3:turn.cancel cause=parent`,
    "by the first of two cancels": `${ROOT_CANCELED}, t1:turn.cancel cause=parent, ${CUT}`,
  },
  unknown: {
    "for the task that a cancel names": `${CHILD}, task.cancel t1, reply, ${CUT}`,
    "for a task that is named and below a cancel": `${CHILD}, task.cancel t1, cancel p1, ${CUT}`,
    "for a root": "root, turn.cancel",
    "while a cancel has no reply": `${CHILD}, task.cancel t1`,
    "while the root's own turn has had no cancel": `${CHILD}, cancel p1`,
    "when the root's turn succeeded before its cancel arrived": `${ROOT_CANCELED}, result`,
    "for a task of an earlier turn of the root": `${CHILD}, finish, send p2, run p2, cancel p2, turn.cancel`,
    "when the host that canceled the root was killed": `${ROOT_CANCELED}, restart, t1:boot, t1:run`,
    "when the task ends first": `${ROOT_CANCELED}, t1:result`,
    "when the task's worker is shut down instead": `${ROOT_CANCELED}, t1:shutdown`,
    "for a sibling's failure, which another rule waits on": `${STRICT}, t2:result failed`,
    "for a cut beside a failure, which another rule judges": `${LENIENT}, t2:result failed, ${CUT}`,
    "for a cut beside a task whose worker can't obey a policy": `${strict()}, task t2, task.spawn t3, t3:boot capabilities=[], ${CUT}`,
    "for a cut after a stop of the root": `${CHILD}, stop, ${CUT}`,
    "for a cut after the crash of a parent's worker": `${CHILD}, finish, shutdown, exit, boot, exit, ${CUT}`,
    "for a cut after a parent's turn has failed": `${CHILD}, finish, run notice, finish failed, ${CUT}`,
    "for a cut when the task may have stalled": `root stall_ms=500, task t1, pass 400, ${CUT}`,
    "for a cut when the parent may have stalled": `root stall_ms=500, pass 400, task t1, ${CUT}`,
    "for a cut when the parent's deadline may have passed": `root deadline_ms=500, pass 400, task t1, ${CUT}`,
    "for a cut of a task that an earlier host had accepted": `${CHILD}, ${SHOWN}, restart, t1:boot, t1:run, ${CUT}`,
    "for a cut below a root whose end a killed host may have missed": `root, finish, ${NEXT_LIFE}, ${CUT}`,
    "for a cut below a root whose notice a killed host may have missed": `root, ${SHOWN}, run notice, ${NEXT_LIFE}, ${CUT}`,
    "for a cancel that names another turn": `${CHILD}, t1:turn.cancel turn_id=other`,
    "for a cancel or a shutdown after the result": `${CHILD}, t1:result, ${CUT}, t1:shutdown`,
    "for a shutdown after a start was turned away":
      "root, task.spawn t1, reply, t1:boot, t1:start, t1:refuse busy, t1:shutdown",
    "for a worker that has had no turn": "root, task.spawn t1, reply, t1:boot, t1:turn.cancel, t1:shutdown",
    "when a spawn after a cancel is refused": "root, turn.cancel, task.spawn t1, deny turn_ended",
    "when a spawn before a cancel is accepted": "root, task.spawn t1, turn.cancel, reply, t1:boot, t1:run",
    "when a list after a cancel is answered": "root, turn.cancel, task.list, reply",
  },
  violated: {
    "by a cancel without a cause": groundless(`${CHILD}, t1:turn.cancel turn_id=t-c-t1`),
    "by a shutdown without a cause": groundless(`${CHILD}, t1:shutdown`, "t1:shutdown"),
    "by a kill without a cause": groundless(`${CHILD}, t1:killed`, "t1:exit"),
    "by a cancel that reaches a sibling": groundless(`${LENIENT}, task.cancel t2, reply, ${CUT}`),
    "by a cancel that passes up": groundless(`${CHILD}, t1:task t2, task.cancel t2, reply, ${CUT}`),
    "by a cancel that was refused": groundless(`${CHILD}, task.cancel t1, deny too_many_requests, ${CUT}`),
    "by a cancel from a sibling": groundless(`${LENIENT}, t2:task.cancel t1, ${CUT}`),
    "by a cut after a message": groundless(`${CHILD}, task.send t1, reply, ${CUT}`),
    "by a cut beside a success": groundless(`${STRICT}, t2:finish, t2:shutdown, t2:exit, ${CUT}`),
    "by a cut beside a mishap under continue": groundless(`${CHILD}, task.spawn t2, t2:boot capabilities=[], ${CUT}`),
    "by a cut beside a spawn that was refused": groundless(
      `${strict()}, task.spawn t2, t2:boot capabilities=[], deny unfit, ${CUT}`,
    ),
    "by a cut after an idle parent's worker was shut down": groundless(`${CHILD}, finish, shutdown, exit, ${CUT}`),
    "by a cut after an idle parent's worker was signalled": groundless(
      `${CHILD}, finish, signal SIGTERM, exit, ${CUT}`,
    ),
    "by a cut after an idle parent's worker was killed": groundless(`${CHILD}, finish, killed, launch, ${CUT}`),
    "by a cut before a timeout can have run out": groundless(`root stall_ms=500 ack_ms=500, task t1, pass 399, ${CUT}`),
    "by a cut after a restart that left nothing in doubt": groundless(`root, ${SHOWN}, ${NEXT_LIFE}, ${CUT}`),
    "by accepting a spawn after a cancel": [
      "root, turn.cancel, task.spawn t1, reply",
      NO_SPAWN,
      "reply < turn.cancel, task.spawn",
    ],
    "by starting a task after a cancel": [
      "root, turn.cancel, task.spawn t1, t1:boot, t1:start",
      NO_SPAWN,
      "t1:start < turn.cancel, task.spawn",
    ],
  },
  noted: {
    "by another cause": [`${ROOT_CANCELED}, ${CUT}`, "Expected the cause parent.", "t1:turn.cancel < cancel"],
    "by another cause before the root has had its cancel": [
      `${CHILD}, send p2, cancel p1, ${CUT}`,
      "Expected the cause parent.",
      "t1:turn.cancel",
    ],
  },
  owed: {
    "to the task that a cancel names": [`${CHILD}, pass 50, task.cancel t1, reply`, REACH, `task.cancel < ${T1}`],
    "below a root whose turn is being canceled": [ROOT_CANCELED, REACH, `cancel < ${T1}`],
    "below a root whose turn has been canceled": [`${ROOT_CANCELED}, finish canceled`, REACH, `cancel < ${T1}`],
    "below a task that is canceled": [BRANCH_CANCELED, REACH, "task.cancel < t1:task.spawn, t2:start, t2:ack"],
    "through a task that is idle": [
      "root drain_ms=70, task t1, t1:task t3, t1:finish, cancel p1, turn.cancel",
      REACH,
      `cancel < ${T3}`,
    ],
    "below the sibling of a task that failed": [
      `${STRICT}, t1:task t3, t2:result failed`,
      { ...REACH, also: [SIBLINGS, NOT_LOST] },
      `t2:result < ${T3}`,
    ],
  },
});

const OTHER = { expected: "this failure to cancel the other task", limitMs: 1000, also: [NOT_LOST] };
const OTHER_LOST = { ...OTHER, also: ["delivery:once", "liveness:worker-lost"] };
const continued = (script, lines) => [script, "Expected this turn to go on: the sibling policy is continue.", lines];

rule(SIBLINGS, {
  holds: {
    "when a failure cancels the other task": `${STRICT}, t2:result failed, ${CUT}`,
    "when a lost worker cancels the other task": `${STRICT}, t2:exit, ${CUT}`,
    "when the canceled task has ended": `${STRICT}, t2:result failed, ${CUT}, t1:finish canceled`,
  },
  unknown: {
    "when the other task goes on under continue": `${LENIENT}, t2:result failed`,
    "when the other task ends first": `${STRICT}, t2:result failed, t1:result`,
    "after a success, however its worker exits": `${STRICT}, t2:result, t2:exit`,
    "beside a task that is queued": `${strict()}, task.spawn t2, reply`,
    "when a worker is lost before it took its prompt": `${strict()}, task.spawn t2, reply, t2:boot, t2:start, t2:exit`,
    "when the task that failed had been canceled": `${STRICT}, task.cancel t2, reply, t2:turn.cancel, t2:result failed`,
    "when the task that failed has a task of its own": `${STRICT}, t2:task t3, t2:result failed`,
    "when the task that failed has a message": `${STRICT}, task.wait t2, task.send t2, reply, t2:result failed`,
    "when the host killed the worker": `${STRICT}, t2:killed`,
    "when the host counts a worker that it killed as lost": `${STRICT}, task.cancel t2, reply, t2:turn.cancel, t2:killed, ${CUT}`,
    "when the host shut the worker down": `${STRICT}, t2:shutdown, t2:exit`,
    "when the host signalled the worker": `${STRICT}, t2:signal SIGTERM, t2:exit`,
    "for a task that was accepted after the failure": `${strict()}, t1:result failed, task t2`,
    "for a task that is not yet accepted": `${strict()}, task.spawn t2, t2:boot, t2:run, t1:result failed`,
    "when the parent may have been cut": `${STRICT}, cancel p1, t2:result failed`,
    "when a turn of the parent has failed": `${STRICT}, finish, run notice, result failed, t2:result failed`,
    "when the failure came under a host that was killed": `${STRICT}, ${SHOWN}, t2:result failed, restart, t1:boot, t1:run`,
    "for a cut that has no failure beside it": `${LENIENT}, t2:result, t2:exit, ${CUT}`,
    "for a cut that was asked for": `${LENIENT}, t2:result failed, task.cancel t1, reply, ${CUT}`,
    "for a cut beside a failure in a later turn": `${STRICT}, task t3, t2:finish, t2:run m1, t2:result failed, ${CUT}`,
  },
  violated: {
    "by a cancel after a failure": continued(
      `${LENIENT}, t2:result failed, t2:exit, ${CUT}`,
      "t1:turn.cancel < t2:result, t1:start",
    ),
    "by a cancel after a lost worker": continued(`${LENIENT}, t2:exit, ${CUT}`, "t1:turn.cancel < t2:exit, t1:start"),
    "by a cancel below the other task": continued(
      `${LENIENT}, t1:task t3, t2:result failed, t3:turn.cancel`,
      "t3:turn.cancel < t2:result, t3:start",
    ),
  },
  owed: {
    "after a failure": [`${strict(" drain_ms=70")}, task t2, t2:result failed`, OTHER, `t2:result < ${T1}`],
    "after the failure of a task that is waited for": [
      `${STRICT}, task.wait t2, t2:result failed`,
      OTHER,
      `t2:result < ${T1}`,
    ],
    "after a lost worker": [`${STRICT}, t2:exit`, OTHER_LOST, `t2:exit < ${T1}`],
    "with time for a drain": [
      `${strict(" drain_ms=70")}, task.spawn t2, reply, t2:launch, t2:killed, t2:boot, t2:run, t2:exit`,
      { ...OTHER_LOST, limitMs: 1070 },
      `t2:exit#2 < ${T1}`,
    ],
  },
});
