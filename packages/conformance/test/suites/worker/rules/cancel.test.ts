import { rule } from "./harness.js";

const RUNS_ON = "Expected the turn's result after this cancel within 5 s.";
const HELD = "Expected the status canceled: its script holds until it is canceled.";
const SLOW = "it ran on for longer than --timeout";
const CANCELED = "run a; cancel; end a canceled";

rule("cancel:ends-turn", "kit", {
  violated: {
    "the turn goes on": ["+start a hold; +started a; !cancel; silence 5000", RUNS_ON, "turn:one-result"],
    "a launch task goes on": ["+task; !cancel task; silence 5000", RUNS_ON, "turn:one-result"],
    "a turn that holds succeeds": ["+start a hold; started a; +cancel; !result a", HELD],
    "a turn that holds fails": ["+start a hold; started a; +cancel a; !result a failed", HELD],
    "real work runs on for the timeout": [
      "log; +start a; started a; +cancel; wait 2000; cancel; wait 3000; !result a",
      SLOW,
    ],
    "a launch task runs on for the timeout": ["log; task; +cancel; wait 5000; !result task", SLOW],
    "a cancel after an attach is ignored": [
      "kit replay; connect; +start a hold; started a; attach 2; +cancel; !result a",
      HELD,
      "replay:resends replay:attach-channel",
    ],
    "a cancel that crossed a result hits the next turn": [
      "run a; +cancel; end a; +start b; started b; !result b canceled",
      "the cancel was for the one before",
      "cancel:idle-noop",
    ],
  },
  holds: {
    "the turn is canceled": `${CANCELED}; silence 5000`,
    "an empty turn_id names no other turn": 'run a; cancel @turn_id=""; result a canceled',
    "the next turn succeeds": `${CANCELED}; turn b`,
    "the next turn has a cancel of its own": `${CANCELED}; run b; cancel; result b canceled`,
    "the next turn is stopped by a shutdown": `${CANCELED}; run b; shutdown; result b canceled`,
    "the next turn is stopped by its budget": `${CANCELED}; run b; result b canceled cause=budget`,
    "the next turn is stopped by a hook": `${CANCELED}; run b; result b canceled cause=hook`,
    "only the turn after the next is canceled unasked": `${CANCELED}; turn b; run c; result c canceled`,
  },
  unknown: {
    "the cancel crosses the result": "wait 5000; run a; cancel; wait 4999; result a",
    "a shutdown may have ended the turn": "run a hold; cancel; shutdown; result a canceled",
    "the cancel has the wrong shape": "run a hold; cancel reason=7; silence 5000; result a canceled",
    "the cancel may have been lost before an attach":
      "kit replay; connect; run a hold; cancel; connect; attach 2; result a",
    "the status is no known one": "run a hold; cancel; result a done => envelope:payload",
    "the turn says that it is idle": "run a; cancel; idle a; silence 5000",
  },
});

rule("cancel:idle-noop", "kit", {
  violated: {
    "it cancels the next turn": [
      "+cancel; +start a; started a; !result a canceled",
      "the cancel came before it, when the worker was idle",
    ],
    "it goes deaf": ["+cancel; !ping; silence 5000", "agent.heartbeat", "ping:answered"],
  },
  holds: {
    "the next turn runs": "cancel; turn a",
    "the next turn is stopped by a shutdown": "cancel; run a; shutdown; result a canceled",
  },
  unknown: {
    "the cancel finds a turn": "run a; cancel; pong",
    "the cancel finds a start on its way": "start a; cancel; started a; pong",
    "the cancel has the wrong shape": "cancel reason=7; pong",
    "the cancel may have hit a launch task": "cancel; task; result task canceled; silence 4999",
  },
});

const PLAINER = "cancel:ends-turn turn:one-result";

rule("cancel:early", "kit", {
  violated: {
    "the turn goes on": ["+start a hold; !cancel; +started a; silence 5000", RUNS_ON, PLAINER],
    "a turn that holds succeeds": ["+start a hold; +cancel; started a; !result a", HELD, PLAINER],
    "only a cancel for another turn follows": ["+start a hold; +cancel; started a; cancel z; !result a", HELD, PLAINER],
  },
  holds: { "the turn is canceled": "start a hold; cancel; started a; result a canceled" },
  unknown: {
    "the cancel follows the acknowledgement": CANCELED,
    "a second cancel may have ended it": "start a hold; cancel; started a; cancel; result a canceled",
    "the turn ends by itself": "start a say:x; cancel; started a; result a",
    "the cancel has the wrong shape": "start a hold; cancel reason=7; started a; silence 5000",
    "the cancel may have been lost with the first copy of the start":
      "connect; start a hold; cancel; connect; run a hold; silence 5000; result a canceled",
  },
});

const NAMED = "Expected this turn to go on: the cancel named another.";
const EARLIER = "cancel:idle-noop cancel:ends-turn";

rule("cancel:fenced", "kit", {
  violated: {
    "a stale cancel ends the turn": ["turn a; +run b; +cancel a; cancel z; !result b canceled", NAMED],
    "it ends a launch task": ["+task; +cancel z; !result task canceled", NAMED],
    "a cancel when it was idle may be behind it": ["cancel; +run a; +cancel z; !result a canceled", NAMED, EARLIER],
    "the last turn's cancel may be behind it": [`${CANCELED}; +run b; +cancel a; !result b canceled`, NAMED, EARLIER],
  },
  holds: { "the turn still runs after a later ping": "turn a; run b; cancel a; pong" },
  unknown: {
    "nothing shows that the cancel was read": "run a; cancel z; heartbeat",
    "the turn succeeds": "run a; cancel z; result a",
    "a shutdown may have ended the turn": "run a; cancel z; shutdown; result a canceled",
  },
});

const DROPPED = "Expected the result's output to hold what the turn had streamed.";

rule("cancel:keeps-output", "log policy", {
  violated: {
    "a canceled turn has no output": ['run a; delta " "; +delta x; delta y; +cancel; !result a canceled', DROPPED],
    "a failed turn has a blank output": [
      'start a policy={}; started a; +delta x a; !result a failed output=" "',
      DROPPED,
    ],
    "the host canceled it for a budget": [
      "start a policy={}; started a; +delta x; +cancel; !result a canceled cause=budget",
      DROPPED,
    ],
    "it stops at a budget of its own": ["run a; +delta x; !result a canceled cause=budget", DROPPED],
    "a launch task stops at a budget of its own": ["task; +delta x; !result task canceled cause=budget", DROPPED],
  },
  holds: {
    "it keeps what it streamed": "run a; delta x; cancel; result a canceled output=x",
    "a script's turn keeps what it said": "kit; run a say:x fail; result a failed output=x",
  },
  unknown: {
    "the turn succeeds": "run a; delta x; result a",
    "it streamed nothing": "run a; result a failed",
    "the output may be a word on the failure": "run a; result a failed output=sorry",
    "the policy's budget stopped it": "start a policy={}; started a; delta x; result a canceled cause=budget",
    "the start was refused": "kit max_turns=1; turn a; start b; refuse b max_turns; result b failed output=sorry",
  },
});
