import { NOT_LOST, rule } from "./harness.js";

const QUEUE = "recovery:queue-survives";

rule(QUEUE, {
  beside: [NOT_LOST],
  holds: {
    "when a follow-up that waited is delivered":
      "running, send p2, restart, exit, shows p1 failed, boot, turn p2, shows p2 succeeded",
  },
  unknown: {
    "when only a running turn outlives the host": "running, result, restart, shows p1 succeeded",
    "for a follow-up that had not been accepted": "rested, send p2 answer=later, restart, answer turn=p2",
    "for a follow-up that had been withdrawn": "spawn, stop, restart, boot, turn p1, shows p1 succeeded",
  },
  blamed: {
    "suspected of a prompt that waited": ["spawn, restart", [QUEUE, NOT_LOST]],
    "suspected of any later prompt": ["rested, restart, a2:spawn", [QUEUE, NOT_LOST]],
    "suspected when the host can't be opened again": ["rested, driver-kill, open answer=refused", [QUEUE]],
  },
});

rule("recovery:no-double-worker", {
  holds: { "when the survivor is killed first": "running, exit, boot, start p1, restart, killed, launch" },
  unknown: {
    "when the earlier worker went by itself": "running, restart, exit, launch",
    "when the earlier worker has sent agent.exited": "running, restart, agent.exited, launch",
    "when the host had not reached the earlier worker": "spawn, boot, restart, launch",
    "when the host has shown no result of a prompt at launch":
      "spawn, launch task=p1, shows p1 failed, restart, launch",
    "for a launch by the host that was killed": "running, driver-kill, launch",
    "without a restart": "running, killed, launch",
  },
  violated: {
    "by a launch beside a survivor": [
      "running, restart, launch",
      /^Expected the agent's earlier worker to be gone/,
      "launch#2 < launch",
    ],
    "by a launch beside a survivor whose result was shown": [
      "spawn, launch task=p1, ready, ack, result, shows p1 succeeded, restart, launch",
      "Expected the agent's earlier worker to be gone first, but it is still running.",
      "launch#2 < launch",
    ],
  },
});
