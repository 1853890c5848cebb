import { type HostState, isWaiting, type Prompt, type Worker } from "../tracking/state.js";
import { isAtWork, slotsAreFull } from "../tracking/tree.js";
import type { HostObligation } from "./rule.js";

/** The time for an outcome allows for this many restarts, since a host may pause before each. */
const RESTARTS = 3;

/** The host owes a prompt an outcome. Its time runs only while no worker and no earlier prompt holds it up. */
export function outcomeObligation(state: HostState, prompt: Prompt): Omit<HostObligation, "expected"> {
  const { agent, deliveries } = prompt;
  return {
    from: prompt.request,
    context: () => [...deliveries.flatMap(({ line, ack, result }) => [line, ack, result?.line]), agent.shown?.line],
    met: () => prompt.outcome !== undefined,
    proves: () => false,
    needsStatus: true,
    blocked() {
      const tasks = deliveries.at(-1)?.waiting ? state.members.get(agent)?.tasks : undefined;
      if (tasks?.some((task) => isAtWork(state, task))) return true;
      // The result of a resumable turn's earlier worker was only a pause.
      if (deliveries.some((one) => one.result && (!one.resume || one === deliveries.at(-1)))) return false;
      const ahead = agent.prompts.slice(0, agent.prompts.indexOf(prompt));
      return ahead.some(isWaiting) || slotsAreFull(state) || state.liveWorkers(agent).some(keepsHostWaiting);
    },
    limitMs() {
      const { restart_ms = 0, drain_ms = 0, ready_ms = 0 } = state.timeouts;
      const survivor = agent.workers.some(({ life, exit, killed }) => life < state.life && (killed || !exit));
      // A launch that the host gives up on may be over before the kit sees anything of it.
      const unseen = agent.workers.some(({ ready, killed }) => killed && !ready) ? RESTARTS * ready_ms : 0;
      return 2 * state.timeoutMs + RESTARTS * restart_ms + drain_ms + unseen + (survivor ? state.graceMs : 0);
    },
  };
}

function keepsHostWaiting({ ready, open, shutdown, urgedToExit }: Worker): boolean {
  const givenUp = open?.ack === undefined && open?.prompt?.outcome !== undefined;
  return ready === undefined || (open !== undefined && !givenUp) || (shutdown ?? urgedToExit) !== undefined;
}
