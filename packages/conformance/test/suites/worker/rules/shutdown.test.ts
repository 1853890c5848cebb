import { rule } from "./harness.js";

const EXIT = "Expected the worker to exit within 10 s. --timeout raises the limit.";
const OF_A_TURN = "shutdown:settles-turn cancel:ends-turn turn:one-result";

rule("shutdown:exits", "log", {
  violated: {
    "it stays": ["!shutdown; exited; silence 10000", EXIT],
    "it stays after two shutdowns": ["!shutdown; wait 1000; shutdown; silence 10000", EXIT],
    "it stays after it has settled its turn": ["run a; !shutdown; result a canceled; silence 10000", EXIT, OF_A_TURN],
    "it stays after agent.exited, with its turn open": ["run a; !shutdown; exited; silence 10000", EXIT, OF_A_TURN],
    "it stays on the inbox": ["connect; !shutdown; silence 10000", EXIT],
    "it exits late": ["+shutdown; wait 10001; exited; !quit", EXIT],
    "it exits with 1": ["+shutdown; exited; !quit 1", "Expected exit code 0, but the worker exited with code 1."],
    "it crashes on its way out": ["+shutdown; exited; !quit SIGSEGV", "the worker died of SIGSEGV."],
  },
  holds: {
    "it exits at the end of the grace": "wait 3000; shutdown; wait 10000; exit",
    "the grace is counted from agent.ready": "spawn; shutdown; wait 3000; ready; wait 10000; exit",
    "output is recorded after the exit": "shutdown; quit; exited",
  },
  unknown: {
    "the grace has not run out": "shutdown; silence 9999",
    "the host kills it early": "shutdown; quit SIGKILL",
    "it stops for another reason": "signal SIGTERM; exited cancelled; quit",
    "the origin is null, which it may refuse": "shutdown null; error; silence 10000",
    "the origin is null, which it may obey": "shutdown null; exit",
  },
});

rule("shutdown:origin-echoed", "log", {
  violated: {
    "the origin is left out": [
      "+shutdown session; !exited",
      "Expected the origin session.",
      "shutdown:invalid-payload",
    ],
    "the origin is another": [
      "+shutdown session; shutdown process; !exited shutdown deadline",
      "the origin session",
      "shutdown:invalid-payload",
    ],
    "a later shutdown has no origin either": [
      "+shutdown session; shutdown; !exited",
      "the origin session",
      "shutdown:invalid-payload",
    ],
    "it makes an origin up": ["+shutdown; !exited shutdown process", "Expected no origin.", "shutdown:invalid-payload"],
  },
  holds: {
    "the origin is repeated": "shutdown session; exited shutdown session",
    "a signal came first": "signal SIGTERM; shutdown session; exited shutdown session",
  },
  unknown: {
    "there is none on either side": "shutdown; exited",
    "it has the origin of a later shutdown": "shutdown; shutdown process; exited shutdown process",
    "it stopped for a signal that crossed": "shutdown session; signal SIGTERM; exited cancelled",
    "the first shutdown was of another version": "shutdown session @version=2; error; shutdown process; exited",
    "the recording has no commands": "exited shutdown session",
  },
});

rule("shutdown:unknown-origin", "log", {
  violated: {
    "it repeats the origin": [
      "+shutdown eclipse; !exited shutdown eclipse",
      "the shutdown's is not one of the four",
      "shutdown:origin-echoed",
    ],
    "it doesn't stop": ["!shutdown eclipse; silence 10000", EXIT, "shutdown:exits"],
  },
  holds: {
    "it leaves the origin out": "shutdown eclipse; exited",
    "it has the origin of a later shutdown": "shutdown eclipse; shutdown process; exited shutdown process",
  },
  unknown: {
    "the origin is known": "shutdown session; exited shutdown session",
    "there is no origin": "shutdown; exited",
    "it ignores a known origin's shutdown": "shutdown session; silence 10000 => shutdown:exits",
  },
});

rule("shutdown:first-wins", "log", {
  violated: {
    "the second origin is reported": [
      "+shutdown targeted; +shutdown process; +shutdown session; !exited shutdown process",
      "Expected the first origin, targeted.",
      "shutdown:origin-echoed frame:split-input",
    ],
  },
  holds: {
    "the first origin is reported": "shutdown targeted; shutdown targeted; shutdown process; exited shutdown targeted",
  },
  unknown: { "both have the same origin": "shutdown targeted; shutdown targeted; exited shutdown targeted" },
});

rule("shutdown:invalid-payload", "log", {
  violated: {
    "it gets no error": ["!shutdown 42; silence 5000", "Expected an error for this payload", "frame:survives-garbage"],
    "it is obeyed": [
      "+shutdown @payload=now; !exited",
      "The worker sent agent.exited, though nobody had asked it to stop.",
      "frame:survives-garbage exit:last-word",
    ],
    "an unknown command may have taken its error": [
      "host agent.dance; pong; !shutdown 42; error; silence 5000",
      "an error for this payload",
      "frame:survives-garbage envelope:unknown-command",
    ],
    "an unknown command before it had its own error": [
      "host agent.dance; error; pong; !shutdown 42; silence 5000",
      "this payload",
      "frame:survives-garbage",
    ],
  },
  holds: { "it gets an error": "shutdown 42; error; silence 10000" },
  unknown: { "it is of another version": "shutdown 42 @version=2; error; silence 5000" },
});

const UNSETTLED = "Expected the running turn's result before the worker stops";
const PLAINER = "shutdown:exits cancel:ends-turn turn:one-result";

rule("shutdown:settles-turn", "kit", {
  violated: {
    "it exits without the result": ["+start a; +started a; !shutdown; exit", `${UNSETTLED}, but`, PLAINER],
    "it waits for the turn": ["+start a; +started a; !shutdown; silence 10000", `${UNSETTLED} within 10 s.`, PLAINER],
    "the turn was admitted after the shutdown": ["+start a; !shutdown; +started a; exit", UNSETTLED, PLAINER],
    "a shutdown follows a lost connection": [
      "connect; disconnect; connect; +start a; !shutdown; +started a; silence 10000",
      "within 10 s",
      PLAINER,
    ],
    "it takes a lost connection for the end, and drops its turn": [
      "connect; +task; !disconnect; exited inbox-closed",
      UNSETTLED,
      PLAINER,
    ],
    "the result follows agent.exited": [
      "+start a; +started a; !shutdown; exited; result a canceled",
      UNSETTLED,
      PLAINER,
    ],
    "a turn that holds succeeds": [
      "+start a hold; started a; +shutdown; !result a",
      "the script holds until then",
      "cancel:ends-turn",
    ],
  },
  holds: { "the turn is canceled": "run a; shutdown; result a canceled; exit" },
  unknown: {
    "the turn ends by itself": "run a say:x; shutdown; result a; exit",
    "real work ends by itself": "run a; shutdown; result a; exit",
    "a turn that holds fails": "run a hold; shutdown; result a failed",
    "a signal ends the turn": "run a; signal SIGTERM; result a canceled",
    "it is interrupted": "run a; signal SIGINT; exited cancelled",
    "its connection closes, and it waits for another": "connect; run a; disconnect; silence 10000",
    "nobody reads its events": "run a; vanish; quit",
    "its late exit takes the blame": "task; shutdown; wait 10001; exit => shutdown:exits",
    "the turn has said that it is idle": "run a; shutdown; idle a; exit => turn:one-result",
  },
});
