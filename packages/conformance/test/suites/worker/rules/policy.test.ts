import { cut, rule, upTo } from "./harness.js";

const KIT = "kit policy";
const PLAINER = upTo("policy:accepted");
const TO_ITS_END = "Expected the turn to go on to the end of its script.";
/** A first turn, which shows that the worker reports its calls. */
const REPORTS = "run z tool:rm; call rm; done; end z";

rule("policy:accepted", KIT, {
  violated: {
    "a start with a policy is refused": [
      "+start a policy={}; !refuse a invalid_payload",
      "its payload is valid",
      "turn:answered",
    ],
    "a turn with a policy fails": ["+start a say:x policy={}; started a; !result a failed", TO_ITS_END, PLAINER],
    "a step of this capability ends the turn": [
      "+start a say:x say_persona; started a; !result a canceled",
      TO_ITS_END,
      PLAINER,
    ],
    "a tool's call fails the script": ["+start a tool:rm; started a; !result a failed", TO_ITS_END, PLAINER],
    "a model's turn fails without a call": [
      "model policy; +start a use_tokens:1 tool:rm*0; started a; !result a failed",
      TO_ITS_END,
      PLAINER,
    ],
    "the turn outlasts its sleeps and its tools": [
      '+start a sleep:200 {"tool":"rm","times":3,"ms":100}; !started a; silence 5500',
      "Expected the turn's result within 5.5 s.",
      PLAINER,
    ],
  },
  holds: {
    "a start with a policy is admitted": "start a policy={}; started a",
    "the policy was sent before agent.ready": "spawn; start a policy={}; ready; started a",
    "a script of this capability succeeds": "run a use_tokens:1 say:é; result a output=x",
  },
  unknown: {
    "the turn has no policy": "run a say:x; result a failed",
    "the turn is a launch task": "task; result task",
    "the worker doesn't list policy": "kit; start a say:x policy={}; started a; result a failed",
    "the worker doesn't act out scripts": "unscripted policy; run a use_tokens:1; result a failed",
    "the script holds": "run a use_tokens:1 hold; silence 9000; result a failed",
    "the script fails": "run a use_tokens:1 fail; result a failed",
    "the script waits for a steer": "run a use_tokens:1 await_steer; silence 9000",
    "the turn has taken a steer":
      "kit policy steer; run a use_tokens:1; steer s; steered s; silence 9000; result a failed",
    "the turn is canceled": "run a use_tokens:1; wait 4000; cancel; silence 4000; result a canceled",
    "the worker is stopping": "run a use_tokens:1; shutdown; result a canceled",
    "a cancel for another turn may have ended it": "run a use_tokens:1; cancel z; result a failed",
    "a hook ends the turn": "run a use_tokens:1; result a canceled cause=hook",
    "a budget of the worker's own ends the turn": "run a use_tokens:1; result a canceled cause=budget",
    "an agent fails on a tool that it doesn't have": "model policy; run a tool:rm; result a failed",
    "the status is no known one": "run a use_tokens:1; result a done => envelope:payload",
    "a start without a policy is refused": "start a; refuse a invalid_payload => turn:answered",
  },
});

rule("policy:denied-tools", KIT, {
  violated: {
    "a denied tool is called": ["+start a denied=ls,rm; started a; !call rm", "the turn's policy denies it"],
  },
  holds: {
    "a worker that reports calls leaves the tool out": `${REPORTS}; start a tool:rm denied=rm; started a; result a`,
    "it shows only later that it reports calls": `start a tool:rm denied=rm; started a; end a; ${REPORTS}`,
    "real work calls other tools": "start a denied=rm; started a; call rmdir; result a",
  },
  unknown: {
    "the worker may report no calls": "start a tool:rm denied=rm; started a; call ls; result a",
    "nothing is denied": REPORTS,
    "the script asks for it no times": `${REPORTS}; start a tool:rm*0 denied=rm; started a; result a`,
    "the turn is canceled": `${REPORTS}; start a tool:rm denied=rm; started a; cancel; result a canceled`,
    "real work calls no tool": "start a denied=rm; started a; result a",
    "real work has no deny list": "start a policy={}; started a; call rm; result a",
    "a launch task calls a tool": "task; call rm; result task",
    "the call is an earlier turn's":
      "turn z; start a denied=rm; started a; call rm @turn_id=t-z => turn:quiet-after-result",
  },
});

rule("policy:denial-continues", KIT, {
  violated: {
    "the turn fails": [
      "+start a tool:rm denied=rm; started a; !result a failed",
      "to go on without the denied tool.",
      PLAINER,
    ],
    "the turn hangs": [
      "+start a tool:rm denied=rm; !started a; silence 5000",
      "Expected the turn's result within 5 s.",
      PLAINER,
    ],
  },
  holds: { "the turn succeeds": "start a tool:rm tool:rm*0 denied=rm; started a; result a" },
  unknown: { "the script asks for another tool": "start a tool:ls denied=rm; started a; result a" },
});

const NEAR = "start a tool:rm denied=r; started a";

rule("policy:exact-names", KIT, {
  violated: {
    "a prefix denies a tool": [
      `${REPORTS}; +${NEAR}; !result a`,
      "no name in denied_tools is its own",
      `${PLAINER} policy:one-turn policy:denial-continues`,
    ],
  },
  holds: { "the tool is called": `${NEAR}; call rm; result a` },
  unknown: {
    "nothing is denied": `${REPORTS}; start a tool:rm policy.denied_tools=[]; started a; result a`,
    "the worker may report no calls": `${NEAR}; call ls; result a`,
    "the turn is canceled": `${REPORTS}; ${NEAR}; cancel; result a`,
    "a hook ends the turn": `${REPORTS}; ${NEAR}; result a canceled cause=hook`,
    "the prompt is no script": `${REPORTS}; start a denied=r; started a; result a`,
  },
});

const calls = (count) => "call rm; ".repeat(count);
const TWO_AT_ONCE = "start a policy.max_tool_concurrency=2; started a";

rule("policy:concurrency", KIT, {
  violated: {
    "a third call joins two": [
      `+${TWO_AT_ONCE}; ${calls(2)}!call rm`,
      "at most 2 tool calls at once, but this makes 3.",
    ],
    "a ninth call joins eight": [`+start a policy={}; started a; ${calls(8)}!call rm`, "at most 8 tool calls at once"],
    "a stray tool.finished makes no room": [`+${TWO_AT_ONCE}; done; ${calls(2)}!call rm @turn_id=t-a`, "this makes 3."],
  },
  holds: { "the third call waits for a place": `${TWO_AT_ONCE}; ${calls(2)}done; call rm; result a` },
  unknown: {
    "all the calls fit at once": `${TWO_AT_ONCE}; ${calls(2)}done; result a`,
    "the turn has no policy": `run a; ${calls(9)}result a`,
  },
});

const PERSONA = "policy.persona=€é";
const asked = (result) => `start a say_persona ${PERSONA}; started a; ${result}`;

rule("policy:persona", KIT, {
  violated: {
    "it says something else": [`+${asked("!result a output=é€")}`, "Expected the output to have the persona", PLAINER],
  },
  holds: { "the persona is in what it says": asked("result a output=Be€é.") },
  unknown: {
    "the script doesn't ask": `start a say:x ${PERSONA}; started a; result a output=x`,
    "the prompt is no script": `start a ${PERSONA}; started a; result a output=x`,
    "there is no persona": "run a say_persona; result a output=x",
    "the persona has the shape of any text": "start a say_persona policy.persona=Bob; started a; result a output=x",
    "the output was cut": asked(`result a output=${cut("x")}`),
    "the cap has no room for a marker": `kit policy max_output_bytes=21; ${asked("result a output=x")}`,
    "the output is too long to compare": asked(`result a output=${"x".repeat(8192)}`),
    "a hook ends the turn": asked("result a canceled cause=hook output=x"),
    "a cancel crossed the result": asked("cancel; result a output=x"),
  },
});

const HAD_DENIES = "start y denied=ls,rm; started y; end y";
const HAD_PERSONA = `start y ${PERSONA}; started y; end y`;
const HAD_BUDGET = "start y budget=50; started y; result y tokens=0; idle y";

rule("policy:one-turn", KIT, {
  violated: {
    "a tool stays denied": [
      `${REPORTS}; +${HAD_DENIES}; turn x; +start a tool:rm tool:cp; started a; !result a`,
      "the earlier turn's denied_tools not to bind this one.",
      PLAINER,
    ],
    "a persona stays": [
      `+${HAD_PERSONA}; +start a say_persona; started a; !result a output=€é`,
      "the earlier turn's persona not",
      PLAINER,
    ],
    "a budget stays": [
      `+${HAD_BUDGET}; +start a use_tokens:51; started a; !result a canceled cause=budget`,
      "the earlier turn's token_budget not",
      PLAINER,
    ],
  },
  holds: {
    "the tool is called again": `${HAD_DENIES}; run a tool:rm; call rm; result a`,
    "the persona is gone": `${HAD_PERSONA}; run a say_persona; result a output=x`,
    "the turn passes the old budget": `${HAD_BUDGET}; run a use_tokens:51; result a`,
  },
  unknown: {
    "no earlier turn had a policy": `${REPORTS}; run a say_persona use_tokens:51 tool:rm; result a output=x`,
    "a tool is left out that was never denied": `${REPORTS}; ${HAD_DENIES}; run a tool:cp; result a`,
    "the turn has the same persona of its own": `${HAD_PERSONA}; ${asked("result a output=€é")}`,
    "the turn has a budget of its own": `${HAD_BUDGET}; start a use_tokens:51 budget=60; started a; result a tokens=51`,
    "the turn keeps within the old budget": `${HAD_BUDGET}; run a use_tokens:50; result a`,
    "the host cancels it for a budget": `${HAD_BUDGET}; run a use_tokens:51; cancel; result a canceled cause=budget`,
  },
});
