import { NOT_LOST, rule } from "./harness.js";

const SHUTDOWN = { expected: "agent.shutdown to reach the worker", limitMs: 1000 };

rule("stop:origin", {
  holds: {
    "for a stop": "running, stop, shutdown origin=targeted",
    "for the end of a session": "running session=s1, stop_session session=s1, shutdown origin=session",
    "for the host's exit after a stop": "running, stop, close, shutdown origin=process",
    "for a deadline": "open deadline_ms=500, running, pass 400, shutdown origin=deadline",
    "for a root when slots are limited": "root max_running=1, stop, shutdown origin=targeted",
    "for any recorded origin": "recording, boot, shutdown origin=session",
  },
  unknown: {
    "for an eviction": "rested, shutdown origin=null",
    "for a recorded eviction": "recording, boot, shutdown",
    "for an idle worker past the deadline": "open deadline_ms=500, rested, pass 500, shutdown",
    "for the worker of a task": "root, task t1, t1:shutdown origin=targeted",
    "for no origin when slots are limited": "root max_running=1, stop, shutdown",
    "for a worker of an earlier host": "running, restart, shutdown origin=process",
    "when idle_ms may have run out": "open idle_ms=500, rested, stop, pass 400, shutdown",
    "for a worker that came after the stop": "spawn, stop, boot, shutdown origin=process",
    "for the end of a session, which another rule waits for": "running session=s1, stop_session session=s1",
    "for a worker that the host had not reached": "spawn, boot, stop",
    "for a worker that was going already": "running, agent.exited, stop",
    "for a worker that had been signalled already": "running, signal SIGTERM, stop, exit",
    "for a worker that had been shut down already": "running, shutdown, stop, disconnect, exit",
    "when the worker exits first": "running, stop, exit",
    "when the worker is signalled and killed": "running, stop, signal SIGTERM, killed",
    "when the host is killed after the stop": "running, stop, restart",
    "when the input ends with a killed host": "running, stop, restart, disconnect, exit",
    "when a signal may be for a timeout": "open stall_ms=500, running, stop, pass 400, signal SIGTERM, exit",
  },
  noted: {
    "by an origin that is not defined": [
      "running, shutdown origin=user",
      "Expected one of the origins targeted, session, deadline, process, or none.",
      "shutdown",
    ],
    "by no origin for a stop": ["running, stop, shutdown", "Expected the origin targeted.", "shutdown < stop"],
    "by a wrong origin for a stop past the deadline": [
      "open deadline_ms=500, running, close, pass 500, shutdown origin=targeted",
      "Expected the origin process.",
      "shutdown < close",
    ],
    "by no origin for a deadline": [
      "open deadline_ms=500, running, pass 500, shutdown",
      "Expected the origin deadline.",
      "shutdown < spawn",
    ],
    "by an origin without a cause": [
      "running, shutdown origin=deadline",
      "Expected no shutdown with this origin: nobody had stopped this agent.",
      "shutdown < spawn",
      ["stop:session-scoped", "stop:blank-session", NOT_LOST],
    ],
    "by a signal alone": [
      "running, stop, signal SIGTERM, disconnect, exit",
      "Expected agent.shutdown before the signal.",
      "signal < stop",
    ],
    "by the end of input alone": [
      "running, stop, disconnect, signal SIGTERM, exit",
      "Expected agent.shutdown before the end of input.",
      "disconnect < stop",
    ],
  },
  owed: {
    "after a stop of one agent": ["running, a2:running, stop", SHUTDOWN, "stop"],
    "to each agent when the host exits": ["running, a2:running, close, shutdown origin=process", SHUTDOWN, "close"],
  },
});

const SESSIONS = "running session=s1, a2:running session=s10";
const ENDED = `${SESSIONS}, stop_session session=s1, shutdown`;
const BYSTANDER_ENDS = "a2:finish, a2:shows p1 succeeded";
const LIVE_ON = "Expected this agent to live on: it is not of that session.";

rule("stop:session-scoped", {
  beside: [NOT_LOST],
  holds: { "when a turn of another session ends well": `${ENDED}, ${BYSTANDER_ENDS}` },
  unknown: {
    "when only a turn of that session ends well": `${ENDED}, finish, shows p1 succeeded`,
    "after a stop of one agent": `${SESSIONS}, stop, ${BYSTANDER_ENDS}, a2:shutdown`,
    "after a blank session": `${SESSIONS}, stop_session session=~, ${BYSTANDER_ENDS}, a2:shutdown`,
    "when the other agent is stopped too": `${ENDED}, a2:stop, a2:shutdown`,
    "when the other agent may be evicted": "open idle_ms=500, rested, stop_session session=s1, pass 400, shutdown",
    "when the other agent's worker is of an earlier host": "rested, stop_session session=s1, restart, shutdown",
  },
  violated: {
    "by a shutdown in another session": [
      "rested session=s10, stop_session session=s1, shutdown",
      LIVE_ON,
      "shutdown < spawn, stop_session",
    ],
  },
  owed: {
    "to a worker of the session": [
      `${SESSIONS}, stop_session session=s1`,
      { ...SHUTDOWN, also: ["stop:origin"] },
      "stop_session",
    ],
  },
});

rule("stop:blank-session", {
  beside: [NOT_LOST],
  holds: {
    "for white space": "running session=~, stop_session session=~, finish, shows p1 succeeded",
    "for an empty id that is refused": "running, stop_session session= answer=refused, finish, shows p1 succeeded",
  },
  unknown: { "for a session with a name": `${ENDED}, ${BYSTANDER_ENDS}` },
  violated: { "by a shutdown": ["rested, stop_session session=, shutdown", LIVE_ON, "shutdown < spawn, stop_session"] },
});

const QUEUED = "running, send p2, stop";
const canceled = (script) => [script, "Expected the stop to cancel this follow-up.", "start#2 < send, stop"];
const ENDS = {
  expected: "the stop to end this prompt",
  limitMs: 2000,
  needsStatus: true,
  also: [NOT_LOST, "liveness:worker-lost"],
};

rule("stop:stays-stopped", {
  holds: {
    "when a later prompt passes the canceled queue": `${QUEUED}, shutdown, exit, shows p1 canceled, shows p2 canceled, send p3, boot, start p3`,
  },
  unknown: {
    "when nothing had waited": "running, stop, shutdown, exit, shows p1 canceled, send p2, boot, start p2",
    "while the queue has no outcome": `${QUEUED}, send p3, start p3`,
    "when the queue ended without a stop": "spawn, shows p1 failed, send p2, boot, start p2",
    "when the stop was refused": "spawn, stop answer=refused, shows p1 failed, send p2, boot, start p2",
    "for a prompt that had ended or was refused": "rested, send p2 answer=refused, stop",
    "when the host is closed": "running, send p2, close, finish, start p2, shutdown, exit, launch",
    "when the host is closed after the stop": "spawn, stop, stop_session session=s1, close",
    "for a start that may have been written before the stop": "rested, send p2, stop, start p2",
    "for a start before the stop was accepted": "running, send p2, stop answer=later, finish, start p2",
    "for a start to a worker that the stop did not know": "spawn, boot, stop, start p1",
    "for a start that is no prompt": "rested, stop, start notice",
    "for a launch that may have been under way": "rested, stop, exit, launch",
    "for a launch before the stop was accepted": "rested, stop answer=later, shutdown, exit, launch",
    "for a launch when a timeout may have run out": "open ack_ms=500, rested, stop, shutdown, exit, pass 400, launch",
  },
  violated: {
    "by a new worker": [
      "rested, stop, shutdown, exit, close, launch",
      "Expected no new worker until a later prompt.",
      "launch#2 < stop",
    ],
    "by a start to a worker that got idle after the stop": canceled(`${QUEUED}, finish, start p2`),
    "by a start after agent.shutdown": canceled("rested, send p2, stop, shutdown, start p2"),
    "by a prompt at the next launch": [
      `${QUEUED}, shutdown, exit, send p3, launch task=p2`,
      "Expected the stop to cancel this follow-up.",
      "launch#2 < send, stop",
    ],
  },
  owed: {
    "once for a prompt that is stopped twice": ["spawn, stop, stop", ENDS, "spawn < stop"],
    "for a prompt of a session": [
      "spawn session=s1, stop_session session=s1, shows",
      ENDS,
      "spawn < stop_session, shows",
    ],
  },
});

const REACHES = "stop:cancel-reaches";
const CANCELED = "running, cancel p1";

rule(REACHES, {
  holds: { "when the turn ends as canceled": `${CANCELED}, turn.cancel, result canceled` },
  unknown: {
    "when the turn ends by itself": `${CANCELED}, result`,
    "when a shutdown ends the turn": `${CANCELED}, shutdown, result canceled`,
    "when the worker exits": `${CANCELED}, exit`,
    "when the host is killed": `${CANCELED}, restart`,
    "when the agent is stopped": `${CANCELED}, stop`,
    "when the host refuses": `${CANCELED} answer=refused`,
    "for a prompt that has not started": "spawn, cancel p1",
    "for a turn that the host doesn't have": "running, cancel p9",
  },
  owed: {
    "for the latest delivery": [
      "spawn, boot, start p1, refuse busy, run p1, cancel p1",
      { expected: "a turn.cancel that ends this turn", limitMs: 1000 },
      "cancel < start#2, ack",
    ],
  },
});

rule(REACHES, {
  beside: [NOT_LOST],
  blamed: {
    "suspected of the next follow-up": [
      "running, send p2, cancel p1, finish canceled, shows p1 canceled",
      [REACHES, NOT_LOST],
    ],
    "not suspected of the turn's own outcome": [
      "running, send p2 answer=refused, cancel p1, finish canceled",
      [NOT_LOST],
    ],
  },
});
