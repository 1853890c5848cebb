import { textOf } from "../../../base/json.js";
import { type Delivery, isWaiting, runningTurn } from "../tracking/state.js";
import { judgeLaunchCounters } from "./launch-counters.js";
import { hostRules } from "./rule.js";
import { CRASH, HOLD, KILL, SAME_RUN, SEND, SHORT, SPAWN, send, spawn } from "./steps.js";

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
    scenarios: [{ steps: [SPAWN, SAME_RUN, KILL, SAME_RUN] }, { steps: [SPAWN, SEND, KILL, SEND] }],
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
  {
    id: "recovery:replay",
    level: "MUST",
    feature: "replay",
    text: "After a restart, a host attaches to a worker that lists `replay`, and its turn goes on. The host drops the events that it already has, and reads the connection to its end even after a write to it has failed.",
    hint: "Store the last seq with the events, and skip each event up to it. When a write fails, stop writing but go on reading.",
    unseen: "No worker that lists replay outlived its host.",
    scenarios: [
      { transport: "inbox", steps: [spawn({ traits: ["replay"] }), send({ act: "hold-and-die" }), KILL] },
      { transport: "inbox", steps: [spawn({ traits: ["replay"] }), HOLD, KILL, CRASH] },
    ],
    check(c) {
      /** The text that each turn has streamed, and the turns whose host was killed. */
      const streamed = new WeakMap<Delivery, string>();
      const survivors = new WeakSet<Delivery>();
      return {
        output({ worker: { open }, payload: { delta } }) {
          if (open && c.state.driven) streamed.set(open, (streamed.get(open) ?? "") + (textOf(delta) ?? ""));
        },
        hostKilled({ line }) {
          for (const worker of [...c.state.agents.values()].flatMap(({ workers }) => workers)) {
            const turn = runningTurn(worker);
            if (turn === undefined || worker.exit || !worker.capabilities?.includes("replay")) continue;
            survivors.add(turn);
            c.addSuspect(turn.prompt);
            c.expect({
              from: line,
              expected: "the next host to send agent.attach to the worker",
              met: () => worker.life === c.state.life,
              proves: () => false,
              blocked: () => c.state.down,
            });
          }
        },
        outcome({ prompt, line, status, output }) {
          const turn = prompt.deliveries.findLast((delivery) => survivors.has(delivery));
          if (turn === undefined || prompt.withdrawn) return;
          // The output may have the turn's own text once, and not that of an earlier turn.
          const isRepeated = (other: Delivery): boolean => {
            const text = streamed.get(other);
            return Boolean(text && output && output.split(text).length > (other === turn ? 2 : 1));
          };
          if (turn.result !== undefined && turn.result.status !== status)
            c.violate("Expected the status that the worker gave before it exited.", line, [turn.result.line]);
          else if (turn.worker.deliveries.some(isRepeated))
            c.violate("Expected the text of an event that was sent again to count once.", line, [turn.ack]);
          else if (turn.result !== undefined) c.hold();
        },
      };
    },
  },
);
