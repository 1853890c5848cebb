import { NOT_LOST, rule } from "./harness.js";

const ONCE = "tree:outcome-once";
const SURVIVES = "recovery:queue-survives";
const CHILD = "root, task t1";
const DONE = `${CHILD}, t1:finish`;
const TWO_DONE = `${DONE}, task t2, t2:finish`;
const TWO_TURNS = `${CHILD}, t1:finish output=First, t1:turn m1`;
const GRANDCHILD = `${CHILD}, t1:task t2, t2:finish`;
const UNACKNOWLEDGED = "task.wait t1, reply outcomes=[t1]";
const NOTICE = "run notice outcomes=[t1]";
const SHOWN = "finish, shows p1 succeeded";

const early = (script, lines) => [script, "Expected no outcome while the task, or one below it, is at work.", lines];
const untrue = (script, lines) => [
  script,
  "Expected the worst status of the task's turns, and all their outputs in order.",
  lines,
  [NOT_LOST, "liveness:worker-lost"],
];
const withheld = (script, lines) => [
  script,
  "Expected the outcome of each task that was waited for, since the agent has not had it.",
  lines,
];
const again = (script, lines) => [
  script,
  "Expected an outcome that was acknowledged never to be handed over again.",
  lines,
];

rule(ONCE, {
  holds: {
    "by a wait": `${DONE}, collect t1`,
    "by a steer": `${DONE}, steer notice outcomes=[t1], steered notice`,
    "by a follow-up": `${DONE}, finish, ${NOTICE}`,
    "by a wait for all tasks": `${TWO_DONE}, task.wait, reply outcomes=[t1,t2], take`,
    "by a wait for one of two tasks": `${TWO_DONE}, collect t2`,
    "for two turns": `${CHILD}, t1:finish output=First, t1:run m1, t1:finish output=Second, collect t1:succeeded:FirstSecond`,
    "for a failure with any output": `${CHILD}, t1:finish failed, collect t1:failed:Other`,
    "for the failure of a lost worker": `${CHILD}, t1:exit, collect t1:failed`,
    "for a canceled task whose turn still runs": `${CHILD}, task.cancel t1, reply, collect t1:canceled`,
    "for an earlier turn of a task that was canceled": `${TWO_TURNS}, task.cancel t1, reply, collect t1:succeeded:First`,
    "for an outcome that comes again after no acknowledgement": `${DONE}, ${UNACKNOWLEDGED}, finish, ${NOTICE}`,
    "when a second wait gets nothing": `${DONE}, collect t1, task.wait t1, reply`,
    "when a wait gets nothing after a notice": `${DONE}, steer n0 outcomes=[t1], steer n1 outcomes=[t1], steered n1, task.wait t1, reply`,
    "when a killed host may not have stored the acknowledgement": `${DONE}, collect t1, restart, boot, ${NOTICE}`,
    "when a task that didn't fit is pending": `${TWO_DONE}, task.wait, reply outcomes=[t1] pending=[t2], take`,
    "when an ancestor gets a copy after the parent": `${GRANDCHILD}, t1:collect t2, collect t2`,
    "when the parent gets the outcome after an ancestor's copy": `${GRANDCHILD}, collect t2, t1:collect t2`,
  },
  unknown: {
    "while the parent runs": DONE,
    "while the parent's second turn runs": `${DONE}, finish, run notice`,
    "while the task runs": `${CHILD}, finish`,
    "while the task's second turn runs": `${DONE}, t1:run m1, task.wait t1`,
    "while the task's worker starts": "root, task.spawn t1, reply, t1:boot, t1:launch, task.wait t1",
    "while a task below the task runs": `${CHILD}, t1:task t2, t1:finish, finish`,
    "while one of the tasks of a wait runs": `${DONE}, task t2, task.wait`,
    "while the slots are full": "root max_running=1, task t1, t1:finish, finish, a2:running",
    "while the host is down": `${DONE}, ${SHOWN}, driver-kill`,
    "when the parent has been stopped": `${DONE}, finish, stop`,
    "when the parent may have run into a timeout": "root deadline_ms=500, task t1, t1:finish, finish, pass 400, beat",
    "when a turn of the parent has failed": `${DONE}, finish, run notice, finish failed`,
    "for a spawn that was refused": "root, task.spawn t1, deny queue_full, finish",
    "for a name without a definition": "root, task.spawn nobody, reply, finish",
    "for a request that is no wait": "root, task.list",
    "for a wait that is refused": `${DONE}, task.wait t1, deny too_many_requests`,
    "for an empty reply after the turn": `${DONE}, task.wait t1, finish failed, reply`,
    "for an empty reply to a turn that is being canceled": `${DONE}, task.wait t1, turn.cancel, reply`,
    "for an empty reply about a sibling": `${DONE}, task t2, t2:task.wait t1, t2:reply`,
    "for a second wait before the acknowledgement": `${DONE}, ${UNACKNOWLEDGED}, task.wait t1, reply`,
    "for a task that is accepted after the wait": "root, task.spawn t1, task.wait, reply to=1, reply",
    "for a task that is not yet accepted": "root, task.spawn t1, task.wait, reply",
    "for a grandchild that is listed as delivered": `${GRANDCHILD}, task.wait t2, reply delivered=[t2]`,
    "for a task that is pending when the parent may be cut": `${CHILD}, task.wait t1, cancel p1, reply pending=[t1]`,
    "for an outcome of a task that the kit doesn't know":
      "root, task.spawn t1, steer notice outcomes=[t9], steered notice",
    "for the outcome of a task whose spawn had no reply": `root, task.spawn t1, t1:boot, t1:turn, finish, ${NOTICE}`,
  },
  violated: {
    "by an outcome of a task that runs": early(`${CHILD}, collect t1`, "reply#2 < t1:start"),
    "by an outcome above a task that runs": early(`${CHILD}, t1:task t2, t1:finish, collect t1`, "reply#2 < t2:start"),
    "by an outcome of a running task whose spawn had no reply": early(
      `root, task.spawn t2, task.spawn t1, t1:boot, t1:run, finish, ${NOTICE}`,
      "start#2 < t1:start",
    ),
    "by another output": untrue(`${DONE}, collect t1:succeeded:Other`, "reply#2 < t1:result"),
    "by another status": untrue(`${DONE}, collect t1:failed`, "reply#2 < t1:result"),
    "by a cancel in place of a failure": untrue(
      `${CHILD}, t1:finish failed, collect t1:canceled`,
      "reply#2 < t1:result",
    ),
    "by the output of an earlier turn": untrue(
      `${CHILD}, t1:finish, t1:run m1, t1:finish output=Second, t1:run m2, t1:finish output=Third, collect t1:succeeded:Second`,
      "reply#2 < t1:result#3",
    ),
    "by a success of a lost worker": untrue(`${CHILD}, t1:exit, collect t1`, "reply#2 < t1:exit"),
    "by a success of a task that never ran": untrue("root, task.spawn t1, reply, collect t1", "reply#2"),
    "by an empty reply": withheld(`${DONE}, task.wait t1, reply`, "reply#2 < task.wait, task.spawn"),
    "by a reply without one of the tasks": withheld(
      `${TWO_DONE}, task.wait, reply outcomes=[t1]`,
      "reply#3 < task.wait, task.spawn#2",
    ),
    "by a reply that only lists the task as pending": withheld(
      `${DONE}, task.wait t1, reply pending=[t1]`,
      "reply#2 < task.wait, task.spawn",
    ),
    "by listing a child as delivered that never was": withheld(
      `${DONE}, task.wait t1, reply delivered=[t1]`,
      "reply#2 < task.wait, task.spawn",
    ),
    "by an empty reply after a notice that was not taken": withheld(
      `${DONE}, steer notice outcomes=[t1], task.wait t1, reply`,
      "reply#2 < task.wait, task.spawn",
    ),
    "by an empty reply after an earlier turn did not acknowledge": withheld(
      `${DONE}, ${UNACKNOWLEDGED}, finish, send p2, run p2, task.wait t1, reply`,
      "reply#3 < task.wait#2, task.spawn",
    ),
    "by an empty reply about a grandchild": withheld(
      `${GRANDCHILD}, t1:collect t2, task.wait t2, reply`,
      "reply#2 < task.wait, t1:task.spawn",
    ),
    "by a second wait that gets it again": again(`${DONE}, collect t1, collect t1`, "reply#3 < reply#2, take"),
    "by a notice after a wait": again(`${DONE}, collect t1, finish, ${NOTICE}`, "start#2 < reply#2, take"),
    "by a new host, after a turn that was shown": again(
      `${DONE}, collect t1, ${SHOWN}, restart, boot, ${NOTICE}`,
      "start#2 < reply#2, take",
    ),
  },
});

const WAKE = { expected: "the outcome of this task to reach its parent, which is idle", limitMs: 2000 };
const ANSWER = {
  expected: "a reply to this wait, whose tasks had no more to do",
  limitMs: 2000,
  also: ["tree:reply-once"],
};

rule(ONCE, {
  owed: {
    "to a parent that is idle": [`${DONE}, finish`, WAKE, "task.spawn < t1:result, result"],
    "once after a message": [
      `${CHILD}, task.send t1, reply, t1:finish, t1:turn m1, t1:turn m2, finish`,
      WAKE,
      "task.spawn < t1:result#3, result",
    ],
    "after a reply that was not acknowledged": [
      `${DONE}, ${UNACKNOWLEDGED}, finish`,
      WAKE,
      "task.spawn < t1:result, result",
    ],
    "while a sibling runs": [`${DONE}, task t2, finish`, WAKE, "task.spawn < t1:result, result"],
    "for a task that never ran": ["root, task.spawn t1, reply, finish", WAKE, "task.spawn < result"],
    "by a host that was opened again": [
      `root grace_ms=400, ${SHOWN}, restart, send p2, boot, run p2, task t1, t1:finish, finish`,
      { ...WAKE, limitMs: 2400, also: [SURVIVES] },
      "task.spawn < t1:result, result#2",
    ],
    "for a wait while another task runs": [
      `${TWO_TURNS}, t1:turn m2, task t2, task.wait t1`,
      ANSWER,
      "task.wait < t1:result#3",
    ],
    "for a wait for all tasks": [`${TWO_DONE}, task.wait`, ANSWER, "task.wait < t1:result, t2:result"],
    "for a wait while the worker of a refused task starts": [
      `${DONE}, task.spawn t2, t2:launch, deny queue_full, task.wait`,
      ANSWER,
      "task.wait < t1:result",
    ],
    "for a wait without tasks": ["root, task.wait", { ...ANSWER, expected: "a reply to this request" }, "task.wait"],
    "for a wait for a task that can't obey a policy": [
      `${DONE}, task.spawn t2, reply, t2:boot capabilities=[], task.wait`,
      { ...ANSWER, also: ["tree:reply-once", "tree:fails-closed"] },
      "task.wait < t1:result",
    ],
  },
});

rule(ONCE, {
  beside: [SURVIVES],
  blamed: { "suspected of an outcome that a restart loses": [`${DONE}, ${SHOWN}, restart`, [ONCE, SURVIVES]] },
});
