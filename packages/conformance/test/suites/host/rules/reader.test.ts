import { NOT_LOST, rule } from "./harness.js";

const despite = (steps) => `running, ${steps}, finish, shows p1 succeeded`;

for (const [id, oddity, harmless] of [
  ["reader:survives-garbage", "line worker garbage", "line worker, line worker x fault=too-long"],
  ["reader:unknown-event", "made.up", "line worker garbage"],
  ["reader:split-output", "beat split=true", "beat split=false"],
  ["reader:large-line", "beat bytes=65537", "beat bytes=65536"],
]) {
  rule(id, {
    beside: [NOT_LOST],
    holds: { [`when a turn ends well after "${oddity}"`]: despite(oddity) },
    unknown: { [`after "${harmless}"`]: despite(harmless), "when it comes between turns": `rested, ${oddity}` },
    blamed: { "suspected when the turn goes wrong": [`running, ${oddity}, shows p1 failed`, [id, NOT_LOST]] },
  });
}

rule("reader:last-line", {
  beside: [NOT_LOST],
  holds: { "when a result just before the exit is shown": "running, result, exit, shows p1 succeeded" },
  unknown: {
    "when the worker was idle first": "running, finish, exit, shows p1 succeeded",
    "when the worker was killed": "running, result, killed, shows p1 succeeded",
    "when the worker sent agent.exited": "running, result, agent.exited, exit, shows p1 succeeded",
  },
  blamed: {
    "suspected when that result is missed": ["running, result, exit, shows p1 failed", ["reader:last-line", NOT_LOST]],
    "not suspected without a result": ["running, exit", [NOT_LOST]],
  },
});

rule("reader:drains-stderr", {
  beside: [NOT_LOST],
  holds: { "when the turn ends well": despite("stderr") },
  unknown: {
    "when the worker only writes again": "running, stderr, beat",
    "when the worker exits": "rested, stderr, exit",
    "when the host is killed": "rested, stderr, restart",
  },
  owed: {
    "while the worker is silent": [
      "running, stderr",
      {
        expected: "the host to read the worker's standard error, but the worker is still blocked on it",
        limitMs: 2000,
      },
      "stderr",
    ],
  },
});
