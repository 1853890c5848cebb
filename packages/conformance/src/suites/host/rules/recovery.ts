import { isWaiting } from "../tracking/state.js";
import { judgeLaunchCounters } from "./launch-counters.js";
import { hostRules } from "./rule.js";
import { HOLD, KILL, SEND, SHORT, SPAWN, send, spawn } from "./steps.js";

export const recoveryRules = hostRules(
  {
    id: "recovery:queue-survives",
    level: "MUST",
    feature: "durable",
    text: "A host that is killed and opened again knows its agents, gives the turn that was running an outcome, and delivers every follow-up that it had accepted.",
    hint: "Write a follow-up to disk before you accept it. On opening, free a dead owner's lock, settle the running turns, and go on with each queue.",
    unseen: "The host was never killed while a follow-up waited.",
    everyTransport: true,
    scenarios: [
      { steps: [SPAWN, HOLD, SEND, SEND, KILL] },
      { steps: [SPAWN, HOLD, { ...SEND, wait: "nothing" }, KILL, SEND] },
    ],
    check: (c) => ({
      hostKilled() {
        c.addSuspect(undefined);
        for (const prompt of [...c.state.agents.values()].flatMap(({ prompts }) => prompts))
          if (isWaiting(prompt) && prompt.deliveries.length === 0) c.holdIfHandled(prompt);
      },
    }),
  },
  {
    id: "recovery:counters-survive",
    level: "MUST",
    feature: "durable",
    text: "After a restart of the host, an agent's next worker starts from the counters that the agent had reached.",
    hint: "Store the counters with each acknowledgement, and put them in the launch.",
    unseen: "No worker was launched with counters after a restart of the host.",
    scenarios: [
      { steps: [SPAWN, send({ new_run: false }), KILL, send({ new_run: false })] },
      { steps: [SPAWN, SEND, KILL, SEND] },
    ],
    check: (c) => ({
      launched({ worker }) {
        if (
          c.state.life > 0 &&
          !worker.agent.sentBadCounter &&
          judgeLaunchCounters(c, worker, ["delivery:restarts-worker"])
        )
          c.hold();
      },
    }),
  },
  {
    id: "recovery:no-double-worker",
    level: "MUST",
    feature: "durable",
    text: "After a restart, a host launches a worker for an agent only once the one from before has gone. It ends a survivor if it must.",
    hint: "Store what identifies the process before you send it anything. On opening, stop each survivor, and wait until it has gone.",
    unseen: "No worker outlived its host.",
    everyTransport: true,
    scenarios: [{ timeouts: { grace_ms: SHORT.grace_ms }, steps: [spawn({ traits: ["stubborn"] }), HOLD, SEND, KILL] }],
    check: (c) => ({
      launched({ worker }) {
        const earlier = worker.agent.workers.filter(({ life, contacted }) => life < worker.life && contacted);
        const survivor = earlier.find(({ exit, exitedEvent }) => !(exit ?? exitedEvent));
        if (survivor !== undefined)
          c.violate("Expected the agent's earlier worker to be gone first, but it is still running.", worker.spawn, [
            survivor.spawn,
          ]);
        else if (earlier.some(({ killed }) => killed)) c.hold();
      },
    }),
  },
);
