import { rule } from "./harness.js";

const QUEUED = "root max_running=1, task.spawn t1, reply";
const ACCEPTED = "root, task.spawn t1, reply";
const PROMPT = { expected: "this task to get its prompt, since there is a slot for it", limitMs: 2000 };
const A_REPLY = { expected: "a reply to this request", limitMs: 2000, also: ["tree:reply-once"] };

rule("tree:no-deadlock", {
  holds: { "when a task runs in the slot of its waiting parent": `${QUEUED}, task.wait t1, t1:boot, t1:run` },
  unknown: {
    "with a slot for each": "root max_running=2, task.spawn t1, reply, task.wait t1, t1:boot, t1:run",
    "when the task runs after its parent's turn": `${QUEUED}, finish, t1:boot, t1:run`,
    "while the parent holds the slot": QUEUED,
    "while the parent holds the slot after a wait": `${QUEUED}, task.wait t1, reply`,
    "while a wait's reply needs the slot of another task":
      "root max_running=1, task t1, t1:finish, task t2, task.wait t1",
    "while the task's worker starts": `${ACCEPTED}, t1:launch`,
    "while one of the task's workers starts": `${ACCEPTED}, t1:boot, t1:launch`,
    "when the task is canceled first": `${ACCEPTED}, task.cancel t1, reply`,
    "when the task may have run into a timeout": "root ready_ms=500, task.spawn t1, reply, pass 400, beat",
    "for a name without a definition": "root, task.spawn nobody, reply",
    "for a message": "root, task t1, task.send t1, reply",
    "for a refusal for structure": "root max_running=1, task.spawn t1, deny width_exceeded",
    "for a refusal of another request": "root max_running=2, task t1, task.send t1, deny task_ended",
    "for a refusal without a limit on slots": "root, task.spawn t1, deny busy",
    "for a missing reply without a limit on slots": "root, task.list",
  },
  violated: {
    "by a refusal for a lack of slots": [
      "root max_running=1, task.spawn t1, deny busy",
      "Expected this task to be queued, not refused.",
      "reply < task.spawn",
      ["tree:roster"],
    ],
  },
  owed: {
    "a prompt without a limit on slots": [ACCEPTED, PROMPT, "task.spawn < reply"],
    "a prompt to a worker that is ready": [`${ACCEPTED}, t1:boot`, PROMPT, "task.spawn < reply"],
    "a prompt that was turned away": [`${ACCEPTED}, t1:boot, t1:start, t1:refuse busy`, PROMPT, "task.spawn < reply"],
    "a prompt after the parent's turn": [`${QUEUED}, finish`, PROMPT, "task.spawn < reply"],
    "a prompt in the slot of a waiting parent": [
      "root max_running=2, task t1, task.spawn t2, reply, task.wait t1",
      PROMPT,
      "task.spawn#2 < reply#2, task.wait",
    ],
    "a reply to a turn that holds the slot": ["root max_running=1, task.list", A_REPLY, "task.list"],
    "a reply to a wait once the slot is free": [
      `${QUEUED}, task.wait t1, t1:boot, t1:turn`,
      { ...A_REPLY, expected: "a reply to this wait, whose tasks had no more to do" },
      "task.wait < t1:result",
    ],
  },
});

const WAITING = "root stall_ms=500, task t1, task.wait t1";
const LISTED = "task.list, reply";
const READ = `${WAITING}, ${LISTED}`;
const LATE = `starve 501, ${LISTED}`;

rule("tree:wait-is-no-stall", {
  holds: {
    "when the turn is served after stall_ms": `${READ}, ${LATE}`,
    "in the task's second turn": `${READ}, t1:finish, t1:run m1, ${LATE}`,
    "for a wait after one that was answered": `root stall_ms=500, task t2, task.wait t2, t2:finish, reply, task t1, task.wait t1, ${LISTED}, ${LATE}`,
  },
  unknown: {
    "until stall_ms has passed": `${READ}, starve 500, ${LISTED}`,
    "without stall_ms": `root, task t1, task.wait t1, ${LISTED}, ${LATE}`,
    "when the host may have read the wait only now": `${WAITING}, ${LATE}`,
    "when the wait was answered": `${WAITING}, reply, ${LISTED}, ${LATE}`,
    "when an open request is no wait": `root stall_ms=500, task t1, task.send t1, ${LISTED}, ${LATE}`,
    "when the wait names no task": `root stall_ms=500, task t1, task.wait, ${LISTED}, ${LATE}`,
    "when the task has ended": `${READ}, t1:finish, ${LATE}, turn.cancel`,
    "when the task is being canceled": `${READ}, t1:turn.cancel, ${LATE}, turn.cancel`,
    "when the kit cancels the turn": `${READ}, pass 501, cancel p1, turn.cancel, ${LISTED}`,
    "for a cut before the host is known to have read the wait": `${WAITING}, pass 500, turn.cancel`,
    "for a cut that can't be for a stall": `${READ}, pass 399, turn.cancel`,
    "for a cut that may be for the deadline": `root stall_ms=500 deadline_ms=500, task t1, task.wait t1, ${LISTED}, pass 500, turn.cancel`,
    "for a task whose parent may have stalled":
      "root stall_ms=500, task t1, t1:task t2, t1:task.wait t2, t1:task.list, t1:reply, pass 500, t1:turn.cancel",
  },
  violated: {
    "by a cancel for a stall": [
      `${READ}, pass 500, turn.cancel`,
      "Expected this turn to go on: to wait for a task is no stall.",
      "turn.cancel < task.wait",
    ],
  },
});
