// What is special to `delegate`, and to `approve`.
import { rule, upTo } from "./harness.js";

const KIT = "kit delegate policy steer";
const FULL = { agent: "helper", prompt: "part", persona: "é", denied_tools: ["é", "€"], token_budget: 10 };
const FULL_SPAWN = `start a ${JSON.stringify({ spawn: FULL })}; started a`;
const whole = `request r spawn @payload=${JSON.stringify(FULL)}`;
const changed = (field, value) => [
  `+${FULL_SPAWN}; !${whole} ${field}=${value}`,
  `Expected the ${field} of`,
  upTo("delegate:sent"),
];

rule("delegate:sent", KIT, {
  violated: {
    "the persona is dropped": changed("persona", "-"),
    "a denied tool is dropped": changed("denied_tools", '["é"]'),
    "the token_budget is another": changed("token_budget", 20),
    "a start with a roster is refused": [
      '+start a delegates=[{"name":"helper"}]; !refuse a invalid_payload',
      "its payload is valid",
      "turn:answered",
    ],
  },
  holds: {
    "every field is passed on": `${FULL_SPAWN}; ${whole}`,
    "the worker adds a field of its own": "run a spawn; request r spawn persona=é",
    "a wait is sent": "run a await_tasks; request r await_tasks",
  },
  unknown: {
    "another request is sent first": "run a spawn; request r list",
    "a start without a roster is refused": "start a; refuse a invalid_payload => turn:answered",
  },
});

rule("approve:sent", "kit approve", {
  unknown: {
    "it asks for another kind of approval": "run a ask; request r review",
    "a start with a roster is refused":
      'start a delegates=[{"name":"helper"}]; refuse a invalid_payload => turn:answered',
  },
});

const BUDGETED = "start a budget=100; started a";
const SPAWNED = `${BUDGETED}; request r spawn tokens=1`;

rule("delegate:waits", KIT, {
  violated: {
    "a model call follows a spawn under a budget": [
      `${BUDGETED}; request q list; +request r spawn tokens=1; !nested`,
      "Expected no model call",
    ],
  },
  holds: { "the model call follows the reply": `${SPAWNED}; reply r; nested` },
  unknown: {
    "the turn has no budget": "run a; request r spawn; nested",
    "the open request is no spawn": `${BUDGETED}; request r list; nested`,
    "other progress follows the spawn": `${SPAWNED}; worker turn.progress nested_turn=true`,
    "a cancel has settled the spawn": `${SPAWNED}; cancel; nested`,
  },
});

rule("approve:waits", "log approve", {
  violated: {
    "a call starts under review": [
      "run a; request q ask; +request r review; !call rm k1",
      "its review has had no decision",
      "delegate:waits",
    ],
  },
  holds: { "the call follows the decision": "run a; request r review; reply r; call rm k1" },
  unknown: {
    "another call starts": "run a; request r review; call ls k2",
    "a question has calls of its own": 'run a; request r ask calls=[{"id":"k1"}]; call rm k1',
    "the recording has no commands": "started a; request r review; call rm k1",
  },
});

const WAITED = "run a say:é await_tasks; +request r await_tasks; +reply r";
const ANSWERED = WAITED.replaceAll("+", "");
const UNACKED = "Expected request.ack before the turn went on with the outcomes.";
const TOO_SOON = "Expected request_id to name a request that has had its reply.";
const PLAINER = upTo("delegate:takes-reply");

rule("delegate:outcomes-acked", KIT, {
  violated: {
    "the turn succeeds without an ack": [`${WAITED}; !result a output=é€€`, UNACKED, PLAINER],
    "the ack follows the text of the outcomes": [`${WAITED}; delta é; nested; !delta €€; acked r`, UNACKED, PLAINER],
    "the ack comes before the reply": ["run a; +request r await_tasks; request s list; !acked r", TOO_SOON],
    "the ack names no request": ["run a; !acked z", TOO_SOON],
  },
  holds: { "the ack comes first": `${ANSWERED}; acked r; delta é€€; result a` },
  unknown: {
    "real work may have stopped waiting": "run a; request r await_tasks; reply r; result a",
    "the wait is not the script's": "run a say:é; request r await_tasks; reply r; result a",
    "the reply has no outcomes": "run a await_tasks; request r await_tasks; reply r result.outcomes=[]; result a",
    "a reply without outcomes is acknowledged": "run a; request r spawn; reply r; acked r",
    "a cancel crossed the result": `${ANSWERED}; cancel; result a`,
    "a hook ends the turn, and the next succeeds": `${ANSWERED}; result a canceled cause=hook; idle a; turn b`,
    "the outcomes have the shape of any text":
      'run a await_tasks; request r await_tasks; reply r result.outcomes=[{"output":"ok"}]; delta before',
    "a recording may lack the request": "log delegate; run a; acked z",
    "the recording has no commands": "log delegate; started a; request r await_tasks; acked r",
  },
});

const KEPT = "Expected steer_rejected for the notice, which the task.wait withdraws";
const TAKEN = "Expected steer_rejected: the task.wait has withdrawn this notice.";
const OF_STEERS = "steer:answered delegate:responsive";
const WAITS = "run a; request r await_tasks";

rule("delegate:wait-withdraws", KIT, {
  violated: {
    "a notice in a wait gets no answer": [
      "run a; request q list; +request r await_tasks; !notice n; silence 5000",
      KEPT,
      OF_STEERS,
    ],
    "a notice that was waiting gets none": ["run a; +notice n; !request r await_tasks; silence 5000", KEPT, OF_STEERS],
    "a notice is taken after the reply": [
      "run a; request q list; +request r await_tasks; +notice n; reply r; !steered n",
      TAKEN,
    ],
  },
  holds: {
    "a notice in a wait is rejected": `${WAITS}; notice n; rejected n`,
    "a notice that was waiting is rejected": "run a; notice n; request r await_tasks; rejected n",
  },
  unknown: {
    "the steer is no notice": `${WAITS}; steer s; steered s`,
    "the request is no wait": "run a; request r spawn; notice n; steered n",
    "the notice was taken before the wait": "run a; notice n; steered n; request r await_tasks; silence 5000",
    "the notice follows the reply": `${WAITS}; reply r; notice n; steered n`,
    "the notice repeats one that was taken":
      "run a; notice n; steered n; request r await_tasks; notice n; silence 5000",
    "the notice has the wrong shape": "run a; notice n text=7; request r await_tasks; silence 5000",
    "the notice was for the turn before": "run z; notice n; end z; run a; request r await_tasks; rejected n",
    "the wait was of the turn before": `${WAITS}; end a; run b; notice n; steered n`,
    "the notice was lost with its connection": "run a; notice n; connect; request r await_tasks; silence 5000",
    "the turn ends first": `${WAITS}; notice n; wait 4000; end a; silence 4000`,
  },
});
