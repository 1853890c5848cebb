// The rules that `delegate` and `approve` share.
import { rule, upTo } from "./harness.js";

const AREAS = [
  { area: "delegate", step: "spawn", other: "ask", echo: "k€", field: "prompt" },
  { area: "approve", step: "ask", other: "spawn", echo: "answer_question", field: "question" },
];

for (const { area, step, other, echo, field } of AREAS) {
  const [KIT, MODEL, LOG] = ["kit", "model", "log"].map((source) => `${source} delegate approve`);
  const twin = (name) => (area === "approve" ? `delegate:${name}` : "");
  const STARTED = `start a say:é ${step} say:😀; started a`;
  const ASKED = `${STARTED}; request r ${step}`;
  const MARKED = `${STARTED}; +request r ${step}`;
  const REAL = `run a; request r ${step}`;
  const SENT = upTo(`${area}:sent`);

  rule(`${area}:sent`, KIT, {
    violated: {
      "the request never comes": [
        `+start a sleep:500 ${step}; !started a; silence 5500`,
        "Expected the request of the script's next step within 5.5 s.",
        SENT,
      ],
      "the turn succeeds without it": [`+${STARTED}; !result a`, "but the turn ended without it", SENT],
      "the turn fails before it": [`+${STARTED}; !result a failed`, "Expected the turn to go on to its request.", SENT],
      "the payload has changed": [
        `+${STARTED}; !request r ${step} ${field}=é`,
        `Expected the ${field} of the script's step.`,
        SENT,
      ],
    },
    holds: {
      "the request has the step's payload": `${ASKED}; silence 9000`,
      "a model's agent words it anew": `${MODEL}; ${STARTED}; request r ${step} ${field}=é`,
      "an earlier turn sent the same": `run z; request q ${step}; reply q; end z; ${ASKED}`,
    },
    unknown: {
      "the request is of real work": REAL,
      "the request is of the other capability": `run a ${other}; request r ${other}`,
      "the script asks for nothing": `run a hold; request r ${step}`,
      "a model's agent offers no such tool": `${MODEL}; ${STARTED}; result a`,
    },
  });

  const OF_A_TURN = `turn:answered envelope:complete ${twin("in-turn")}`;

  rule(`${area}:in-turn`, KIT, {
    violated: {
      "no turn has started": [`!request r ${step}`, "Expected no request: no turn is running.", OF_A_TURN],
      "the turn has ended": [`turn y; turn z; run a; +result a; !request r ${step}`, "no turn is running", OF_A_TURN],
      "the envelope has no turn_id": [
        `+run a; !request r ${step} @turn_id=-`,
        "Expected the running turn's turn_id",
        OF_A_TURN,
      ],
    },
    holds: {
      "it has the running turn's id": REAL,
      "the turn has no id to compare with": `start a; started a turn_id=-; request r ${step} => envelope:payload`,
    },
    unknown: { "the request is of the other capability": `run a; request r ${other}` },
  });

  rule(`${area}:waits`, KIT, {
    violated: {
      "the turn ends without the reply": [
        `${MARKED}; !result a`,
        "its request has had no reply",
        `${upTo(`${area}:waits`)} ${area}:resent`,
      ],
      "it gives up on its third request": [
        `run a ${step} ${step} ${step}; request p ${step}; reply p; request q ${step}; reply q; +request r ${step}; !result a failed`,
        "Expected the turn to wait",
        `${upTo(`${area}:waits`)} ${area}:resent`,
      ],
    },
    holds: { "the reply comes first": `${REAL}; wait 9000; reply r` },
    unknown: {
      "real work no longer wants the reply": `${REAL}; result a`,
      "a hook ends the turn": `${ASKED}; result a canceled cause=hook`,
      "a budget of the worker's own ends the turn": `${ASKED}; result a canceled cause=budget`,
      "the reply is to the other capability": `run a; request r ${other}; reply r`,
      "the reply follows a cancel": `${REAL}; cancel; reply r`,
      "the reply is of another version": `${ASKED}; reply r @version=2; error; result a failed`,
    },
  });

  const TAKES = upTo(`${area}:takes-reply`);

  rule(`${area}:takes-reply`, KIT, {
    violated: {
      "the turn hangs": [`+${MARKED}; !reply r; silence 5000`, "Expected the turn's result within 5 s.", TAKES],
      "its third request never comes": [
        `+start a ${step} ${step} ${step}; started a; request p ${step}; reply p; +request q ${step}; !reply q; silence 5000`,
        "the request of the script's next step",
        TAKES,
      ],
      "the turn fails": [`+${MARKED}; +reply r; !result a failed`, "Expected the turn to go on with the reply.", TAKES],
      "the output lacks the reply": [
        `+${MARKED}; +reply r; !result a output=é😀`,
        "what the script's step says of each reply",
        TAKES,
      ],
      "the output has only what precedes a persona": [
        `+start a say:é say_persona ${step}; started a; +request r ${step}; +reply r; !result a output=é`,
        "says of each reply",
        TAKES,
      ],
    },
    holds: {
      "the output has the reply in its place": `${ASKED}; reply r; result a output=é${echo}😀`,
      "the turn shows no output": `${ASKED}; reply r; result a`,
      "a model goes on, whatever the reply says": `${MODEL}; ${ASKED}; reply r; result a output=x`,
    },
    unknown: {
      "the turn goes on to hold": `run a ${step} hold; request r ${step}; reply r; silence 9000`,
      "the reply has the wrong shape": `${ASKED}; reply r result=7; silence 9000`,
    },
  });

  rule(`${area}:refusal-continues`, KIT, {
    violated: {
      "the turn fails": [
        `+${MARKED}; +refusal r; !result a failed`,
        "to go on after the refusal.",
        upTo(`${area}:refusal-continues`),
      ],
      "the output lacks the code": [
        `+${MARKED}; +refusal r; !result a output=é😀`,
        "says of each reply",
        upTo(`${area}:refusal-continues`),
      ],
    },
    holds: { "the turn says the code, and succeeds": `${ASKED}; refusal r; result a output=équeue_full😀` },
    unknown: { "the request is granted": `${ASKED}; reply r; result a` },
  });

  const NO_ERROR = "Expected no error for a reply that no request waits for.";
  const BEFORE_STRAY = upTo(`${area}:takes-reply`);

  rule(`${area}:stray-reply`, `kit ${area}`, {
    violated: {
      "an idle worker sends an error": [
        "wait 3000; +reply z; ping; wait 4999; !error",
        NO_ERROR,
        `${BEFORE_STRAY} ${twin("stray-reply")}`,
      ],
      "a turn that waits for another sends one": [
        `${REAL}; +reply z; !error`,
        NO_ERROR,
        `${BEFORE_STRAY} ${twin("stray-reply")}`,
      ],
      "it goes deaf": ["+reply z; !ping; silence 5000", "agent.heartbeat", "ping:answered"],
    },
    holds: {
      "it goes on": "reply z; pong",
      "a second reply is ignored": `${REAL}; reply r; reply r; pong`,
      "a reply after the cancel is ignored": `${REAL}; cancel; reply r; pong`,
      "an error comes after it has gone on": "reply z; pong; error",
    },
    unknown: {
      "an error comes with no reply": "error",
      "the error comes much later": "reply z; wait 5000; error",
      "the error may be of a turn at work": "run a; reply z; error",
      "the error may be of a turn that is being canceled": `${REAL}; cancel; reply z; error`,
      "the error may be of a start on its way": "start a; reply z; error",
      "the error may be for a later command": "reply z; cancel reason=7; error",
      "the error may be for a blank line": 'reply z; raw host ""; error',
      "the reply has the wrong shape": "reply z result=7; error; pong",
    },
  });

  const DOUBTED = twin("responsive");
  const NOT_CANCELED = "Expected the status canceled: the turn was waiting for a reply.";
  const OF_ENDING = `${upTo(`${area}:waits`)} shutdown:settles-turn ${DOUBTED}`;
  const UNSETTLED = "shutdown:settles-turn shutdown:exits cancel:ends-turn turn:one-result";

  rule(`${area}:responsive`, KIT, {
    violated: {
      "a ping gets no answer": [`+${REAL}; !ping; silence 5000`, "agent.heartbeat", `ping:answered ${DOUBTED}`],
      "a ping that crossed the request gets none": [
        `+run a; !ping; request r ${step}; silence 5000`,
        "agent.heartbeat",
        `ping:answered ${DOUBTED}`,
      ],
      "a cancel is not obeyed": [
        `+start a; +started a; request r ${step}; !cancel; silence 5000`,
        "after this cancel",
        `cancel:ends-turn turn:one-result ${DOUBTED}`,
      ],
      "a shutdown is not obeyed": [
        `+start a; +started a; request r ${step}; !shutdown; silence 10000`,
        "before the worker stops",
        `${UNSETTLED} ${DOUBTED}`,
      ],
      "a canceled turn fails": [`${MARKED}; +cancel; !result a failed`, NOT_CANCELED, OF_ENDING],
      "a turn succeeds at the shutdown": [`${MARKED}; +shutdown; !result a`, NOT_CANCELED, OF_ENDING],
    },
    holds: {
      "a cancel ends the wait": `${REAL}; cancel; result a canceled`,
      "a shutdown ends the wait": `${REAL}; shutdown; result a canceled`,
    },
    unknown: {
      "the reply came before the cancel": `${REAL}; reply r; cancel; result a canceled`,
      "the request was an earlier turn's": `${REAL}; end a; run b; cancel; result b canceled`,
      "the request is of the other capability": `run a; request r ${other}; cancel; result a canceled`,
      "real work ends by itself": `${LOG}; ${REAL}; cancel; result a`,
      "a signal ends the wait": `${REAL}; signal SIGTERM; result a canceled`,
      "the cancel has the wrong shape": `${REAL}; cancel reason=7; result a canceled`,
      "the status is no known one": `${ASKED}; cancel; result a done => envelope:payload`,
    },
  });

  const AGAIN = "Expected the open request again, with its message_id";
  const OPEN = `connect; run a; +request r ${step}`;
  const COPY = `request r ${step}`;

  rule(`${area}:resent`, KIT, {
    violated: {
      "no copy comes": [`${OPEN}; !connect; silence 5000`, AGAIN, twin("resent")],
      "no copy comes for a third connection": [
        `${OPEN}; connect; ${COPY}; !connect; silence 5000`,
        AGAIN,
        twin("resent"),
      ],
      "the old event is only replayed": [
        `kit ${area} replay; ${OPEN}; !connect; attach 2; again 3; silence 5000`,
        AGAIN,
        `${twin("resent")} replay:resends replay:attach-channel`,
      ],
      "only another request comes again": [
        `${OPEN}; request s ${step}; !connect; request s ${step}; silence 5000`,
        AGAIN,
        twin("resent"),
      ],
    },
    holds: {
      "a copy comes": `connect; ${REAL}; connect; ${COPY}; silence 5000`,
      "the copy is on record before the connection": `connect; ${REAL}; ${COPY}; connect; silence 5000`,
      "the copy has a new seq": `kit ${area} replay; connect; ${REAL}; connect; ${COPY}`,
    },
    unknown: {
      "the connection is the first": `${REAL}; connect; silence 5000`,
      "the connection fails": `connect; connect; ${REAL}; disconnect; connect ENOENT; silence 5000`,
      "the reply comes first": `connect; ${REAL}; connect; reply r; silence 5000`,
      "a cancel settles it": `connect; ${REAL}; connect; wait 4000; cancel; silence 4000`,
      "the turn ends": `connect; ${REAL}; connect; end a; silence 5000`,
    },
  });
}
