import { NOT_LOST, rule } from "./harness.js";

const PING = '{"version":1,"type":"agent.ping","message_id":"m","agent_id":"a","timestamp":"2026-01-01T00:00:00Z"}';

rule("delivery:well-formed", {
  holds: {
    "for a valid start": "running",
    "for a command of a type that is not defined": "launch, made.up from=host",
    "for a line with a byte order mark": `launch, line host \ufeff${PING}`,
    "for a whole message without its LF": `launch, line host ${PING} unterminated=true`,
  },
  unknown: {
    "after a launch alone": "spawn, boot",
    "after a blank line": "launch, line host",
    "after half a line": 'launch, line host {"version":1 unterminated=true',
  },
  violated: {
    "by a bad launch": ["launch error=it~is~no~JSON", "Expected a valid launch, but it is no JSON.", "launch"],
  },
  noted: {
    "by a line that is no JSON": [
      "launch, line host hi",
      "Expected a message, but the line is not a JSON object.",
      "line",
    ],
    "by bytes that are not UTF-8": [
      `launch, line host ${PING} fault=not-utf8`,
      /but the line is not valid UTF-8/,
      "line",
    ],
    "by half an envelope": ['launch, line host {"version":1,"type":"agent.ping"}', /^Expected a valid command/, "line"],
    "by a blank prompt": ["launch, start p1 prompt=~", /^Expected a valid command, but .*prompt/, "start"],
  },
});

const crowding = (script, lines) => [script, "Expected the host to wait for agent.idle.", lines, ["delivery:same-id"]];
const UNANSWERED = "spawn, boot, start p1, send p2";
const DUPLICATE = "recording, boot, turn p1, start p2, turn.duplicate";

rule("delivery:only-when-idle", {
  holds: {
    "for a start after agent.idle": "rested, send p2, start p2",
    "for a start after a refusal and agent.idle": "spawn, boot, start p1, refuse max_turns, idle, send p2, start p2",
    "for a start after a task at launch has ended": "spawn, launch task=p1, ready, finish, send p2, start p2",
  },
  unknown: {
    "after the first start": "running",
    "after a start that is repeated in mid-turn": "running, start p1",
    "after a second try for a busy worker": "spawn, boot, start p1, refuse busy, start p1",
    "after a prompt at launch": "spawn, launch task=p1, ready",
    "after a start by a host that was killed": "running, send p2, driver-kill, start p2",
    "when ack_ms may have run out": `open ack_ms=1000, ${UNANSWERED}, starve 800, start p2`,
    "when a recorded start has waited for the timeout": "recording, boot, pass 5, start p1, pass 1000, start p2",
    "in a log without agent.ready": "recording, start p1, start p2",
    "when the worker had the result already":
      "recording, boot, start p1, turn.duplicate command_id=c-p1 result=r, start p2",
    "when another host takes over in a recording": "recording, boot, run p1, disconnect channel=events, start p2",
  },
  violated: {
    "in mid-turn": crowding("running, send p2, start p2", "start#2 < start, ack"),
    "after the result": crowding("running, result, send p2, start p2", "start#2 < start, ack, result"),
    "by two starts at once": crowding(`${UNANSWERED}, start p2`, "start#2 < start"),
    "before ack_ms can have run out": crowding(
      `open ack_ms=1000 stall_ms=10, ${UNANSWERED}, pass 799, start p2`,
      "start#2 < start",
    ),
    "after ack_ms if the start was taken": crowding(
      `open ack_ms=1000, ${UNANSWERED}, ack, pass 2000, start p2`,
      "start#2 < start, ack",
    ),
    "just before a recording's timeout": crowding(
      "recording, boot, pass 5, start p1, pass 999, start p2",
      "start#2 < start",
    ),
    "after an agent.idle that crossed the start": crowding(`${UNANSWERED}, idle, start p2`, "start#2 < start"),
    "right after a refusal for the budget": crowding(`${UNANSWERED}, refuse max_turns, start p2`, "start#2 < start"),
    "after a refusal of only one of two copies": crowding(
      `${UNANSWERED}, start p1, refuse busy, start p2`,
      "start#3 < start",
    ),
    "after an error that is no refusal": crowding(`${UNANSWERED}, refuse busy code=other, start p2`, "start#2 < start"),
    "while a duplicate still runs": crowding(
      `${DUPLICATE} command_id=c-p2, start p3`,
      "start#3 < start#2, turn.duplicate",
    ),
    "after a duplicate of another start": crowding(
      `${DUPLICATE} command_id=c-p1 result=r, start p3`,
      "start#3 < start#2",
    ),
    "after only the commands were closed": crowding(
      "recording, boot, run p1, disconnect, start p2",
      "start#2 < start, ack",
    ),
    "after a live host connects again": crowding(
      "running, send p2, disconnect channel=events, start p2",
      "start#2 < start, ack",
    ),
    "by the first start before agent.ready": [
      "spawn, send p2, launch, start p1, start p2, ready",
      "Expected the host to wait for agent.ready.",
      "start < ready",
    ],
  },
});

const QUEUED = "running, send p2, send p3, finish";

rule("delivery:in-order", {
  holds: {
    "for two follow-ups that waited at once": `${QUEUED}, turn p2, start p3`,
    "across a follow-up that was refused":
      "running, send p2, send p3 answer=refused, send p4, finish, turn p2, start p4",
    "for a recorded start that is sent again first": "recording, boot, turn p0, start p1, refuse busy, start p1",
    "when no later recorded start was taken": "recording, boot, start p1, refuse busy, start p2, refuse busy, start p1",
  },
  unknown: {
    "when no follow-up waited behind another": "rested, send p2, turn p2, send p3, turn p3",
    "when the later follow-up was turned away": `${QUEUED}, start p3, refuse busy, start p2`,
    "when the earlier one is run again": "rested, send p2, turn p2, start p1 id=again",
    "when the earlier one was withdrawn": "running, send p2, stop, finish, send p3, turn p3, start p2",
    "when the earlier one was refused": "running, send p2 answer=refused, send p3, finish, turn p3, start p2",
    "when the host that sent it was killed": `${QUEUED}, turn p3, driver-kill, start p2`,
    "in a recording without a second try": "recording, launch task=p0, ready, finish, turn p1, turn p2",
  },
  violated: {
    "by a follow-up that was overtaken": [
      `${QUEUED}, start p3, refuse busy, turn p3, start p2`,
      "Expected this follow-up to start before the one that was accepted after it.",
      "start#4 < send, send#2, start#2",
    ],
    "by a recorded start that was overtaken": [
      "recording, boot, turn p0, start p1, refuse busy, turn p2, start p1",
      "Expected this start to be sent again before a later one.",
      "start#4 < start#2, start#3",
    ],
  },
});

const NEW_ID = "Expected a new command id for a new prompt.";
const SAME_ID = ["delivery:same-id", NOT_LOST];

rule("delivery:same-id", {
  beside: [NOT_LOST],
  holds: {
    "for a start that is sent twice": "spawn, boot, start p1, start p1",
    "for a second try after busy": "spawn, boot, start p1, refuse busy, start p1",
    "for a second try on another worker": "spawn, boot, start p1, exit, boot, start p1",
  },
  unknown: {
    "for a start that is repeated after its acknowledgement": "running, start p1",
    "for a start that is repeated after a refusal for the budget": "spawn, boot, start p1, refuse max_turns, start p1",
    "for a prompt that was taken under another id": "running, exit, boot, start p1 id=other",
    "for a prompt that came at launch before": "spawn, launch task=p1, exit, boot, start p1",
    "for a prompt that comes at launch next": "spawn, boot, start p1, exit, launch task=p1",
  },
  violated: {
    "by one id for two prompts of one size": ["rested, send p2, start p2 id=c-p1", NEW_ID, "start#2 < start"],
    "by one id for two recorded prompts": ["recording, boot, turn p1, start longer id=c-p1", NEW_ID, "start#2 < start"],
  },
  noted: {
    "by a new id for a second try": [
      "spawn, boot, start p1, refuse busy, start p1 id=other",
      "Expected the command id that this prompt had before.",
      "start#2 < start",
    ],
  },
  blamed: {
    "suspected of a prompt that is lost after busy": ["spawn, boot, start p1, refuse busy", SAME_ID],
    "suspected of a prompt that is lost with its worker": ["spawn, boot, start p1, exit", SAME_ID],
    "not suspected after a refusal for the budget": ["spawn, boot, start p1, refuse max_turns, idle", [NOT_LOST]],
    "not suspected after an acknowledgement": ["running, exit", [NOT_LOST]],
    "not suspected after an idle worker's exit": ["spawn, boot, exit code=0, shows p1 succeeded", [NOT_LOST]],
  },
});

const AGAIN = "Expected a prompt that was acknowledged never to start again.";
const REFUSED = "Expected a follow-up that was refused never to reach a worker.";

rule("delivery:once", {
  holds: { "when the next prompt follows a death in mid-turn": "running, send p2, exit, boot, start p2" },
  unknown: {
    "when the turn before had a result": "running, send p2, result, exit, boot, start p2",
    "when the turn before was never acknowledged": "spawn, boot, start p1, send p2, exit, boot, start p2",
    "when the turn before is on the same worker": "running, send p2, start p2",
    "when a killed host may not have stored the acknowledgement": "running, restart, boot, start p1",
    "when a killed worker may not have got it out": "running, killed, boot, start p1",
    "when the host that sent it again was killed": "running, finish, driver-kill, start p1 id=other",
    "when a spawn fails after its worker has begun": "spawn answer=later, boot, run p1, answer refused",
    "when a refused follow-up is not taken": "rested, send p2 answer=later, start p2, answer refused",
    "in a recording": "recording, boot, run p1, exit, boot, run p1",
  },
  violated: {
    "by a start after the worker died": ["running, exit, boot, start p1", AGAIN, "start#2 < start, ack, exit"],
    "by a new host, for a prompt whose outcome was shown": [
      "rested, restart, boot, start p1",
      AGAIN,
      "start#2 < start, ack",
    ],
    "by a refused follow-up that runs": ["rested, send p2 answer=refused, run p2", REFUSED, "start#2 < refused"],
    "by refusing a follow-up that runs": [
      "rested, send p2 answer=later, run p2, answer refused",
      REFUSED,
      "start#2 < refused",
    ],
  },
});

rule("delivery:new-run", {
  holds: { "for a new run that is sent as one": "rested, send p2, start p2" },
  unknown: {
    "for a follow-up in the same run": "rested, send p2 new_run=false, start p2 new_run=none",
    "for the first prompt": "spawn, boot, start p1 new_run=true",
    "for a follow-up that is given at launch": "rested, exit, send p2, launch task=p2",
    "in a recording": "recording, boot, start p1 new_run=true",
  },
  noted: {
    "by a missing new_run": [
      "rested, send p2, start p2 new_run=none",
      "Expected a start with new_run.",
      "start#2 < send",
    ],
    "by a new_run that nobody asked for": [
      "rested, send p2 new_run=false, start p2 new_run=true",
      "Expected a start without new_run.",
      "start#2 < send",
    ],
  },
});
