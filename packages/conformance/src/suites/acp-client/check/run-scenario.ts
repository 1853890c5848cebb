import type { AcpClientScenario } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { Trial } from "../../../engine/search.js";
import { cleanUpOnExit } from "../../../process/cleanup.js";
import { LiveClient } from "./live-client.js";
import type { ClientContext } from "./options.js";

/** The kit's agent has waits of its own, which a very short timeout must not cut off. */
const MIN_SILENCE_MS = 3000;

/** What one scenario showed of a client. */
export interface ClientTrial extends Trial<AcpClientScenario> {
  readonly startedAgent: boolean;
  readonly prompted: boolean;
  readonly exited: boolean;
  /** The params of its `initialize`. */
  readonly offer: Fields;
}

/** Runs the client once, and leaves no process or file behind. */
export async function runClientScenario(context: ClientContext, scenario: AcpClientScenario): Promise<ClientTrial> {
  let client: LiveClient | undefined;
  const cleanUp = cleanUpOnExit(() => client?.dispose());
  try {
    const live = await context.startGate(async () => {
      const started = new LiveClient(context, scenario);
      client = started;
      await started.start();
      const { timeline } = started;
      await timeline.clock.until(
        () => started.agents.length > 0 || started.exited || !timeline.active,
        silenceMs(context),
      );
      return started;
    });
    const end = await runToEnd(context, live);
    const { recorder } = live.timeline;
    const offers = live.agents.map(({ serial }) => recorder.judge.stateOf(serial).conversation.clientOffer);
    live.timeline.end();
    return {
      scenario,
      findings: recorder.finish(),
      lines: recorder.lines,
      stderr: context.redact ? "" : live.stderr,
      waitRanOut: end === "overdue",
      waitCutShort: end === "known-fault",
      startedAgent: live.agents.length > 0,
      prompted: live.prompted,
      exited: live.exited,
      offer: Object.assign({}, ...offers),
    };
  } finally {
    await client?.killAll();
    cleanUp();
  }
}

function silenceMs({ timeoutMs }: ClientContext): number {
  return Math.max(2 * timeoutMs, MIN_SILENCE_MS);
}

type End = "exited" | "overdue" | "known-fault" | "silent" | "stopped";

/** Waits until the client has exited and owes nothing, or there is no point in waiting longer. */
async function runToEnd(context: ClientContext, client: LiveClient): Promise<End> {
  const { timeline } = client;
  let activeAt = 0;
  const endOf = (): End | undefined => {
    const waits = timeline.waits();
    const now = timeline.clock.now();
    if (waits.length > 0 || client.agents.some(({ pauses }) => pauses > 0)) activeAt = now;
    if (!timeline.active) return "stopped";
    if (waits.some(({ waitedMs, limitMs }) => waitedMs >= limitMs)) return "overdue";
    if (waits.some(({ suspects, waitedMs, limitMs }) => waitedMs >= context.shortWaits.limit(suspects, limitMs)))
      return "known-fault";
    if (client.exited && waits.length === 0) return "exited";
    return now - Math.max(activeAt, timeline.lastAt) >= silenceMs(context) ? "silent" : undefined;
  };
  for (;;) {
    await timeline.clock.until(() => endOf() !== undefined);
    // What the client has written last may still be on its way through the agent's process.
    if (timeline.active) await client.catchUp();
    const end = endOf();
    if (end === "overdue") timeline.record({ from: "os", event: "waited" });
    if (end !== undefined) return end;
  }
}
