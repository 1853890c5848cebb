import { rule } from "./harness.js";

const DENYING = "root a1.denied_tools=[shell]";
const LAYERS = `${DENYING} t1.denied_tools=[write], task t1 denied_tools=[fetch] denied=[shell,write,fetch]`;
const lacking = (script, names, lines) => [script, `Expected denied_tools to have ${names}.`, lines];

rule("tree:deny-inherited", {
  holds: {
    "for a child": `${DENYING}, task t1 denied=[shell]`,
    "for a grandchild that is denied more": `${LAYERS}, t1:task t2 denied=[other,shell,write,fetch]`,
  },
  unknown: {
    "for a root": DENYING,
    "without deny lists": "root, task t1",
    "for a child with a list of its own": "root, task t1 denied_tools=[fetch] denied=[fetch]",
    "for a worker that can't obey a policy": `${DENYING}, task.spawn t1, t1:boot capabilities=[delegate], t1:run`,
  },
  violated: {
    "by a root without its list": lacking("open tree=true a1.denied_tools=[shell], running", "shell", "start < spawn"),
    "by a child without its parent's list": lacking(`${DENYING}, task t1`, "shell", "t1:start < start, task.spawn"),
    "by a child without what its spawn denied": lacking(
      `${DENYING}, task t1 denied_tools=[fetch,shell] denied=[]`,
      "fetch, shell",
      "t1:start < start, task.spawn",
    ),
    "by a grandchild with only its parent's own lists": lacking(
      `${LAYERS}, t1:task t2 denied=[write,fetch]`,
      "shell",
      "t2:start < t1:start, t1:task.spawn",
    ),
    "by a follow-up after a restart": lacking(
      `${LAYERS}, restart, t1:boot, t1:start m1 denied=[shell,fetch]`,
      "write",
      "t1:start#2 < start, task.spawn",
    ),
  },
});

const PLAIN = "t1:boot capabilities=[delegate]";
const UNFIT = `${DENYING}, task.spawn t1, reply, ${PLAIN}`;
const prompted = (script, lines = "t1:start < task.spawn, t1:ready") => [
  script,
  "Expected no prompt for a worker that has not listed policy, since this agent has one.",
  lines,
  ["delivery:only-when-idle"],
];
const unfailed = (script, line = "reply#2") => [
  script,
  "Expected the task to fail, since its worker can't obey its policy.",
  `${line} < t1:ready`,
];

rule("tree:fails-closed", {
  holds: {
    "when the spawn is refused": `${DENYING}, task.spawn t1, ${PLAIN}, deny capability_missing`,
    "when the task fails": `${UNFIT}, collect t1:failed`,
    "when the task's second worker is the one without policy": `${DENYING}, task t1 denied=[shell], t1:exit, ${PLAIN}, collect t1:failed`,
  },
  unknown: {
    "for a worker that lists policy": `${DENYING}, task t1, t1:finish failed, collect t1:failed`,
    "for a task without a policy": `root, task.spawn t1, reply, ${PLAIN}, t1:turn, collect t1`,
    "for a refusal of a task without a policy": `root, task.spawn t1, ${PLAIN}, deny queue_full`,
    "for a refusal before the worker is ready": `${DENYING}, task.spawn t1, t1:launch, deny queue_full`,
    "for a refusal of a name without a definition": `${DENYING}, task.spawn nobody, deny not_in_roster`,
    "for a refusal of a message": `${UNFIT}, task.send t1, deny task_ended`,
    "until a task that was accepted has ended": `${DENYING}, task.spawn t1, ${PLAIN}, reply`,
    "when the task was canceled": `${UNFIT}, task.cancel t1, reply, collect t1:canceled`,
    "when the parent was canceled": `${UNFIT}, cancel p1, collect t1:canceled`,
    "when a sibling may have canceled it": `${DENYING} a1.sibling_policy=cancel-siblings, task.spawn t1, reply, ${PLAIN}, collect t1:canceled`,
  },
  violated: {
    "by a prompt under an inherited deny list": prompted(`${UNFIT}, t1:start`),
    "by a prompt under a budget that was asked for": prompted(`root, task.spawn t1 token_budget=9, ${PLAIN}, t1:start`),
    "by a prompt under an inherited budget": prompted(`root a1.token_budget=9, task.spawn t1, ${PLAIN}, t1:start`),
    "by a prompt at launch": prompted(`${DENYING}, task.spawn t1, t1:launch task=t1`, "t1:launch < task.spawn"),
    "by a success": unfailed(`${UNFIT}, collect t1`),
    "by a success after a cancel": unfailed(`${UNFIT}, task.cancel t1, reply, collect t1`, "reply#3"),
    "by a cancel that nobody asked for": unfailed(`${UNFIT}, collect t1:canceled`),
  },
});
