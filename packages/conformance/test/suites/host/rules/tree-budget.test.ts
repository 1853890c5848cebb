import { describe, expect, test } from "vitest";
import { findingsOf, play, rule } from "./harness.js";

const CONSERVED = "tree:budget-conserved";
const FUNDED = "root a1.token_budget=1000";
const ASKED = `${FUNDED}, spend 200, task.spawn t1`;
/** Of 1000 tokens, the root has used 200 and given 400 away. */
const GIVEN = `${FUNDED}, spend 200, task t1 grant=400 left=600`;
const QUEUED = `${ASKED}, reply grant=400 left=600`;
const ENDED = `${GIVEN}, t1:spend 100, t1:finish`;
const BACK = `${ENDED}, collect t1`;
const NEXT = "finish, send p2, start p2";
const LOST = "t1:exit, collect t1:failed";
const TURN = "the turn's token_budget";
const GRANT = "the task's token_budget";
const REMAINS = "the token_budget that remains";

/** Each row is a script for a number of tokens, and the least and the most that the number may be. */
function ranges(what, rows) {
  describe(what, () => {
    for (const [name, [script, least, most = least]] of Object.entries(rows)) {
      const expected = least === most ? `${most}` : `from ${least} to ${most}`;
      const details = (tokens) => findingsOf(play(script(tokens), [CONSERVED])).map(({ detail }) => detail);
      test(`is ${expected} ${name}`, () => {
        for (const tokens of new Set([least, most])) expect(details(tokens)).toEqual([]);
        for (const tokens of least > 0 ? [least - 1, most + 1] : [most + 1])
          expect(details(tokens)).toEqual([`Expected ${what} to be ${expected}, but it is ${tokens}.`]);
      });
    }
  });
}

const budget = (script) => (tokens) => `${script} budget=${tokens}`;
const next = (script) => budget(`${script}, ${NEXT}`);

ranges(TURN, {
  "in a root's first turn": [budget("open tree=true a1.token_budget=1000, spawn, boot, start p1"), 1000],
  "in a task's first turn": [budget(`${QUEUED}, t1:boot, t1:start`), 400],
  "in a task's second turn": [budget(`${ENDED}, t1:start m1`), 300],
  "by the latest usage": [next(`${FUNDED}, spend 100, spend 200, turn.progress`), 800],
  "after an overshoot": [next(`${FUNDED}, spend 1200`), 0],
  "after a spawn that was refused": [next(`${ASKED}, deny queue_full`), 800],
  "after a spawn without a reply": [next(ASKED), 0, 800],
  "while a task runs": [next(`${GIVEN}, t1:spend 100`), 400],
  "while a task's second turn runs": [next(`${ENDED}, t1:run m1 budget=300`), 400],
  "while a task is queued": [next(QUEUED), 400],
  "after a queued task was canceled": [next(`${QUEUED}, task.cancel t1, reply, collect t1:canceled`), 400, 800],
  "after a task whose outcome was handed over": [next(BACK), 700],
  "after a task whose outcome was not handed over": [next(ENDED), 400, 700],
  "after an outcome that came once the follow-up was queued": [
    budget(`${ENDED}, send p2, collect t1, finish, start p2`),
    400,
    700,
  ],
  "after an outcome that came before and after that": [
    budget(`${ENDED}, task.wait t1, reply outcomes=[t1], send p2, collect t1, finish, start p2`),
    700,
  ],
  "in a notice": [budget(`${BACK}, finish, start notice`), 400, 700],
  "after a task that overshot": [next(`${GIVEN}, t1:spend 500, t1:finish, collect t1`), 400],
  "after a task and its own task": [
    next(
      `${GIVEN}, t1:spend 100, t1:task t2 grant=150 left=250, t2:spend 20, t2:finish, t1:collect t2, t1:finish, collect t1`,
    ),
    680,
  ],
  "after a task's worker was lost": [next(`${GIVEN}, t1:spend 10, t1:task.list, ${LOST}`), 400],
  "after it was lost with a spawn open": [
    next(`${GIVEN}, t1:spend 10, t1:task.list, t1:task.spawn t2, ${LOST}`),
    400,
    790,
  ],
  "after it was lost with a task that spent little": [
    next(`${GIVEN}, t1:task t2 grant=200 left=200, t2:spend 20, t2:finish, ${LOST}`),
    400,
    580,
  ],
  "after the host killed a task's worker": [next(`${GIVEN}, t1:spend 10, t1:killed, collect t1:failed`), 400, 800],
  "after a start that was never acknowledged": [
    budget(`${QUEUED}, t1:boot, t1:start budget=400, t1:exit, t1:boot, t1:start`),
    0,
    400,
  ],
  "after a restart, for a turn that was shown": [
    budget(`${FUNDED}, spend 200, finish, shows p1 succeeded, restart, send p2, boot, start p2`),
    800,
  ],
  "after a restart, for a turn that was not": [
    budget(`${FUNDED}, spend 200, finish, restart, send p2, boot, start p2`),
    0,
    1000,
  ],
});

const grant = (script, before) => (tokens) => `${script}, reply grant=${tokens} left=${before - tokens}`;

ranges(GRANT, {
  "of what is left": [grant(ASKED, 1000), 400],
  "of an odd number": [grant(`${FUNDED}, spend 201, task.spawn t1`, 1000), 399, 400],
  "when more is asked": [grant(`${ASKED} token_budget=900`, 1000), 400],
  "when less is asked": [grant(`${ASKED} token_budget=60`, 1000), 60],
  "beside a task that runs": [grant(`${GIVEN}, task.spawn t2`, 600), 200],
  "when tokens may have come back": [grant(`${BACK}, task.spawn t2`, 600), 200, 350],
  "under a parent without a budget": [(tokens) => `root, task.spawn t1 token_budget=60, reply grant=${tokens}`, 60],
});

const left = (script) => (tokens) => `${script} left=${tokens}`;

ranges(REMAINS, {
  "after a spawn": [left(`${ASKED}, reply grant=400`), 600],
  "after a refusal": [left(`${ASKED}, deny queue_full`), 1000],
  "after a message": [left(`${GIVEN}, task.send t1, reply`), 600],
  "after a task has ended": [left(`${ENDED}, task.wait t1, reply outcomes=[t1]`), 600, 900],
});

const missing = (what, tokens) => `Expected ${what} to be ${tokens}, but it is missing.`;
const exhausted = (script) => [
  `${script}, task.spawn t1, deny budget_exhausted`,
  "Expected this spawn to be accepted: the turn had tokens to give.",
  "reply < start, task.spawn",
];

rule(CONSERVED, {
  holds: {
    "when what a task did not spend comes back": `${BACK}, ${NEXT} budget=700`,
    "beside a task that still runs": `${BACK}, task t2 grant=200 left=400, ${NEXT} budget=500`,
  },
  unknown: {
    "without budgets": `root, task t1, t1:finish, collect t1, ${NEXT}`,
    "while no task has ended": `${GIVEN}, ${NEXT} budget=400`,
    "when the budget is not certain": `${BACK}, finish, start notice budget=700`,
    "for a reply that names no budget": `${FUNDED}, task.list, reply`,
    "for a budget of the host's own": "open tree=true, spawn, boot, run p1 budget=50, task.list, reply left=40",
    "for a worker that can't obey a policy":
      "open tree=true a1.token_budget=1000, spawn, boot capabilities=[delegate], run p1, task.spawn t1, reply",
    "for a start by a host that was killed": `${FUNDED}, finish, send p2, driver-kill, start p2`,
    "for a reply by a host that was killed": `${ASKED}, driver-kill, reply`,
    "for a reply after the turn": `${ASKED}, result, reply`,
    "for a refusal when one token is left": `${FUNDED}, spend 999, task.spawn t1, deny budget_exhausted`,
  },
  violated: {
    "by a turn without its budget": [`${BACK}, ${NEXT}`, missing(TURN, 700), "start#2 < reply, result, t1:result"],
    "by a task without its budget": [
      `${ASKED}, reply left=600`,
      missing(GRANT, 400),
      "reply < start, task.spawn, reply",
    ],
    "by a spawn's reply without the budget that remains": [
      `${ASKED}, reply grant=400`,
      missing(REMAINS, 600),
      "reply < start, task.spawn, reply",
    ],
    "by a task's prompt that came before the reply": [
      `${ASKED}, t1:boot, t1:start budget=500, reply grant=400 left=600`,
      `Expected ${TURN} to be 400, but it is 500.`,
      "t1:start < reply",
    ],
    "by giving back what a lost worker forfeits": [
      `${GIVEN}, ${LOST}, ${NEXT} budget=800`,
      `Expected ${TURN} to be 400, but it is 800.`,
      "start#2 < reply, result, t1:exit",
      ["delivery:once"],
    ],
    "by a refusal when two tokens are left": exhausted(`${FUNDED}, spend 998`),
    "by a refusal without a budget": exhausted("root"),
  },
});
