import { rule } from "./harness.js";

const TOP = 2 ** 53 - 1;

rule("counter:range", "log", {
  violated: {
    "a counter is negative": [
      "spawn; !ready lifetime=-1",
      "Expected lifetime_turns to be an integer from 0 to 2^53 − 1.",
    ],
    "a counter is a string": ['start a; !started a run="1"', "Expected current_run_turns to be an integer"],
    "a counter is too large": [`run a; result a; !idle a lifetime=${TOP + 1}`, "lifetime_turns"],
  },
  holds: {
    "the counters are integers": "",
    "other events have fields of those names": "run a; heartbeat lifetime=-1; nested lifetime=-1",
  },
  unknown: { "it reports no counter": "spawn; ready lifetime=- run=- => envelope:payload" },
});

const AT_FIRST = "counter:range counter:resumed";

rule("counter:step", "log", {
  violated: {
    "the first turn is not counted": [
      "spawn; +ready; +start a; !started a lifetime=0",
      "Expected lifetime_turns 1 and current_run_turns 1.",
      AT_FIRST,
    ],
    "the run skips a turn": [
      "turn a; +turn b; +start c; !started c run=4",
      "lifetime_turns 3 and current_run_turns 3.",
      "counter:range",
    ],
    "a new run resets both": [
      "+turn a; +start b new_run=true; !started b lifetime=1 run=1",
      "lifetime_turns 2 and current_run_turns unknown.",
      "counter:range",
    ],
    "a launch task counts twice": ["spawn; +ready; !task lifetime=2", "lifetime_turns 1 and", AT_FIRST],
    "a nested turn is counted": [
      "+run a; nested; result a; !idle a lifetime=2",
      "lifetime_turns 1 and current_run_turns 1: no turn was admitted since.",
      "counter:range",
    ],
    "a refusal is counted": [
      "log max_turns=1; turn a; start b; +refuse b max_turns; result b failed; !idle b run=2",
      "no turn was admitted since",
      "counter:range",
    ],
    "only the run is known, and is wrong": [
      "spawn; +ready lifetime=-; +start a; !started a run=2 => envelope:payload",
      "lifetime_turns unknown and current_run_turns 1.",
      AT_FIRST,
    ],
    "it leaves the counters out once, and then repeats them": [
      "start a; started a lifetime=- run=-; result a; +idle a lifetime=- run=-; +start b; !started b lifetime=1 run=1 => envelope:payload",
      "lifetime_turns 2 and current_run_turns 2.",
      "counter:range",
    ],
    "a new run leaves its counter out once, and then goes on with the old": [
      "turn a; start b new_run=true; started b run=-; result b; +idle b run=-; +start c; !started c => envelope:payload",
      "lifetime_turns 3 and current_run_turns 2.",
      "counter:range",
    ],
  },
  holds: {
    "the counters stay at the top": `spawn; ready lifetime=${TOP} run=${TOP}; start a; started a lifetime=${TOP} run=${TOP}`,
    "each turn adds one": "turn a; turn b",
    "the idle has counted a start that is on its way": "run a; result a; start b; idle a lifetime=2 run=2; started b",
    "a late idle has the newest counters": "run a; result a; run b; idle a",
    "a late idle has its own turn's counters": "run a; result a; run b; idle a lifetime=1 run=1; end b; run c",
    "an idle that trails a whole turn is not the last word": "run a; result a; turn b; idle a lifetime=1 run=1; run c",
    "only the launch gave the counters":
      "log lifetime_turns=0 current_run_turns=0; spawn; ready lifetime=- run=-; run a => envelope:payload",
  },
  unknown: {
    "the acknowledgement has no lifetime_turns": "start a; started a lifetime=- => envelope:payload",
    "a turn without an acknowledgement may have been counted":
      "start a; result a; start b; idle a; started b lifetime=2 run=2 => turn:answered",
  },
});

rule("counter:resumed", "log lifetime_turns=7 current_run_turns=2", {
  violated: {
    "it starts from nothing": [
      "+spawn; !ready",
      "Expected lifetime_turns 7 and current_run_turns 2, as in the launch.",
    ],
    "it resets the run": ["+spawn; !ready lifetime=7", "as in the launch"],
    "it ignores the launch of its own process": [
      '+spawn #launch={"lifetime_turns":9}; !ready lifetime=7 run=2',
      "lifetime_turns 9 and current_run_turns 2",
    ],
  },
  holds: { "it reports the launch's counters": "spawn; ready lifetime=7 run=2" },
  unknown: {
    "the launch's counters are 0": "log lifetime_turns=0 current_run_turns=0",
    "the launch has only one of them": "log lifetime_turns=7; spawn; ready lifetime=7",
  },
});

const MISCOUNTED = "counter:range counter:step counter:resumed budget:new-run";
const REFUSED = "turn a; start b; refuse b max_turns";
const NO_RESULT = "Expected a failed turn.result after this refusal";

rule("budget:enforced", "log max_turns=1", {
  violated: {
    "it reports no limit": ["+spawn; !ready max_turns=0", "Expected max_turns 1, as in the launch."],
    "it reports a looser limit": ["+spawn; !ready max_turns=2", "Expected max_turns 1"],
    "it admits a turn too many": [
      "spawn; +ready; turn a; +start b; !started b",
      "the run had used 1 of 1 turns.",
      MISCOUNTED,
    ],
    "it passes a stricter limit of its own": [
      "log max_turns=5; spawn; +ready max_turns=1; turn a; +start b; !started b",
      "1 of 1 turns",
      MISCOUNTED,
    ],
    "it refuses too early": [
      "log max_turns=2; spawn; +ready; turn a; +start b; !refuse b max_turns",
      "to start: the run had used 1 of 2 turns.",
      MISCOUNTED,
    ],
    "it refuses without a limit": [
      "log; spawn; +ready; +start a; !refuse a max_turns",
      "to start: there is no limit.",
      MISCOUNTED,
    ],
    "a start past the budget gets no answer": [
      "turn a; !start b; silence 5000",
      "turn.started or a refusal",
      "turn:answered",
    ],
    "the refusal has no result": ["turn a; +start b; !refuse b max_turns; silence 5000", `${NO_RESULT} within 5 s.`],
    "the refusal has only an idle": ["turn a; +start b; !refuse b max_turns; idle b", `${NO_RESULT}, but`],
    "the refusal's result succeeds": [
      "turn a; start b; +refuse b max_turns; !result b",
      "Expected the status failed for a turn that was refused.",
    ],
    "the refusal's result is canceled": [
      "turn a; start b; +refuse b max_turns; !result b canceled",
      "the status failed",
    ],
  },
  holds: {
    "it refuses, with a failed result": `${REFUSED}; result b failed`,
    "it has a limit of its own": `log; spawn; ready max_turns=1; ${REFUSED}; result b failed`,
    "the recording has no commands": "started a; end a; refuse b max_turns; result b failed",
    "the run's count is not known":
      "spawn; ready run=-; start a; refuse a max_turns; result a failed => envelope:payload",
    "two refusals have their results in another order": `${REFUSED}; start c; refuse c max_turns; result c failed command_id=c; result b failed command_id=b`,
  },
  unknown: {
    "the run has turns left": "log max_turns=2; turn a; turn b",
    "the result may still come": REFUSED,
    "the limit that it reports is no count": "spawn; ready max_turns=2.5 => envelope:payload",
    "a start that would begin a new run gets no answer": "turn a; start b new_run=true; silence 5000 => turn:answered",
    "an invalid start past the budget is dropped": "turn a; start b prompt=7; wait 5000; ping => turn:invalid-rejected",
    "a start is dropped during the last turn": "run a; start b; silence 5000 => turn:busy-rejected",
  },
});

const UNTIL_RESULT = "turn a; +start b; +refuse b max_turns; !result b failed";
const ENDED = `${REFUSED}; result b failed`;

rule("budget:idle-after-reject", "log max_turns=1", {
  violated: {
    "no idle comes": [
      `${UNTIL_RESULT}; silence 5000`,
      "Expected agent.idle after this result within",
      "turn:idle-after-result",
    ],
    "it answers a ping a second later": [
      `${UNTIL_RESULT}; wait 1000; pong; shutdown`,
      "went on without it",
      "turn:idle-after-result",
    ],
    "it refuses the next start too": [
      `${UNTIL_RESULT}; start c; refuse c max_turns; end c failed`,
      "went on without it",
      "turn:idle-after-result",
    ],
  },
  holds: { "the idle follows": `${ENDED}; idle b` },
  unknown: {
    "no start is refused": "turn a",
    "it answers a ping sooner than that": `wait 2000; ${ENDED}; wait 999; pong`,
    "it was stopping by the time of the ping": `${ENDED}; shutdown; wait 1000; pong`,
    "the recording has no commands": "started a; end a; refuse b max_turns; result b failed",
  },
});

rule("budget:new-run", "log max_turns=1", {
  violated: {
    "the run's counter goes on": [
      "turn a; +start b new_run=true; !started b",
      "Expected current_run_turns 1 in a new run.",
      "counter:step",
    ],
    "the budget is tested first": ["turn a; +start b new_run=true; !refuse b max_turns", "it begins a new run"],
  },
  holds: { "a new run follows a spent one": "turn a; start b new_run=true; started b run=1" },
  unknown: {
    "the new run is the first": "start a new_run=true; started a",
    "the new run is refused as busy": "run a; start b new_run=true; refuse b busy",
    "the counter is missing": "turn a; start b new_run=true; started b run=- => envelope:payload",
  },
});
