import { cut, rule } from "./harness.js";

const RESULT = "Expected turn.result for this turn";
const NO_TURN = "This result belongs to no turn that was running.";

rule("turn:one-result", "kit", {
  violated: {
    "a script's turn never ends": ["+start a sleep:300 sleep:200; !started a; silence 5500", `${RESULT} within 5.5 s.`],
    "it was canceled only after its time": ["+start a say:x; !started a; wait 5000; cancel", RESULT],
    "it is idle and exits without the result": [
      "+start a; !started a; idle a; shutdown; exited",
      `${RESULT}, but the worker went on`,
    ],
    "it is idle and starts the next turn": ["+start a; !started a; idle a; run b", `${RESULT}, but the worker went on`],
    "the result has another turn_id": ["+run a; !result z", "to carry the turn_id of its turn.started"],
    "the result has another command_id": [
      "+start a; +started a; !result a command_id=z",
      "command_id to be that of its turn",
      "turn:answered",
    ],
    "there is a second result": ["+run a; +result a; idle a; turn b; !result a failed", "but this is a second."],
    "an old result comes again during the next turn": [
      "+run a; +result a; idle a; run b; !result a failed",
      "but this is a second.",
    ],
    "a result comes with no turn": ["!result z failed", NO_TURN],
    "a log without commands has a success with no turn": ["log; !result z", NO_TURN],
    "it dies in a turn": ["+start a; +started a; !quit 1", `asked it to stop. ${RESULT}.`, "exit:last-word"],
  },
  holds: {
    "the result names its turn and its command": "run a; result a command_id=a",
    "the result of a launch task has a command_id": "task; result task command_id=z",
  },
  unknown: {
    "the script still has time": "run a sleep:500; silence 5499",
    "the script holds": "run a hold; silence 9000",
    "the prompt is no script": "run a; silence 9000",
    "the worker doesn't act out scripts": "unscripted; run a say:x; silence 9000",
    "a cancel came in time, and has had less": "wait 9000; run a say:x; wait 4999; cancel; silence 1",
    "the result may still follow an early idle": "run a; idle a",
    "a log without commands has a failure with no turn": "log; result z failed",
  },
});

const IDLE = "Expected agent.idle after this result";

rule("turn:idle-after-result", "log", {
  violated: {
    "no idle comes": ["+start a; +started a; !result a failed; silence 5000", `${IDLE} within 5 s.`],
    "the next turn has ended": ["turn z; +start a; +started a; !result a; turn b", `${IDLE}, but the worker went on`],
    "the next turn ended before the shutdown": [
      "+start a; +started a; !result a; turn b; shutdown",
      "went on without it",
    ],
    "a launch task has none": ["+task; !result task; silence 5000", IDLE],
    "a new connection doesn't excuse it": ["connect; +start a; +started a; !result a; connect; silence 5000", IDLE],
    "the idle names another turn": [
      "run a; +result a; !idle z",
      "to carry the turn_id of the result",
      "turn:one-result",
    ],
  },
  holds: {
    "the idle follows": "turn a",
    "the idle trails the next turn's result": "run a; result a; run b; result b; idle a lifetime=1 run=1; idle b",
    "the idle comes twice": "turn a; idle a",
  },
  unknown: {
    "the idle may still come": "run a; result a; run b",
    "it is shutting down": "run a; shutdown; result a canceled; silence 5000",
    "the next turn ended only after the shutdown": "run a; result a; run b; shutdown; result b canceled",
    "an idle comes with no turn": "idle z",
  },
});

const QUIET = "Expected no progress after the turn's result.";
const OF_TEXT = "frame:utf8-input output:text output:deltas";
const OWN = "to say only what its own script says";
const FIRST = "+start a say:é€; started a; delta é; delta €; +result a output=é€; idle a";
const second = (steps) => `${FIRST.replaceAll("+", "")}; ${steps}`;

rule("turn:quiet-after-result", "kit", {
  violated: {
    "a delta follows the result": ["turn z; run a; +result a; !delta x", QUIET, "turn:fresh-id"],
    "a tool call follows the result": ["run a; +result a; !call rm", QUIET, "turn:fresh-id"],
    "a nested turn follows the result": ["run a; +result a; !nested", QUIET, "turn:fresh-id"],
    "other progress follows the result": ["run a; +result a; !worker turn.progress", QUIET, "turn:fresh-id"],
    "its delta comes inside a later turn": [
      "turn z; run a; +result a; idle a; turn b; run c; !delta x a",
      QUIET,
      "turn:fresh-id",
    ],
    "the next turn streams its text": [
      `${FIRST}; +start b say:😀; started b; +delta €; delta 😀; !result b => output:deltas`,
      OWN,
      OF_TEXT,
    ],
    "the next output begins with its text": [
      `${FIRST}; +start b say:😀; started b; !result b output=é€😀 => output:text`,
      OWN,
      OF_TEXT,
    ],
    "a canceled turn goes on in the next": [
      "turn z; +start a say:é€ hold; started a; delta é; cancel; +result a canceled output=é; idle a; +start b say:😀; started b; +delta €; !result b => output:deltas",
      OWN,
      OF_TEXT,
    ],
  },
  holds: {
    "the idle follows the result": "turn a",
    "the next turn has progress of its own": "turn a; run b; delta x; delta y b",
    "progress may be of a start that is on its way": "turn a; start b; delta x",
    "each turn says its own text": second("run b say:😀é; delta 😀; delta é; result b output=😀é"),
    "the next turn fails": second("run b say:😀; delta €; result b failed output=€"),
    "the next prompt is no script": second("run b; delta €; result b output=€€ => output:deltas-add-up"),
    "the next output is cut": second(`run b say:😀; result b output=${cut("😀")}`),
    "the next text is too long to compare": second("run b say:😀*4096; delta €; result b => output:deltas"),
    "the first prompt was no script": "run a; delta é; end a; run b say:😀; delta €; result b => output:deltas",
    "the first turn streamed nothing": "run a say:é; end a; run b say:😀; delta €; result b => output:deltas",
    "the first turn streamed words of its own":
      "run a say:é; delta €; end a; run b say:😀; delta €; result b => output:deltas",
    "the first output had words of its own":
      "run a say:é; delta é; result a output=é€; idle a; run b say:😀; result b output=😀€ => output:text",
  },
  unknown: { "no turn has ended": "idle z; delta x" },
});

const FAILED = "Expected turn.failed only after a result that did not succeed.";

rule("turn:failure-reported", "kit", {
  violated: {
    "a script that fails succeeds": [
      "+start a say:x fail; started a; !result a",
      "Expected the status failed: the script fails.",
    ],
    "a script that fails hangs": ["+start a fail; !started a; silence 5000", RESULT, "turn:one-result"],
    "a success has an error": ["run a; !result a error.message=no", "Expected no error in a result that succeeded."],
    "turn.failed follows a success": ["+run a; +result a; idle a; run b; !failed a", FAILED],
    "turn.failed comes before the result": ["+run a; !failed a", FAILED],
  },
  holds: { "a script that fails has a failed result": "run a fail; result a failed; failed a" },
  unknown: {
    "a script that should succeed fails": "run a say:x; result a failed",
    "a script that fails is canceled": "run a fail; cancel; result a canceled; failed a",
    "a success has a null error": "run a; result a error=null",
    "a success crosses a cancel": "run a fail; cancel; result a",
    "a success crosses a shutdown": "run a fail; shutdown; result a",
    "the worker doesn't act out scripts": "unscripted; run a fail; result a",
    "the start was refused": "kit max_turns=1; turn a; start b fail; refuse b max_turns; result b failed",
    "turn.failed names no known turn": "turn a; failed z",
  },
});
