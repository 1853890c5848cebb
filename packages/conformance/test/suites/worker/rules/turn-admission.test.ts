import { rule } from "./harness.js";

const ANSWER = "Expected turn.started or a refusal for this turn.start";
const MISDIRECTED = "Expected command_id to be the message_id of a turn.start";

rule("turn:answered", "log", {
  violated: {
    "a start gets no answer": ["!start a; silence 5000", `${ANSWER} within 5 s.`],
    "a later start has run to its end": ["!start a; turn b", `${ANSWER}, but the worker went on without it.`],
    "the result comes with no acknowledgement": ["+start a; !result a; idle a", "or a refusal before the result"],
    "the acknowledgement follows the result": ["+start a; !result a; started a; idle a", "before the result"],
    "a valid start is refused as invalid": ["+start a; !refuse a invalid_payload", "its payload is valid"],
    "the acknowledgement names another command": [
      "+start a; !started a command_id=z; end a; silence 5000",
      MISDIRECTED,
    ],
    "a wrong command is named beside an invalid start": [
      "start z prompt=7; +start a; !started a command_id=y",
      MISDIRECTED,
    ],
    "the acknowledgement names the last command again": [
      "turn a; +start b; !started b command_id=a; end b",
      MISDIRECTED,
    ],
    "a refusal names a start that was never sent": ["ping; !refuse z busy", MISDIRECTED],
    "a launch task follows another turn": ["turn a; !task", MISDIRECTED],
    "a start that crosses the idle gets no answer": [
      "run a; result a; !start b; idle a; silence 5000",
      ANSWER,
      "turn:busy-rejected",
    ],
    "a start that would fail gets no answer": ["kit; !start a fail; silence 5000", ANSWER, "turn:failure-reported"],
    "a start that would succeed gets no answer": ["kit; !start a say:x; silence 5000", ANSWER],
    "nothing says that the script would fail": ["!start a fail; silence 5000", ANSWER],
    "an unreadable line came before, but only a banner": [
      "raw worker Hello; !start a; silence 5000 => frame:json-lines",
      ANSWER,
    ],
    "a hang leaves a later ping unanswered too": ["!start a; ping; silence 5000", ANSWER],
    "the same id is new after a restart": ["turn a; restart; !start a; silence 5000", ANSWER],
  },
  holds: {
    "a start is acknowledged": "run a",
    "a start has no message_id": 'start a @message_id=-; started a command_id=""',
    "a second copy needs no answer": "start a; start a; started a; silence 5000",
    "only an earlier turn has ended": "turn a; start b",
    "a launch task ends while a start waits": "task; start a; end task; started a",
    "a start is sent again on a new connection": "connect; start a; connect; run a; silence 5000",
    "both copies of such a start are read":
      "run a; connect; start b; connect; start b; refuse b busy; end a; started b",
    "both copies of such a start are refused":
      "run a; connect; start b; connect; start b; refuse b busy; refuse b busy",
    "a slow answer does come": "start a; wait 9000; started a",
  },
  unknown: {
    "the answer may still come": "start a; silence 4999",
    "the start is invalid": "start a prompt=7; refuse a invalid_payload",
    "the recording has no commands": "started a; end a",
    "a launch task is all that has ended": "start a; task; end task",
  },
  excused: {
    "its answer may be a line that can't be read":
      "start a; raw worker x #fault=too-long; silence 5000 => frame:json-lines",
  },
});

const OVERLAP = "a second turn started while the first had no result";

rule("turn:one-at-a-time", "log", {
  violated: {
    "a second turn starts": ["+start a; +started a; +start b; !started b", OVERLAP, "turn:one-result"],
    "the first was canceled, and has no result": [
      "+start a; +started a; cancel; +start b; !started b",
      OVERLAP,
      "turn:one-result cancel:ends-turn",
    ],
    "the recording has no commands": ["+started a; !started b", OVERLAP, "turn:one-result"],
  },
  holds: {
    "the second turn follows the first": "turn a; run b",
    "the second is refused as busy": "run a; start b; refuse b busy",
  },
  unknown: {
    "there is one turn": "run a; nested; end a",
    "a start is refused as invalid during a turn": "run a; start b prompt=7; refuse b invalid_payload",
    "a start is refused as busy after the result": "run a; result a; start b; refuse b busy",
    "a nested turn lacks its mark": "run a; worker turn.started => envelope:payload",
  },
});

const LATE = "Expected a refusal as busy within 5 s.";

rule("turn:busy-rejected", "log", {
  violated: {
    "a start is dropped": ["+run a; !start b; silence 5000", ANSWER, "turn:answered"],
    "a start is queued": ["+run a; !start b; wait 5000; +result a; idle a; started b", LATE, "turn:answered"],
    "the budget is tested first": [
      "log max_turns=1; +run a; +start b; !refuse b max_turns",
      "that test comes before the budget",
      "turn:one-result turn:one-at-a-time cancel:ends-turn",
    ],
  },
  holds: { "a start is refused as busy": "run a; start b; refuse b busy" },
  unknown: {
    "the start crosses the result": "run a; wait 5000; start b; wait 4999; end a; started b",
    "the start was sent before the turn began": "start a; start b; started a; wait 5000; end a; started b",
    "the start was lost with its connection": "connect; run a; start b; connect; wait 5000; end a",
    "the refusal follows the result": "run a; start b; result a; refuse b busy",
    "the start that waits is invalid": "run a; start b prompt=7; wait 5000; end a; refuse b invalid_payload",
    "an invalid start is called busy": "run a; start b prompt=7; refuse b busy => turn:invalid-rejected",
    "the turn has said that it is idle": "run a; idle a; start b; refuse b busy",
    "what ends is a refusal":
      "log max_turns=1; turn a; start b; refuse b max_turns; start c; wait 5000; end b failed; refuse c max_turns",
    "the recording has no commands": "started a; refuse b busy",
  },
});

const NO_TASK = "the turn of a launch task, to explain why a ready worker was busy, but";

rule("turn:idle-means-idle", "log", {
  violated: {
    "it is busy after its idle": ["turn a; +turn b; +start c; !refuse c busy", "had said that it was idle"],
    "it is busy after agent.ready": ["spawn; +ready; +start a; !refuse a busy; silence 9000", NO_TASK],
    "its idle comes before the result": [
      "+run a; !idle a; +result a; silence 5000",
      "Expected agent.idle only after the turn's result.",
    ],
    "an idle without the turn's id comes before the result": [
      "+run a; !idle z; idle a; +result a",
      "only after the turn's result",
    ],
  },
  holds: { "a start after the idle is admitted": "turn a; run b" },
  unknown: {
    "there is one turn": "turn a",
    "the start came before the idle": "run a; result a; start b; idle a; started b",
    "a start before the idle is refused": "run a; result a; start b; refuse b busy",
    "a start behind another is refused": "start a; start b; refuse b busy",
    "a launch task explains the refusal": "start a; refuse a busy; task",
    "a launch task was acknowledged meanwhile": "start a; task; refuse a busy",
    "it is stopping": "turn a; start b; shutdown; refuse b busy",
    "the recording has no commands": "started a; end a; started b",
  },
});

rule("turn:fresh-id", "log", {
  violated: {
    "a turn has the id of an earlier one": [
      "run a; +result a; idle a; start b; !started b turn_id=t-a",
      "Expected a new turn_id, but this one was used at line 4.",
    ],
    "a turn has the id of the last of two": [
      "turn z; run a; +result a; idle a; start b; !started b turn_id=t-a",
      "used at line 8.",
    ],
    "a refusal's result has the last turn's id": [
      "log max_turns=1; run a; +result a; idle a; start b; refuse b max_turns; !result a failed",
      "used at line 4.",
    ],
    "a turn has the id of a refusal": [
      "log max_turns=1; turn a; start b; refuse b max_turns; +result b failed; idle b; start c new_run=true; !started c turn_id=t-b run=1",
      "used at line 9.",
    ],
    "the turn that had it has no result": [
      "run a; idle a; start b; !started b turn_id=t-a => turn:one-result",
      "used at line 4.",
    ],
  },
  holds: { "two turns have two ids": "turn a; run b" },
  unknown: { "there is one turn": "turn a", "a new process uses an id again": "turn a; restart; turn a" },
});

rule("turn:duplicate-ignored", "log", {
  violated: {
    "a duplicate runs again": [
      "turn a; +start a; !started b command_id=a",
      "Expected no answer: this command id was used up at line 4.",
    ],
    "a duplicate is refused as busy": ["run a; +start a; !refuse a busy", "Expected no answer"],
    "a duplicate is answered while another start waits": [
      "run a; +start a; start b; !refuse a busy",
      "Expected no answer",
    ],
    "an id that was once busy is refused after its turn": [
      "run a; start b; refuse b busy; end a; run b; +start b; !refuse b busy",
      "Expected no answer",
    ],
    "a refusal for max_turns is repeated": [
      "log max_turns=1; turn a; start b; refuse b max_turns; end b failed; +start b; !refuse b max_turns",
      "used up at line 8.",
    ],
    "a worker with dedupe runs a duplicate": [
      "log dedupe; turn a; +start a; !started b command_id=a; silence 5000",
      "Expected turn.duplicate: this command id was used up",
    ],
    "it goes deaf after a duplicate": ["turn a; +start a; !ping; silence 5000", "agent.heartbeat", "ping:answered"],
  },
  holds: {
    "it goes on without an answer": "turn a; start a; pong",
    "two copies are on their way at once": "start a; start a; started a; pong",
    "a worker with dedupe answers it": "log dedupe; run a; start a; duplicate a",
  },
  unknown: {
    "nothing shows that it was read": "turn a; start a; heartbeat",
    "a worker with dedupe has yet to answer": "log dedupe; turn a; start a; pong",
    "the first copy is not on record": "log dedupe; start a; duplicate a succeeded",
    "a worker that is stopping calls it busy": "turn a; shutdown; start a; refuse a busy",
    "two starts have no message_id":
      'start a @message_id=-; start b @message_id=-; started a command_id=""; refuse "" busy',
  },
});

rule("turn:rejected-retry", "log", {
  violated: {
    "the second try is taken for a duplicate": [
      "run a; start b; +refuse b busy; end a; !start b; silence 5000",
      ANSWER,
      "turn:answered",
    ],
  },
  holds: { "the second try is admitted": "run a; start b; refuse b busy; end a; run b" },
  unknown: {
    "another start follows the refusal": "run a; start b; refuse b busy; end a; run c",
    "the first try was invalid": "start a prompt=7; refuse a invalid_payload; run a",
  },
});

const INVALID = "Expected a refusal as invalid_payload";

rule("turn:invalid-rejected", "log", {
  violated: {
    "it gets no answer": ["!start a prompt=-; silence 5000", `${INVALID} within 5 s.`, "turn:answered"],
    "it gets no answer during a turn": [
      "run a; !start b prompt=-; silence 5000",
      INVALID,
      "turn:answered turn:busy-rejected",
    ],
    "a blank prompt is admitted": ['+start a prompt=" "; !started a', `${INVALID}.`],
    "it is admitted by a worker that is stopping": ["shutdown; +start a prompt=7; !started a", INVALID],
    "the busy flag is tested first": ["run a; +start b new_run=yes; !refuse b busy", INVALID],
    "it is failed while another turn runs": ["run a; +start b prompt=7; !result b failed", INVALID],
  },
  holds: { "it is refused as invalid": "start a prompt=7; refuse a invalid_payload; silence 5000" },
  unknown: {
    "every start is valid": "turn a",
    "a worker that is stopping calls it busy": "shutdown; start a prompt=7; refuse a busy",
    "its id turns out to be a duplicate": "start a; start a prompt=7; started a; silence 5000",
    "an earlier process used its id up": "log dedupe; turn a; restart; start a prompt=7; duplicate a succeeded",
  },
});
