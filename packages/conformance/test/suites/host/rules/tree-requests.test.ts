import { rule } from "./harness.js";

const REPLY_ONCE = "tree:reply-once";
const CHILD = "root, task t1";
const REPEATED = `${CHILD}, repeat`;
const REFUSED = "root, task.spawn t1, deny queue_full, repeat";
const A_REPLY = { expected: "a reply to this request", limitMs: 2000 };
const NEW_ID = "Expected the result to have a new task_id.";
const different = (script) => [
  script,
  "Expected the same task or refusal as the first time.",
  "reply#2 < task.spawn, reply, repeat",
];

rule(REPLY_ONCE, {
  holds: {
    "for the same task again": `${REPEATED}, reply`,
    "for the same refusal again": `${REFUSED}, deny queue_full`,
    "for a refusal when the turn may be marked for a cancel": `${REPEATED}, cancel p1, deny turn_ended`,
    "when the task's second turn is for a message": `${REPEATED}, reply, t1:finish, t1:run m1`,
    "when the task's first start was turned away":
      "root, task.spawn t1, reply, repeat, reply, t1:boot, t1:start, t1:refuse busy, t1:run",
    "when a killed worker may not have got its acknowledgement out": `${REPEATED}, reply, t1:killed, t1:boot, t1:run`,
    "when a killed host may not have stored the acknowledgement": `${REPEATED}, reply, restart, t1:boot, t1:run`,
  },
  unknown: {
    "for requests that are sent once": `${CHILD}, task t2, task.send t1, reply, task.list, reply`,
    "for one reply to a request that was repeated before it": "root, task.spawn t1, repeat, reply",
    "for two replies to a request that was repeated before them": "root, task.spawn t1, repeat, reply, reply",
    "for a name without a definition": "root, task.spawn nobody, reply",
    "when the turn ends before the reply": "root, task.list, result",
    "when the turn is canceled before the reply": "root, task.list, turn.cancel",
    "when the worker exits before the reply": "root, task.list, exit",
    "when the host is killed before the reply": "root, task.list, restart",
    "when the turn ends before the second reply": `${REPEATED}, result, deny turn_ended`,
    "when the turn is canceled before the second reply": `${REPEATED}, turn.cancel, deny turn_ended`,
    "for a wait, which another rule waits on": "root, task.wait",
    "for a request about a stranger, which another rule waits on": "root, task.cancel t9",
    "when slots are limited, and another rule waits": "root max_running=1, task.list",
    "for a prompt that runs twice without a second request": `${CHILD}, t1:finish, t1:run id=again`,
    "for an agent that is of no tree": "running, task.list",
  },
  violated: {
    "by a result without an id": ["root, task.spawn t1, reply task_id=none", NEW_ID, "reply < task.spawn"],
    "by the id of another task": [`${CHILD}, task.spawn t2, reply task_id=t1`, NEW_ID, "reply#2 < task.spawn#2"],
    "by two replies": [`${CHILD}, reply`, "Expected one reply to one request.", "reply#2 < task.spawn, reply"],
    "by a second task": different(`${REPEATED}, reply task_id=other`),
    "by a second task in a turn that is being canceled": different(`${REPEATED}, turn.cancel, reply task_id=other`),
    "by a refusal of what was accepted": different(`${REPEATED}, deny width_exceeded`),
    "by another refusal": different(`${REFUSED}, deny width_exceeded`),
    "by accepting what was refused": different(`${REFUSED}, reply`),
    "by running the task twice": [
      `${REPEATED}, t1:finish, t1:run id=again`,
      "Expected one task for one request id.",
      "t1:start#2 < task.spawn, t1:start",
      ["delivery:once"],
    ],
  },
  owed: {
    "for a request": ["root, task.list", A_REPLY, "task.list"],
    "for a message to a task that runs": [`${CHILD}, task.send t1`, A_REPLY, "task.send"],
    "after a reply to another request": ["root, task.list, request.reply request_id=other", A_REPLY, "task.list"],
    "after a reply that went to another worker": [
      `${CHILD}, task.list, t1:request.reply request_id=a1-r2`,
      A_REPLY,
      "task.list",
    ],
    "with time for a launch": [
      "root restart_ms=100 drain_ms=50, task.spawn t1",
      { ...A_REPLY, limitMs: 2350 },
      "task.spawn",
    ],
    "with the grace for a survivor": [
      "root grace_ms=400, restart, boot, run p1, task.list",
      { ...A_REPLY, limitMs: 2400 },
      "task.list",
    ],
    "again for a request that is repeated": [
      REPEATED,
      { expected: "another reply to this request", limitMs: 1000 },
      "repeat < task.spawn, reply",
    ],
  },
});

const SENT = `${CHILD}, task.send t1`;
const STEERED = "t1:steer m1, t1:steered m1";
const FOLLOWED = "t1:finish, t1:run m1";
const REACH = { expected: "this message to reach the task", limitMs: 2000 };
const NEVER = "Expected a message that was refused never to reach the task.";
const TWICE = "Expected the task to get this message once.";
const unreached = (steps) => [`${SENT}, reply, ${steps}`, REACH, "task.send < reply#2, t1:result"];

rule("tree:message-once", {
  holds: {
    "for a steer": `${SENT}, reply, ${STEERED}`,
    "for a follow-up": `${SENT}, reply, ${FOLLOWED}`,
    "for a steer that is taken before the reply": `${SENT}, ${STEERED}, reply`,
    "for a follow-up after a steer that was not taken": `${SENT}, reply, t1:steer m1, ${FOLLOWED}`,
    "for two messages": `${SENT}, reply, task.send t1 m2, reply, ${STEERED}, t1:finish, t1:run m2`,
    "for a second try after the task's worker crashed": `${SENT}, reply, ${STEERED}, t1:exit, t1:boot, t1:run m1`,
  },
  unknown: {
    "while the task runs": `${SENT}, reply`,
    "while the task's second turn runs": `${SENT}, reply, t1:finish, t1:run other`,
    "while the slots are full": "root max_running=1, task t1, task.send t1, reply, t1:finish",
    "when the task fails first": `${SENT}, reply, t1:finish, t1:run other, t1:finish failed`,
    "when the task is canceled first": `${SENT}, reply, task.cancel t1, t1:finish canceled`,
    "when the task may have run into a timeout": "root stall_ms=500, task t1, task.send t1, reply, pass 400, t1:finish",
    "for a refusal after the task has ended": `${SENT}, t1:finish, deny task_ended`,
    "for a refusal when the task is being canceled": `${CHILD}, task.cancel t1, task.send t1, deny task_ended`,
    "for a refusal at a limit of the host": `${SENT}, deny queue_full`,
    "for a task that doesn't exist": "root, task.send t9, reply",
    "for a message from a sibling": `${CHILD}, task t2, t2:task.send t1, t2:deny task_ended, ${STEERED}`,
    "for a request that is no message": `${CHILD}, task.wait t1, t1:finish, reply`,
  },
  violated: {
    "by taking a running task for ended": [
      `${SENT}, deny task_ended`,
      "Expected the message to be accepted: the task is still running.",
      "reply#2 < task.send",
    ],
    "by a steer after the refusal": [`${SENT}, deny queue_full, ${STEERED}`, NEVER, "t1:steered < reply#2"],
    "by a refusal after the steer": [`${SENT}, ${STEERED}, deny queue_full`, NEVER, "t1:steered < reply#2"],
    "by a steer and a follow-up": [
      `${SENT}, reply, ${STEERED}, ${FOLLOWED}`,
      TWICE,
      "t1:ack#2 < task.send, t1:steered",
    ],
    "by a steer for each copy of the request": [
      `${SENT}, reply, ${STEERED}, repeat, ${STEERED}`,
      TWICE,
      "t1:steered#2 < task.send, t1:steered",
      [REPLY_ONCE],
    ],
  },
  owed: {
    "once the task is idle": unreached("t1:finish"),
    "after a steer that was not taken": unreached("t1:steer m1, t1:finish"),
    "after a steer with another text": unreached("t1:steer m2, t1:steered m2, t1:finish"),
    "after another worker took a steer with the same id": unreached("t1:steer m1, steered m1, t1:finish"),
    "after the latest of several turns": [
      `${SENT}, reply, t1:finish, t1:turn n1, t1:turn n2`,
      REACH,
      "task.send < reply#2, t1:result#3",
    ],
    "to a task that has had no turn": ["root, task.spawn t1, reply, task.send t1, reply", REACH, "task.send < reply#2"],
  },
});
