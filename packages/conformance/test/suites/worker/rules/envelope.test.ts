import { rule } from "./harness.js";

const HEAD = '{"version":1,"type":"agent.heartbeat","message_id":"h","agent_id":"a","timestamp":"2026-01-01T00:00:00Z"';

rule("envelope:complete", "log", {
  violated: {
    "the timestamp is missing": ["!heartbeat @timestamp=-", "In the envelope, timestamp is missing."],
    "the payload is missing": ["!heartbeat @payload=-", "payload is missing"],
    "the version is another": ["!heartbeat @version=2", "version must be 1"],
    "a result's envelope names another turn": [
      "run a; !result a @turn_id=x",
      "In the envelope of turn.result, turn_id must be the same",
    ],
    "an idle's envelope names no turn": ["run a; result a; !idle a @turn_id=-", "In the envelope of agent.idle"],
    "progress names a turn that never was": [
      "+run a; !delta x z",
      "Expected the turn_id of the running turn, or none.",
    ],
    "progress names neither this turn nor the last": ["turn a; +run b; !delta x z", "of the running turn"],
  },
  holds: {
    "progress names its turn or none": "run a; delta x a; delta y",
    "a nested turn has an id of its own": "run a; nested turn_id=inner @turn_id=-",
    "progress has a turn_id only in its payload": "run a; worker turn.progress turn_id=t-a @turn_id=-",
    "progress may be of a turn that is on its way": "run a; start b; delta x b",
    "no turn is running to compare with": "delta x z",
    "an empty payload has white space before it": `raw worker ${JSON.stringify(`${HEAD},"payload" : {}}`)}`,
    "progress is of an earlier turn": "turn a; run b; delta x a => turn:quiet-after-result",
    "only the payload lacks the turn_id": "run a; result a turn_id=- @turn_id=t-a => envelope:payload",
  },
});

rule("envelope:payload", "log", {
  violated: {
    "a field is missing": ["run a; !result a status=-", "In the payload of turn.result, status is missing."],
    "a counter is missing": ["run a; result a; !idle a lifetime=-", "lifetime_turns is missing"],
    "max_turns is no count": ["spawn; !ready max_turns=-1", "max_turns must be >= 0"],
    "the step is no number": ["start a; !started a step=one", "step must be of type number", "counter:range"],
    "the payload is empty": ["run a; !worker message.delta", "delta is missing", "envelope:complete"],
    "an origin is no string": ["shutdown; !exited shutdown 42", "origin must be"],
    "the reason is unknown beside a good origin": ["shutdown session; !exited bored session", "reason must be one of"],
  },
  holds: {
    "its events match their schemas": "turn a",
    "an event is of a type that this version doesn't define": "worker agent.dance",
    "only a counter is out of range": "run a; result a; idle a lifetime=-1 => counter:range",
    "only an origin is unknown": "shutdown eclipse; exited shutdown eclipse => shutdown:unknown-origin",
  },
});

rule("envelope:unique-id", "log", {
  violated: {
    "two messages in a row share an id": [
      "start a; +started a @message_id=x; !result a @message_id=x",
      "another message had this one at line 4.",
    ],
    "an id from further back is used again": ["heartbeat @message_id=x; run a; !result a @message_id=x", "at line 3."],
    "only the turn differs": ["run a; +delta x @message_id=x; !delta x a @message_id=x", "at line 5."],
    "only the type differs": ["run a; +heartbeat @message_id=x; !worker turn.progress @message_id=x", "at line 5."],
  },
  holds: {
    "each message has its own id": "heartbeat",
    "a result is sent again as it was": "run a; result a @message_id=x; result a @message_id=x",
    "a new process uses the ids of the last": "heartbeat @message_id=x; restart; start a; started a @message_id=x",
  },
  unknown: { "it has sent one message": "" },
});

rule("envelope:agent-id", "log", {
  violated: {
    "it ignores the launch's id": ["log agent_id=b; spawn; !ready", 'Expected the agent_id "b".'],
    "it changes the id that it chose": ["!heartbeat @agent_id=b", 'Expected the agent_id "a".'],
    "the right id is too long to show": [`log agent_id=${"b".repeat(101)}; spawn; !ready`, `"${"b".repeat(100)}".`],
  },
  holds: { "it has the launch's id": "log agent_id=a", "it keeps to its own": "bare; ready; heartbeat" },
  unknown: {
    "its id is empty": 'spawn; ready @agent_id="" => envelope:complete',
    "its id is no string": "spawn; ready @agent_id=7 => envelope:complete",
  },
});

rule("envelope:unknown-fields", "log", {
  violated: {
    "a start with a new field is refused": [
      "+start a mood=good; !refuse a invalid_payload",
      "its payload is valid",
      "turn:answered",
    ],
  },
  holds: {
    "the payload has a new field": "start a mood=good; started a",
    "the envelope has a new field": "ping @mood=good; heartbeat",
  },
  unknown: {
    "every field is known": "start a new_run=false; started a",
    "the field is in an unknown command": "host agent.dance mood=good; error; pong",
  },
});

rule("envelope:unknown-command", "log", {
  violated: {
    "it gets no error": [
      "!host agent.dance; silence 5000",
      "Expected an error for this unknown command",
      "frame:survives-garbage",
    ],
    "the kit's gets no error from a worker with capabilities": [
      "kit steer; !host agent.dance; silence 5000",
      "unknown command",
      "frame:survives-garbage",
    ],
  },
  holds: {
    "it gets an error": "host agent.dance; error",
    "a core worker refuses a steer": "steer s; error",
    "a core worker refuses a reply": "reply r; error",
    "a core worker refuses an ack": "ack 1; error",
    "a core worker refuses an attach": "attach 1; error",
  },
  unknown: {
    "it may be of a capability that the worker lists": "log dance; host agent.dance; silence 5000",
    "the command is of another version": "host agent.dance @version=2; error; silence 5000",
    "a steer is of another version": "steer s @version=2; error; silence 5000",
    "a reply is of another version": "reply r @version=2; error; silence 5000",
    "an ack is of another version": "ack 1 @version=2; error; silence 5000",
  },
});

rule("envelope:unknown-version", "log", {
  violated: {
    "it gets no error": [
      "!ping @version=2; silence 5000",
      "Expected an error for this unknown version",
      "frame:survives-garbage",
    ],
    "its start is admitted": ["+start a @version=2; !started a", "took the command for one of version 1"],
    "its start is refused as busy": [
      "run a; +start b @version=2; !refuse b busy",
      "took the command for one of version 1",
    ],
    "the one error goes to a line that must have it": [
      "!ping @version=2; junk; error; silence 5000",
      "unknown version",
      "frame:survives-garbage",
    ],
  },
  holds: {
    "it gets an error": "ping @version=2; error; silence 5000",
    "its start gets an error, and the next is the first to run": "start a @version=2; error; turn b; silence 5000",
    "its start is refused as invalid": "start a @version=2; refuse a invalid_payload; silence 5000",
    "a shutdown of that version is not obeyed": "shutdown @version=2; error; silence 10000",
    "a cancel of that version is not obeyed": "run a; cancel @version=2; error; silence 5000",
  },
  unknown: { "only garbage gets an error": "junk; error" },
});
