import type { Worker } from "../tracking/state.js";
import type { HostChecker } from "./rule.js";

/**
 * Judges the counters in a new worker's launch, if the host passes any. They can't be lower than those of the last
 * turn that the host has shown as a success, nor higher than the number of starts. Returns whether it saw right ones.
 */
export function judgeLaunchCounters(c: HostChecker, { agent, launch, spawn }: Worker, also: string[]): boolean {
  const starts = agent.prompts.flatMap(({ deliveries }) => deliveries);
  const known = starts.findLast(({ counts, prompt }) => prompt?.succeeded && counts?.lifetime !== undefined);
  if (launch?.lifetime_turns === undefined || known?.prompt === undefined) return false;
  const { lifetime_turns: lifetime, current_run_turns: run = 0 } = launch;
  const { lifetime: least = 0, run: leastRun = 0 } = known.counts ?? {};
  const later = agent.prompts.slice(agent.prompts.indexOf(known.prompt) + 1);
  const notices = agent.workers.flatMap(({ deliveries }) => deliveries).filter(({ prompt }) => prompt === undefined);
  const sameRun = ![...later, ...notices].some(({ newRun }) => newRun);
  const most = agent.prompts.length + starts.length + notices.length;
  if (lifetime >= least && lifetime <= most && run <= most && (!sameRun || run >= leastRun)) return true;
  const detail = `Expected the new worker to start from the agent's counters. They had reached lifetime_turns ${least} and current_run_turns ${leastRun}, and its launch has ${lifetime} and ${run}.`;
  c.violateAndContinue(detail, spawn, [known.ack], { also });
  return false;
}
