import type { HostScenario } from "@turnwire/protocol/files";
import type { Trial } from "../../../engine/search.js";
import { cleanUpOnExit } from "../../../process/cleanup.js";
import { LiveHost } from "./live-host.js";
import type { HostContext } from "./options.js";
import { HostPerformer } from "./perform.js";

/** What one scenario showed of a host. */
export interface HostTrial extends Trial<HostScenario> {
  readonly launched: boolean;
  /** How many prompts the host accepted, and how many of them it showed as a success. */
  readonly accepted: number;
  readonly succeeded: number;
}

/** Runs one scenario with a driver and a folder of its own, and leaves no process or file behind. */
export async function runHostScenario(context: HostContext, scenario: HostScenario): Promise<HostTrial> {
  const host = new LiveHost(context, scenario);
  const cleanUp = cleanUpOnExit(() => host.dispose());
  try {
    await host.server.open();
    await host.open();
    const performer = new HostPerformer(context, host);
    for (const step of scenario.steps) if (host.active) await performer.perform(step);
    if (host.active) host.server.release();
    if (host.active) await host.settle();
    if (host.active) await performer.perform({ do: "close" });
  } finally {
    await host.killAll();
    cleanUp();
  }
  if (host.timedOutEarly) context.onEarlyTimeout?.(scenario);
  const { recorder, judge } = host.timeline;
  const agents = [...judge.state.agents.values()];
  const prompts = agents.flatMap((agent) => agent.prompts);
  return {
    scenario,
    findings: recorder.finish(),
    lines: recorder.lines,
    stderr: context.redact ? "" : host.stderr,
    waitRanOut: host.waitRanOut,
    waitCutShort: host.waitCutShort,
    // A host may limit how many agents it has, and a batch has more of them than any of its members.
    cutShort: host.timedOutEarly || agents.some(({ prompts: [first] }) => first?.refused !== undefined),
    launched: agents.some(({ workers }) => workers.length > 0),
    accepted: prompts.filter(({ handle }) => handle !== undefined).length,
    succeeded: prompts.filter((prompt) => prompt.succeeded).length,
  };
}
