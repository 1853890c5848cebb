import { NOT_LOST, rule } from "./harness.js";

const SENT = "spawn, boot, start p1";
const WELL = "ack, finish, shows p1 succeeded";
const BADLY = "shows p1 failed";
const ACK_MATCHES = ["delivery:ack-matches", NOT_LOST];

rule("delivery:ack-matches", {
  beside: [NOT_LOST],
  holds: {
    "after an acknowledgement of another start": `${SENT}, ack command_id=other, ${WELL}`,
    "after a refusal of another start": `${SENT}, refuse busy command_id=other, ${WELL}`,
    "after a refusal without an id": `spawn, launch task=p1, ready, refuse busy, ${WELL}`,
    "after a second refusal of the start before": `spawn, boot, start p0, refuse busy, start p1, refuse busy command_id=c-p0, ${WELL}`,
  },
  unknown: {
    "after an ordinary turn": "rested",
    "after a nested turn.started": `${SENT}, ack nested_turn=true, ${WELL}`,
    "after an acknowledgement without an id": `${SENT}, ack command_id=none, finish, shows p1 succeeded`,
    "after stale answers in mid-turn": `running, ack command_id=other, refuse busy, finish, shows p1 succeeded`,
    "when the prompt is given up for a reason": `${SENT}, ack command_id=other, stop, shows p1 canceled`,
  },
  blamed: {
    "suspected after a stale acknowledgement": [`${SENT}, ack command_id=other, ${BADLY}`, ACK_MATCHES],
    "suspected after an acknowledgement without an id": [`${SENT}, ack command_id=none, ${BADLY}`, ACK_MATCHES],
    "not suspected after one with the id": [`running, ${BADLY}`, [NOT_LOST]],
    "not suspected of a prompt at launch": [`spawn, launch task=p1, ready, ack, ${BADLY}`, [NOT_LOST]],
    "not suspected for a start that is no prompt": [
      `spawn, boot, start other, ack command_id=none, ${BADLY}`,
      [NOT_LOST],
    ],
  },
});

rule("delivery:nested-ignored", {
  beside: [NOT_LOST],
  holds: { "when the prompt goes on": `${SENT}, ack nested_turn=true, ${WELL}` },
  unknown: { "after a stale acknowledgement": `${SENT}, ack command_id=other, ${WELL}` },
  blamed: {
    "suspected when the prompt fails with its worker": [
      `${SENT}, ack nested_turn=true, exit, ${BADLY}`,
      ["delivery:nested-ignored", NOT_LOST],
    ],
  },
});

const BOUNDED = `open ack_ms=500, ${SENT}`;

rule("delivery:ack-bounded", {
  holds: {
    "when the host fails the turn": `${BOUNDED}, ${BADLY}`,
    "when the host shuts the worker down": `${BOUNDED}, shutdown`,
    "when the host kills the worker": `${BOUNDED}, killed`,
  },
  unknown: {
    "without ack_ms": SENT,
    "after an acknowledgement": `${BOUNDED}, ack`,
    "after a refusal": `${BOUNDED}, refuse busy`,
    "after a refusal of each copy": `${BOUNDED}, start p1, refuse busy, refuse busy`,
    "after a refusal of one copy for the budget": `${BOUNDED}, start p1, refuse max_turns`,
    "after a stop": `${BOUNDED}, stop`,
    "after a crash": `${BOUNDED}, exit`,
    "after a kill of the host": `${BOUNDED}, restart`,
    "for a prompt at launch": "open ack_ms=500, spawn, launch task=p1",
    "for a start that is no prompt": "open ack_ms=500, spawn, boot, start other",
  },
  owed: {
    "from the first start": [
      `${BOUNDED}, pass 200, start p1`,
      { expected: "the host to give up on this start after ack_ms", timeout: "ack_ms", limitMs: 1500, waitedMs: 200 },
      "start",
    ],
  },
});

const AFTER_BUDGET = ["delivery:after-budget", NOT_LOST];
const past = (turns, newRun = false) =>
  `rested max_turns=${turns}, send p2 new_run=${newRun}, turn p2, shows p2 succeeded`;

rule("delivery:after-budget", {
  beside: [NOT_LOST],
  holds: { "when a new run follows a spent one": `${past(1)}, send p3, turn p3, shows p3 succeeded` },
  unknown: {
    "when the budget may not be spent": `${past(2)}, send p3, turn p3, shows p3 succeeded`,
    "when the next follow-up is of the same run": `${past(1)}, send p3 new_run=false, turn p3, shows p3 succeeded`,
  },
  blamed: {
    "suspected of the refused prompt": [`${SENT}, refuse max_turns, idle`, AFTER_BUDGET],
    "suspected of the prompt after it": [`${past(2)}, send p3`, AFTER_BUDGET],
    "not suspected after busy": [`${SENT}, refuse busy`, [NOT_LOST]],
    "not suspected for a start that is no prompt": ["spawn, boot, start other, refuse max_turns, idle", [NOT_LOST]],
    "not suspected without a budget": [`${past(0)}, send p3`, [NOT_LOST]],
    "not suspected after a new run": [`${past(1, true)}, send p3`, [NOT_LOST]],
  },
});

const RESTARTS = "delivery:restarts-worker";
const NEXT = "boot, turn p2, shows p2 succeeded";

rule(RESTARTS, {
  beside: [NOT_LOST],
  holds: {
    "for a follow-up after an exit": `rested, exit, send p2, ${NEXT}`,
    "for a follow-up after a shutdown": `rested, shutdown, send p2, ${NEXT}`,
    "for a follow-up after a stop": `spawn, stop, send p2, ${NEXT}`,
    "for a follow-up that waited at a crash": `running, send p2, exit, shows p1 failed, ${NEXT}`,
    "for a follow-up after the second worker's exit": `rested, shutdown, launch, exit, send p2, ${NEXT}`,
  },
  unknown: {
    "while the worker stays": "rested, send p2, turn p2, shows p2 succeeded",
    "for a prompt that the worker had taken": "running, result, exit, shows p1 succeeded",
    "for a prompt that was withdrawn": "spawn, boot, stop, exit, boot, turn p1, shows p1 succeeded",
  },
  blamed: {
    "suspected when no worker comes": ["rested, exit, send p2", [RESTARTS, NOT_LOST]],
    "in doubt for an outcome after a kill of the host": ["spawn, restart", [NOT_LOST, RESTARTS]],
  },
});
