import { rule } from "./harness.js";

const KIT = "kit steer";
const READY = "spawn; +ready";
const NO_ANSWER = "Expected turn.steered or steer_rejected for the turn.steer";
const SECOND = "Expected one answer to the steer, but this is a second.";

rule("steer:answered", KIT, {
  violated: {
    "the turn has ended": [`${READY}; run a; +steer s; !result a; idle a; silence 5000`, `${NO_ANSWER} within 5 s.`],
    "the start that it followed is refused": [
      `${READY}; start a prompt=7; +steer s; !refuse a invalid_payload; silence 5000`,
      NO_ANSWER,
    ],
    "only a later start is on its way": [
      `${READY}; run a; +steer s; start b; !result a; idle a; started b; silence 5000`,
      NO_ANSWER,
    ],
    "it exits without the answer": [
      `${READY}; run a; +steer s; shutdown; !result a canceled; exit`,
      `${NO_ANSWER}, but the worker went on`,
    ],
    "an answer names no steer": ["run a; !rejected z", "Expected command_id to be the message_id of a turn.steer."],
    "a steer is taken and rejected": ["run a; +steer s; +steered s; !rejected s", SECOND, "steer:no-later-turn"],
    "a steer is taken twice": [
      "run a; steer r; steered r; +steer s; +steered s; !steered s",
      SECOND,
      "steer:no-later-turn",
    ],
    "a rejected steer is taken with no turn": [
      "run a; +steer s; result a; +rejected s; !steered s",
      SECOND,
      "steer:no-later-turn",
    ],
    "it is rejected again in a later turn": [
      "+steer s; +rejected s; run a; !rejected s",
      SECOND,
      "steer:no-later-turn",
    ],
  },
  holds: {
    "a steer is taken": "run a; steer s; steered s; end a; silence 5000",
    "a steer is rejected after the result": "run a; steer s; end a; rejected s; silence 5000",
    "a repeat gets no answer": "run a; steer s; steer s; steered s; end a; silence 5000",
    "a repeat gets an answer too": "run a; steer s; steer s; steered s; steered s",
    "a rejected steer is sent again for the next turn": "steer s; rejected s; run a; steer s; steered s",
    "the second copy is taken before the first is rejected":
      "run a; steer s; end a; run b; steer s; steered s; rejected s",
  },
  unknown: {
    "the turn may still take it": "run a; steer s; silence 9000",
    "a turn on its way may take it": "run a; start b; steer s; end a; started b; silence 5000",
    "it was lost with its connection": "connect; run a; steer s; connect; end a; silence 5000",
    "it came after the shutdown": "shutdown; steer s; exit",
    "a signal may have overtaken it": "steer s; shutdown; signal SIGTERM; exit",
    "the worker has not exited": "steer s; shutdown",
    "it has the wrong shape": "steer s 7; silence 5000; steered s",
    "it is of another version": "steer s @version=2; error; silence 5000",
    "it has no id": "steer s @message_id=-; silence 5000",
    "a recording may lack the steer": "log steer; run a; steered z",
  },
});

const AWAITS = "+start a await_steer; started a";
const UNSAID = "Expected the output to have the text of each steer that was taken, once.";
const OF_ORDER = "steer:answered steer:before-result steer:in-order";
const WAITS = "Expected turn.steered: the turn waits for a steer.";
const OF_QUEUE = "steer:taken-once steer:no-later-turn";

rule("steer:reaches-turn", KIT, {
  violated: {
    "a turn that waits takes none": [
      "+start a sleep:500 await_steer; started a; !steer s @turn_id=t-a; silence 5500",
      "from a turn that waits for a steer within 5.5 s.",
      "steer:answered",
    ],
    "it doesn't take the second": [
      "+start a await_steer await_steer; started a; steer r; steered r; !steer s; silence 5000",
      "from a turn that waits",
      "steer:answered",
    ],
    "it doesn't end once it has its steer": [
      "+start a await_steer sleep:500; started a; +steer s; !steered s; silence 5500",
      "now that it has its steers within 5.5 s.",
      "turn:one-result",
    ],
    "it doesn't fail once it has its steer": [
      "+start a await_steer fail; started a; +steer s; !steered s; silence 5000",
      "now that it has its steers",
      "turn:one-result",
    ],
    "a turn that waits rejects it": [`${AWAITS}; +steer s; steer later; !rejected s`, WAITS, OF_QUEUE],
    "it rejects the second after it took the first": [
      "+start a await_steer await_steer; started a; steer r; steered r; +steer s; !rejected s",
      WAITS,
      OF_QUEUE,
    ],
    "it rejects one while the last turn's is unanswered": [
      `run z; steer r; end z; ${AWAITS}; +steer s; !rejected s`,
      WAITS,
      OF_QUEUE,
    ],
    "the output lacks the text": [`${AWAITS}; +steer s é€; steered s; !result a output=é`, UNSAID, OF_ORDER],
    "the output lacks a steer that crossed the acknowledgement": [
      "+start a await_steer; +steer s é€; started a; steered s; !result a output=é",
      UNSAID,
      OF_ORDER,
    ],
    "it succeeds without waiting": [`run z; steer r; steered r; end z; ${AWAITS}; !result a`, UNSAID, OF_ORDER],
  },
  holds: {
    "the turn says each steer in its place":
      "run a say:x await_steer say:😀 await_steer; steer r é; steered r; steer s €; steered s; result a output=xé😀€",
  },
  unknown: {
    "the script doesn't wait for one": "run a say:é; steer s; steered s; silence 4999; result a output=€",
    "the worker doesn't act out scripts": "unscripted steer; run a await_steer; steer s; silence 5000",
    "the turn is a launch task": "task; steer s; steered s; result task",
    "the turn has time to sleep first": "run a sleep:500 await_steer; steer s; silence 5499",
    "the turn waits for a second": "run a await_steer await_steer; steer s; steered s; silence 9000",
    "the turn holds after it": "run a await_steer hold; steer r; steered r; steer s; silence 9000",
    "one steer was enough": "run a await_steer hold; steer r; steer s; steered r; silence 9000",
    "it had room for only one at a time": "run a await_steer await_steer; steer r; steer s; rejected s",
    "it took the first only after the second came":
      "run a await_steer await_steer; steer r; steer s; steered r; rejected s",
    "a repeat is rejected": "run a await_steer await_steer; steer s; steered s; steer s; rejected s",
    "the steer crossed the acknowledgement, and is rejected": "start a await_steer; steer s; started a; rejected s",
    "the turn is being canceled": "run a await_steer; steer s; cancel; rejected s; result a",
    "the worker is stopping": "run a await_steer; steer s; shutdown; rejected s; result a",
    "the turn fails": "run a await_steer; steer s; result a failed; idle a; rejected s",
    "the turn shows no output": "run a await_steer; steer s; steered s; result a",
    "the text is too long to compare": "run a say:é*8191 await_steer; steer s; steered s; result a output=x",
  },
});

rule("steer:before-result", KIT, {
  violated: {
    "it is taken after the result": [
      "turn y; turn z; run a; +steer s; +result a; !steered s",
      "Expected steer_rejected: the turn has ended.",
    ],
  },
  holds: { "it is taken before the result": "run a; steer s; steered s" },
  unknown: {
    "it is rejected": "run a; steer s; rejected s",
    "the answer overtakes its turn's acknowledgement": "start a; steer s; steered s",
  },
});

rule("steer:in-order", KIT, {
  violated: {
    "the later steer is taken first": [
      "run a; +steer r; +steer s; +steered s; !steered r",
      "to be taken before the later one",
    ],
    "the last two of three are swapped": [
      "run a; steer q; +steer r; +steer s; steer t; steered q; +steered s; !steered r",
      "before the later one",
    ],
  },
  holds: {
    "two are taken in order": "run a; steer r; steer s; steered r; steered s",
    "the first copy may have been lost": "connect; run a; steer r; connect; steer s; steer r; steered s; steered r",
    "an earlier one is rejected afterwards": "run a; steer q; steer r; steer s; steered r; steered s; rejected q",
  },
  unknown: { "one is taken twice over": "run a; steer s; steer s; steered s; steered s" },
});

const TWO = "start a await_steer await_steer; started a";

rule("steer:taken-once", KIT, {
  violated: {
    "the repeat is said too": [
      `+${TWO}; +steer r é; +steer r é; steered r; +steer s €; steered s; !result a output=éé`,
      UNSAID,
      `steer:reaches-turn ${OF_ORDER}`,
    ],
  },
  holds: {
    "the turn says it once, and then the next": `${TWO}; steer r é; steer r é; steered r; steer s €; steered s; result a output=é€`,
  },
  unknown: {
    "no steer comes twice": `${TWO}; steer r é; steered r; steer s €; steered s; result a output=é€`,
    "the repeat came after the last that it needed": `${TWO}; steer r é; steered r; steer s €; steer s €; steered s; result a output=é€`,
    "the repeat was in an earlier turn":
      "run z; steer r; steer r; steered r; end z; run a await_steer; steer s; steered s; result a output=é",
    "the turn shows no output": `${TWO}; steer r; steer r; steered r; steer s; steered s; result a`,
  },
});

rule("steer:idle-rejected", KIT, {
  violated: {
    "it is taken": ["+steer s; !steered s", "Expected steer_rejected: no turn was running."],
    "it gets no answer": [`${READY}; !steer s; silence 5000`, NO_ANSWER, "steer:answered"],
    "the next turn takes it": ["+steer s; run a; !steered s => steer:no-later-turn", "no turn was running"],
  },
  holds: { "it is rejected": "turn a; steer s; rejected s" },
  unknown: {
    "a turn is running": "run a; steer s; rejected s",
    "a turn is running and another on its way": "run a; start b; steer s; rejected s",
    "a launch task takes it": "steer s; task; steered s",
  },
});

rule("steer:fenced", KIT, {
  violated: {
    "it is taken": ["turn z; +run a; +steer s @turn_id=t-z; !steered s", "the steer names another turn"],
    "it is said, though it was rejected": [
      `${AWAITS}; +steer r é @turn_id=t-z; rejected r; +steer s €; steered s; !result a output=é`,
      UNSAID,
      `steer:reaches-turn ${OF_ORDER}`,
    ],
  },
  holds: {
    "it is rejected, also by a turn that waits": "run a await_steer; steer s @turn_id=t-z; silence 5000; rejected s",
  },
  unknown: {
    "it names the running turn": "run a; steer s @turn_id=t-a; steered s",
    "its turn_id is empty": 'run a; steer s @turn_id=""; steered s',
    "its turn ended, and the next has begun": "run a; start b; steer s @turn_id=t-a; end a; started b; rejected s",
    "no turn is running": "turn a; steer s @turn_id=t-a; rejected s",
  },
});

const LATER = "Expected this turn not to take a steer from before its start.";
const LEFTOVER = "run z; steer r é; end z; rejected r";

rule("steer:no-later-turn", KIT, {
  violated: {
    "the next turn takes a leftover": [
      "run z; +steer s @turn_id=t-z; end z; +start a; started a; !steered s",
      LATER,
      "steer:answered steer:idle-rejected",
    ],
    "the next turn takes a rejected one": ["+steer s; rejected s; +start a; started a; !steered s", LATER],
    "the next turn says a rejected one": [
      `${LEFTOVER}; ${AWAITS}; +steer s €; steered s; !result a output=é`,
      UNSAID,
      `steer:reaches-turn ${OF_ORDER}`,
    ],
  },
  holds: {
    "the next turn says only its own": `${LEFTOVER}; run a await_steer; steer s €; steered s; result a output=€`,
  },
  unknown: {
    "the earlier steer was taken":
      "turn y; run z; steer r; steered r; end z; run a await_steer; steer s; steered s; result a output=é",
    "the next turn waits for none": `${LEFTOVER}; turn a`,
    "the turn's start may have been read before it": "connect; start a; connect; steer s; run a; steered s",
  },
});
