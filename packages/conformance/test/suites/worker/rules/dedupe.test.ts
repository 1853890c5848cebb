import { LAUNCH_DEFAULTS } from "@turnwire/protocol";
import { rule } from "./harness.js";

const KIT = "kit dedupe state_dir=d";
const LOG = "log dedupe state_dir=d";
const KILLED = "signal SIGKILL; +spawn; ready";
const ENDED = "run a; +result a; idle a";
const settling = (id) => `start c settled=["${id}"]; started c; end c`;
const others = (count) => Array.from({ length: count }, (_, n) => `turn n${n}`).join("; ");

rule("dedupe:answered", KIT, {
  violated: {
    "a duplicate gets no answer": [
      "spawn; +ready; turn a; !start a; silence 5000",
      "Expected turn.duplicate for this duplicate",
    ],
    "a second copy on its way gets none": [
      "spawn; +ready; start a; !start a; started a; silence 5000",
      "turn.duplicate",
      "turn:busy-rejected",
    ],
    "only a later duplicate gets one": [
      "spawn; +ready; turn a; turn b; !start a; start b; duplicate b succeeded; silence 5000",
      "turn.duplicate",
    ],
    "an id that was used after the settling gets none": [
      `spawn; +ready; turn b; ${settling("b")}; turn a; !start a; silence 5000`,
      "turn.duplicate",
    ],
  },
  holds: {
    "each duplicate is answered":
      "turn a; start a; duplicate a succeeded; start a; duplicate a succeeded; silence 5000",
    "the answer comes from a new process": "turn a; restart; start a; duplicate a succeeded; silence 5000",
    "both copies are answered by a new process":
      "turn a; restart; start a; start a; duplicate a succeeded; duplicate a succeeded; silence 5000",
  },
  unknown: {
    "a worker that is stopping calls it busy": "turn a; shutdown; start a; refuse a busy",
    "nobody asked": "turn a; duplicate a succeeded",
    "the answer overtakes the first copy's acknowledgement": "start a; start a; duplicate a; started a; silence 5000",
    "the answer overtakes that of a copy on the old connection":
      "connect; start a; connect; start a; duplicate a; started a; silence 5000",
    "the worker doesn't list dedupe": "kit; turn a; start a; duplicate a succeeded",
  },
});

const FORGOTTEN = "Expected turn.duplicate: an earlier process used this command id up.";
const PLAINER = "turn:duplicate-ignored dedupe:answered";

rule("dedupe:survives-restart", KIT, {
  violated: {
    "a finished turn runs again": [`${ENDED}; ${KILLED}; +start a; !started a`, FORGOTTEN, PLAINER],
    "a turn that was cut short runs again": [`+run a; ${KILLED}; +start a; !started a`, FORGOTTEN, PLAINER],
    "it is refused as busy": [`${ENDED}; ${KILLED}; run b; +start a; !refuse a busy`, FORGOTTEN, PLAINER],
    "it runs again while the worker stops": [`${ENDED}; ${KILLED}; shutdown; +start a; !started a`, FORGOTTEN, PLAINER],
    "the start was sent before agent.ready": [
      `spawn; start a; ready; started a; +result a; ${KILLED}; +start a; !started a`,
      FORGOTTEN,
      PLAINER,
    ],
    "an empty list was settled since": [
      `${ENDED}; start b settled=[]; started b; ${KILLED}; +start a; !started a`,
      FORGOTTEN,
      PLAINER,
    ],
    "63 other ids came between": [`${ENDED}; ${others(63)}; ${KILLED}; +start a; !started a`, FORGOTTEN, PLAINER],
    "it gets no answer": [
      "turn a; restart; !start a; silence 5000",
      "turn.started or a refusal",
      "turn:answered dedupe:answered",
    ],
  },
  holds: { "it is answered as a duplicate": "turn a; restart; start a; duplicate a succeeded" },
  unknown: {
    "the id was settled": `turn a; ${settling("a")}; restart; turn a`,
    "the new process has another state_dir": `turn a; signal SIGKILL; spawn #launch=${JSON.stringify({ ...LAUNCH_DEFAULTS, lifetime_turns: 1, current_run_turns: 1, state_dir: "e" })}; ready; turn a`,
    "a worker that is stopping calls it busy": "turn a; restart; shutdown; start a; refuse a busy",
    "the judge has forgotten the id": `turn a; ${others(64)}; restart; turn a`,
    "the start had no id":
      'start a @message_id=-; started a command_id=""; restart; start b @message_id=-; started b command_id=""',
    "a new id gets no answer": "turn a; restart; start b; silence 5000 => turn:answered",
  },
});

const OTHER_ID = "Expected the turn_id that this command id got before.";

rule("dedupe:same-turn", KIT, {
  violated: {
    "a running turn gets a new id": ["+run a; +start a; !duplicate a turn_id=new", OTHER_ID],
    "only the result has a new id": [
      `${ENDED}; restart; +start a; !duplicate a succeeded result.turn_id=new`,
      OTHER_ID,
    ],
    "a lost turn gets a new id": ["+run a; restart; +start a; !duplicate a lost turn_id=new", OTHER_ID],
    "two answers for a turn from before the recording differ": [
      `${LOG}; start a; +duplicate a succeeded; +start a; !duplicate a succeeded turn_id=new`,
      OTHER_ID,
    ],
  },
  holds: {
    "a running turn keeps its id": "run a; start a; duplicate a",
    "a finished turn keeps its id": "turn a; start a; duplicate a succeeded",
  },
  unknown: {
    "the first start is not on record": `${LOG}; start a; duplicate a succeeded`,
    "the answer has no turn_id": "run a; start a; duplicate a turn_id=- => envelope:payload",
  },
});

const FULL = "output=é summary=é cause=hook error.code=c error.message=no usage.input_tokens=1 usage.output_tokens=2";
const repeatedResult = (change) =>
  `run a; +result a failed ${FULL}; idle a; start a; !duplicate a failed ${`${FULL} ${change}`.replace(/\S+/g, "result.$&")}`;
const CHANGES = [
  "status=canceled",
  "output=x",
  "summary=x",
  "cause=user",
  "error.code=d",
  "error.message=yes",
  "usage.input_tokens=0",
  "usage.output_tokens=3",
];

rule("dedupe:same-result", KIT, {
  violated: {
    ...Object.fromEntries(
      CHANGES.map((change) => [
        `it comes back with ${change}`,
        [repeatedResult(change), `but its ${change.split("=")[0]} differs.`],
      ]),
    ),
    "the result is left out": [`${ENDED}; +start a; !duplicate a`, "Expected a result: this turn has ended."],
    "the result is forgotten in a restart": [`${ENDED}; restart; start a; !duplicate a lost`, "its status differs"],
    "an answer that overtook the result differs from it": [
      "run a; start a; +duplicate a failed; !result a",
      "its status differs",
    ],
    "a result that nobody read is told in two ways": [
      "run a; restart; start a; +duplicate a succeeded; start a; !duplicate a failed",
      "its status differs",
    ],
  },
  holds: {
    "only the letters differ, which redaction would hide": repeatedResult("output=xx").replace(/[+!]/g, ""),
    "an empty output is left out": 'run a; result a output=""; idle a; start a; duplicate a succeeded',
    "the answer overtakes the result": "run a; start a; duplicate a succeeded; result a",
  },
  unknown: {
    "the turn is running": "run a; start a; duplicate a",
    "the answer was made before the result": "run a; start a; result a; duplicate a",
    "nobody asked": "turn a; duplicate a",
    "the turn runs on after an answer with its result": "run a; start a; duplicate a succeeded; start a; duplicate a",
    "each process words worker_lost anew":
      "run a; restart; start a; duplicate a lost; restart; start a; duplicate a lost result.error.message=gone",
  },
});

const NOT_LOST = "Expected a failed result with the code worker_lost";
const lostAs = (answer) => `+run a hold; ${KILLED}; +start a; !duplicate a ${answer}`;

rule("dedupe:worker-lost", KIT, {
  violated: {
    "the turn has no result": [lostAs(""), NOT_LOST, "dedupe:same-result"],
    "it failed without the code": [lostAs("failed"), NOT_LOST, "dedupe:same-result"],
    "it has the code, and is canceled": [lostAs("lost result.status=canceled"), NOT_LOST, "dedupe:same-result"],
    "a turn that was never acknowledged has no result": [
      `start a; ${KILLED}; +start a; !duplicate a`,
      NOT_LOST,
      "dedupe:same-result",
    ],
    "it was told as lost, and then succeeds": [
      `+run a; ${KILLED}; start a; duplicate a lost; +start a; !duplicate a succeeded`,
      NOT_LOST,
      "dedupe:same-result",
    ],
  },
  holds: {
    "the turn is told as lost": "run a hold; restart; start a; duplicate a lost",
    "a turn that was never acknowledged is told as lost": "start a; restart; start a; duplicate a lost",
    "a start from before agent.ready is told as lost": "spawn; start a; ready; restart; start a; duplicate a lost",
  },
  unknown: {
    "the turn may have ended unread": "run a say:x; restart; start a; duplicate a succeeded",
    "a cancel may have ended it": "run a hold; cancel; restart; start a; duplicate a canceled",
    "a shutdown may have ended it": "run a hold; shutdown; restart; start a; duplicate a canceled",
    "a turn that was never acknowledged has a result": "start a; restart; start a; duplicate a succeeded",
    "the turn is running here": "run a hold; start a; duplicate a",
    "its result is on record":
      "run a; result a failed error.code=worker_lost error.message=died; restart; start a; duplicate a lost",
  },
});

const TOLD = "turn a; start a; +duplicate a succeeded";

rule("dedupe:no-effect", KIT, {
  violated: {
    "an idle follows": [`turn z; ${TOLD}; !idle a`, "Expected no agent.idle for a duplicate."],
    "an idle follows while another turn lacks its own": [
      `turn a; run b; result b; start a; +duplicate a succeeded; !idle a`,
      "no agent.idle",
    ],
    "the old result follows in a new process": [
      "turn a; restart; start a; +duplicate a succeeded; start b; !result a",
      "belongs to no turn",
      "turn:one-result",
    ],
    "the counters move": [
      "+turn a; start a; +duplicate a succeeded; +start b; !started b lifetime=3",
      "lifetime_turns 2",
      "counter:step counter:range",
    ],
  },
  holds: { "the next turn counts one more": "turn a; start a; duplicate a succeeded; run b" },
  unknown: {
    "there is no duplicate": "turn a; turn b",
    "the turn's own idle follows the answer": "turn z; run a; result a; start a; duplicate a succeeded; idle a",
    "the idle is another turn's": "turn a; turn b; start a; duplicate a succeeded; idle b",
    "the idle comes while the turn runs": "run a; start a; duplicate a; idle a",
    "other events name the turn": "run a; end a failed; start a; duplicate a failed; failed a",
    "the counter is missing":
      "turn a; start a; duplicate a succeeded; start b; started b lifetime=- => envelope:payload",
  },
});

rule("dedupe:keeps-unsettled", KIT, {
  violated: {
    "an older id is forgotten in a restart": [
      `${ENDED}; turn b; +${settling("b")}; ${KILLED}; +start a; !started a`,
      FORGOTTEN,
      `dedupe:survives-restart ${PLAINER}`,
    ],
    "an older id is forgotten at once": [
      `turn a; turn b; ${settling("b")}; +start a; !started d command_id=a`,
      "Expected turn.duplicate",
      "turn:duplicate-ignored",
    ],
    "a start that settles is refused": [
      'turn a; +start b settled=["a"]; !refuse b invalid_payload',
      "its payload is valid",
      "turn:answered",
    ],
  },
  holds: { "an id that was not listed is remembered": `turn a; ${settling("z")}; start a; duplicate a succeeded` },
  unknown: {
    "nothing was settled": "turn a; start a; duplicate a succeeded",
    "the settled id is remembered all the same": `turn a; ${settling("a")}; start a; duplicate a succeeded`,
    "the settled id runs again": `turn a; ${settling("a")}; start a; started d command_id=a`,
  },
});

const UNUSED = "Expected no turn.duplicate: no turn has had this command id.";

rule("dedupe:only-used-ids", KIT, {
  violated: {
    "a new id is called a duplicate": ["turn a; +start b; !duplicate b", UNUSED],
    "an id that was busy is remembered": [
      `${LOG}; run a; start b; +refuse b busy; restart; +start b; !duplicate b lost`,
      UNUSED,
    ],
  },
  holds: { "an id that was invalid is admitted later": "start a prompt=7; refuse a invalid_payload; run a" },
  unknown: {
    "a new id is admitted": "turn a",
    "the id may be from before the recording": `${LOG}; start a; duplicate a succeeded`,
    "the judge has forgotten the id": `turn a; ${others(64)}; restart; start a; duplicate a succeeded`,
    "a worker that was stopping called it busy":
      "start a; restart; shutdown; start a; refuse a busy; restart; start a; duplicate a lost",
    "a second copy was on its way at the refusal":
      "run a; start b; start b; refuse b busy; restart; start b; duplicate b lost",
    "a copy was sent on an earlier connection":
      "connect; run a; start b; connect; start b; refuse b busy; restart; start b; duplicate b lost",
  },
});

rule("dedupe:needs-state-dir", KIT, {
  violated: {
    "the kit's launch has none": ["kit dedupe; +spawn; !ready", "Expected no dedupe: the launch has no state_dir."],
  },
  holds: { "the launch has one": "" },
  unknown: { "a recording shows none": "log dedupe", "the launch is not on record": "bare dedupe; ready" },
});
