import { NOT_LOST, rule } from "./harness.js";

const REPLAYING = "spawn, boot capabilities=[replay], run p1, message.delta delta=One seq=3, restart";
const ATTACHED = `${REPLAYING}, agent.attach after=3`;

rule("recovery:replay", {
  beside: [NOT_LOST],
  holds: {
    "when the turn ends well after the attach": `${ATTACHED}, result, exit, shows p1 succeeded`,
  },
  unknown: {
    "for a worker that doesn't list replay": "running, restart, exit, shows p1 failed",
    "when the worker dies, and its text counts once": `${ATTACHED}, exit, shows p1 failed output=One`,
  },
  violated: {
    "when the result before the exit is lost": [
      `${ATTACHED}, result, exit, shows p1 failed`,
      /status that the worker gave before it exited/,
      "shows < result",
    ],
    "when a delta counts twice": [`${ATTACHED}, exit, shows p1 failed output=OneOne`, /count once/, "shows < ack"],
  },
});

const METERED = "open tree=true a1.token_budget=1000, spawn, boot capabilities=[policy,meter], run p1 budget=1000";

rule("tree:metered-loss", {
  violated: {
    "when a worker that lists meter gets no ceiling": [METERED, /token_ceiling to be 1000, but it is missing/, "start"],
  },
  unknown: { "for a worker that doesn't list meter": "root a1.token_budget=1000, exit, shows p1 failed" },
});

const CONTINUED = "root, task t1, t1:finish output=One, task.send t1 m1, reply, t1:turn m1, task.wait t1";

rule("tree:outcome-complete", {
  unknown: {
    "when a continued task's outcome covers both turns": `${CONTINUED}, reply outcomes=[t1:succeeded:OneDone.]`,
  },
  noted: {
    "when it leaves out the turn that the parent has not heard of": [
      `${CONTINUED}, reply outcomes=[t1]`,
      /cover the turns that the parent has not heard of/,
      "reply#3 < t1:result, t1:result#2",
      ["tree:outcome-once"],
    ],
    "when the parent gets both outcomes at once": [
      `${CONTINUED}, reply outcomes=[t1:succeeded:One,t1]`,
      /one outcome for each task/,
      "reply#3",
    ],
    "when the value is dropped": ["root, task t1, t1:finish value=0, collect t1", /last value/, "reply#2 < t1:result"],
  },
});
