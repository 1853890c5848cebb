import { rule } from "./harness.js";

const REPLY = "reply < task.spawn";
const NOT_STARTED = "Expected a spawn that was refused to start nothing.";
const admitted = (what, code) => (script, lines) => [script, `Expected ${what} to be refused as ${code}.`, lines];
const barred = (what) => (script, lines) => [
  script,
  `Expected this spawn not to be refused: it is not for ${what}.`,
  lines,
];

const unlisted = admitted("an agent outside the roster", "not_in_roster");
const listed = barred("an agent outside the roster");
const OUTSIDER = "root, task.spawn x1";
const told = (roster, settings = "") => `open tree=true${settings}, spawn, boot, run p1 roster=${roster}`;

rule("tree:roster", {
  holds: {
    "when an agent outside the roster is refused": `${OUTSIDER}, deny not_in_roster`,
    "by the roster of the agent that asks": "root t1.delegates=[], task t1, t1:task.spawn t2, t1:deny not_in_roster",
  },
  unknown: {
    "when a spawn from the roster is accepted": "root, task t1",
    "for requests that are no spawn": "root, task t1, task.list, reply, task.send t1, deny not_in_roster message=No",
    "for a name without a definition": "root, task.spawn nobody, deny unknown_agent",
    "when a task was shown no roster":
      "root, task.spawn t1, reply, t1:boot, t1:run roster=[], t1:task.spawn t2, t1:deny not_in_roster",
    "when a root that may be at a limit was shown a part of its roster": `${told("[t2]", " max_children=1")}, task.spawn t1, deny not_in_roster message=No`,
    "when a spawn is refused for a limit that the kit doesn't know": "root, task.spawn t1, deny queue_full",
    "when a spawn is refused in a turn that is being canceled": `${OUTSIDER}, turn.cancel, deny turn_ended`,
    "when a spawn is refused after its turn": "root, task.spawn t1, result, deny turn_ended",
    "when a spawn is refused whose worker can't obey a policy":
      "root, task.spawn t1, t1:boot capabilities=[], deny unfit",
    "when an outsider is refused for a lack of tokens": `${OUTSIDER}, deny budget_exhausted`,
    "when an outsider is refused for a limit that it is past too":
      "root max_tree_size=1, task.spawn x1, deny tree_exceeded",
    "when a spawn is refused while slots are limited": "root max_running=1, task.spawn t1, deny busy",
    "for an agent that is of no tree": "open, spawn, boot, run p1 roster=[x1], task.spawn t1, reply",
  },
  violated: {
    "by telling a turn of an outsider": [
      told("[t1,x1]"),
      "Expected delegates to name only the agents of this one's roster.",
      "start",
    ],
    "by accepting an agent of which the turn was not told": [
      `${told("[t2]")}, task.spawn t1, reply`,
      "Expected the turn to have been told of this agent in delegates.",
      "start < task.spawn, reply",
    ],
    "by accepting an outsider": unlisted(`${OUTSIDER}, reply`, REPLY),
    "by accepting an outsider in a turn that is being canceled": unlisted(`${OUTSIDER}, turn.cancel, reply`, REPLY),
    "by refusing an outsider with another code": unlisted(`${OUTSIDER}, deny busy`, REPLY),
    "by refusing an outsider for a limit that it is not past": unlisted(
      "root max_depth=1, task.spawn x1, deny depth_exceeded",
      REPLY,
    ),
    "by refusing an agent of the roster": listed("root max_depth=1, task.spawn t1, deny not_in_roster", REPLY),
    "by hiding the roster of a root without limits": listed(`${told("[]")}, task.spawn t1, deny not_in_roster`, REPLY),
    "by a refusal without a reason": [
      "root, task.spawn t1, deny busy",
      "Expected this spawn to be accepted: nothing stood against it.",
      REPLY,
    ],
    "by a prompt after the refusal": [
      `${OUTSIDER}, deny not_in_roster, x1:boot, x1:start`,
      NOT_STARTED,
      "x1:start < task.spawn, reply",
    ],
    "by a prompt before the refusal": [
      `${OUTSIDER}, x1:boot, x1:start, deny not_in_roster`,
      NOT_STARTED,
      "x1:start < task.spawn, reply",
    ],
  },
  noted: {
    "by a message with a part of the roster": [
      `${OUTSIDER}, deny not_in_roster message=Try~t1`,
      "Expected the message to list the roster.",
      REPLY,
    ],
  },
});

const DEEP = "root max_depth=1, task t1, t1:task.spawn t2";

rule("tree:depth", {
  holds: { "when a task past the limit is refused": `${DEEP}, t1:deny depth_exceeded` },
  unknown: {
    "for a task at the limit": "root max_depth=2, task t1, t1:task t2",
    "for a task without a limit": "root, task t1, t1:task t2",
    "for a refusal at the host's own limit": "root, task.spawn t1, deny depth_exceeded",
    "for a message to a task past the limit": `${DEEP}, t1:deny budget_exhausted, t1:task.send t1, t1:deny depth_exceeded`,
  },
  violated: {
    "by accepting a task past the limit": admitted("a task past max_depth", "depth_exceeded")(
      `${DEEP}, t1:reply`,
      "t1:reply < t1:task.spawn",
    ),
    "by refusing a task at the limit": barred("a task past max_depth")(
      "root max_depth=1, task.spawn t1, deny depth_exceeded",
      REPLY,
    ),
  },
});

const ONE = "root max_children=1, task t1";
const TOO_WIDE = "task.spawn t2, deny width_exceeded";
const wide = admitted("a task past max_children", "width_exceeded");
const narrow = barred("a task past max_children");

rule("tree:width", {
  holds: {
    "beside a task that runs": `${ONE}, ${TOO_WIDE}`,
    "beside a task that is queued": `root max_children=1, task.spawn t1, reply, ${TOO_WIDE}`,
    "beside a task in its second turn": `${ONE}, t1:finish, t1:run m1, ${TOO_WIDE}`,
  },
  unknown: {
    "for a task within the limit": "root max_children=2, task t1, task t2",
    "for a task beside one that has ended": `${ONE}, t1:finish, task t2`,
    "for a task beside one that is being canceled": `${ONE}, task.cancel t1, task t2`,
    "for a task beside one that is not yet accepted": "root max_children=1, task.spawn t1, task t2",
    "for a task of another parent": `${ONE}, t1:task t2`,
    "for a refusal before the host may have seen the other's end": `${ONE}, t1:finish, ${TOO_WIDE}`,
    "for a refusal that crosses the other's outcome": `${ONE}, t1:finish, task.wait t1, task.spawn t2, reply to=2 outcomes=[t1], take to=2, deny width_exceeded`,
    "for a refusal at the host's own limit": `root, task t1, ${TOO_WIDE}`,
  },
  violated: {
    "by accepting a task past the limit": wide(`${ONE}, task t2`, "reply#2 < task.spawn#2"),
    "by refusing a task at the limit": narrow(`root max_children=2, task t1, ${TOO_WIDE}`, "reply#2 < task.spawn#2"),
    "by counting a task that has ended": narrow(`${ONE}, t1:finish, collect t1, ${TOO_WIDE}`, "reply#3 < task.spawn#2"),
    "by counting a task that was refused": narrow(
      `root max_children=1, task.spawn x1, deny not_in_roster, ${TOO_WIDE}`,
      "reply#2 < task.spawn#2",
    ),
  },
});

const THREE = "root max_tree_size=3, task t1";
const large = admitted("a task past max_tree_size", "tree_exceeded");
const small = barred("a task past max_tree_size");

rule("tree:size", {
  holds: {
    "when a task past the limit is refused": `${THREE}, task t2, task.spawn t3, deny tree_exceeded`,
    "across the branches of a tree": `${THREE}, task t2, t2:task.spawn t3, t2:deny tree_exceeded`,
  },
  unknown: {
    "for a task at the limit": `${THREE}, task t2`,
    "for a task in another tree": `${THREE}, task t2, a2:running, a2:task t3`,
    "for either of two spawns that race": `${THREE}, task.spawn t2, task t3`,
    "for a refusal of either of two spawns that race": `${THREE}, task.spawn t2, task.spawn t3, deny tree_exceeded`,
    "for a refusal at the host's own limit": "root, task.spawn t1, deny tree_exceeded",
  },
  violated: {
    "by not counting the root": large(`${THREE}, task t2, task t3`, "reply#3 < task.spawn#3"),
    "by not counting a task that has ended": large(
      `${THREE}, t1:finish, collect t1, task t2, t2:task t3`,
      "t2:reply < t2:task.spawn",
    ),
    "by refusing a task at the limit": small(`${THREE}, task.spawn t2, deny tree_exceeded`, "reply#2 < task.spawn#2"),
    "by counting a task that was refused": small(
      `${THREE}, task.spawn x1, deny not_in_roster, task.spawn t2, deny tree_exceeded`,
      "reply#3 < task.spawn#3",
    ),
  },
});
