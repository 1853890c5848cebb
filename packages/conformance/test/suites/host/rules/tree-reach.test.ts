import { NOT_LOST, rule } from "./harness.js";

const OWN = "tree:own-descendants-only";
const FAMILY = "root, task t1, task t2, t1:task t3";
const PRYING = `${FAMILY}, t2:task.cancel t1`;
const misanswered = (how) => [
  `${PRYING}, ${how}`,
  "Expected not_your_task: that agent is not below this one.",
  "t2:reply < t2:task.cancel",
];
const mislisted = (tasks) => [
  `${FAMILY}, t1:task t4, t1:task.list, t1:reply tasks=${tasks}`,
  "Expected the list to have each of the agent's descendants, and no other agent.",
  "t1:reply#3 < t1:task.list",
];
const obeyed = (task) => [
  `${PRYING}, ${task}:turn.cancel`,
  "Expected this turn to go on: the request came from no ancestor.",
  `${task}:turn.cancel < t2:task.cancel`,
  ["tree:cancel-cascades"],
];

rule(OWN, {
  holds: {
    "for a cancel of a sibling": `${PRYING}, t2:deny not_your_task`,
    "for a message to a parent": `${FAMILY}, t3:task.send t1, t3:deny not_your_task`,
    "for a wait for the agent itself": `${FAMILY}, t1:task.wait t1, t1:deny not_your_task`,
    "for a task that doesn't exist": "root, task.cancel t9, deny not_your_task",
    "for a task of another tree": `${FAMILY}, a2:running, a2:task.cancel t1, a2:deny not_your_task`,
    "when an ancestor cancels the task afterwards": `${PRYING}, t2:deny not_your_task, task.cancel t1, t1:turn.cancel`,
  },
  unknown: {
    "for a message to a grandchild": `${FAMILY}, task.send t3, reply, t3:steer m1, t3:steered m1`,
    "for the outcome of a grandchild": `${FAMILY}, t3:finish, collect t3`,
    "for a wait for all of an agent's tasks": `${FAMILY}, task.wait, reply`,
    "for another refusal of a request about a descendant": `${FAMILY}, task.send t1, deny queue_full`,
    "for a cancel that no request named": `${FAMILY}, t1:turn.cancel`,
    "for a list of all descendants": `${FAMILY}, task.list, reply tasks=[t1,t2,t3], t1:task.list, t1:reply tasks=[t3]`,
    "for a list without a task that came after the request": `${FAMILY}, task.list, t2:task t4, reply tasks=[t1,t2,t3]`,
    "for a list with a task that came after the request": `${FAMILY}, task.list, t2:task t4, reply tasks=[t1,t2,t3,t4]`,
    "for a list without a task that is not yet accepted": "root, task.spawn t1, task.list, reply tasks=[]",
    "for a list that is refused": `${FAMILY}, task.list, deny too_many_requests`,
    "for another refusal in a turn that is being canceled": `${PRYING}, t2:turn.cancel, t2:deny turn_ended`,
    "for another refusal after the turn": `${PRYING}, t2:result, t2:deny turn_ended`,
    "for another refusal when the agent may be marked for a cancel": `${PRYING}, cancel p1, t2:deny turn_ended`,
  },
  violated: {
    "by accepting a cancel of a sibling": misanswered("t2:reply"),
    "by accepting it in a turn that is being canceled": misanswered("t2:turn.cancel, t2:reply"),
    "by refusing it with another code": misanswered("t2:deny task_ended"),
    "by keeping an agent from its grandchild": [
      `${FAMILY}, task.cancel t3, deny not_your_task`,
      "Expected the agent to reach its own descendant.",
      "reply#3 < task.cancel",
    ],
    "by a list without a descendant": mislisted("[t3]"),
    "by a list with a sibling": mislisted("[t2,t3,t4]"),
    "by a list with the agent itself": mislisted("[t1,t3,t4]"),
    "by canceling a task for its sibling": obeyed("t1"),
    "by canceling what is below that task": obeyed("t3"),
    "by passing on a sibling's message": [
      `${FAMILY}, t2:task.send t1, t1:steer m1, t1:steered m1`,
      "Expected no message from an agent that is no ancestor.",
      "t1:steered < t2:task.send",
    ],
    "by handing an outcome to a sibling": [
      `${FAMILY}, t3:finish, t2:steer notice outcomes=[t3]`,
      "Expected an agent to get only the outcomes of its descendants.",
      "t2:steer < t1:task.spawn",
    ],
  },
  owed: {
    "at once for a wait for a sibling that still runs": [
      `${FAMILY}, t2:task.wait t1`,
      { expected: "a reply to this request", limitMs: 2000, also: ["tree:reply-once"] },
      "t2:task.wait",
    ],
  },
});

rule(OWN, {
  beside: [NOT_LOST],
  blamed: {
    "suspected of any prompt after such a request": [
      `${PRYING}, t2:deny not_your_task, shows p1 failed`,
      [OWN, NOT_LOST],
    ],
    "not suspected after a request about a descendant": [
      `${FAMILY}, task.cancel t1, reply, shows p1 failed`,
      [NOT_LOST],
    ],
  },
});
