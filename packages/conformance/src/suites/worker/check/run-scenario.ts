import { LAUNCH_DEFAULTS, type Launch } from "@turnwire/protocol";
import type { Scenario, Step } from "@turnwire/protocol/files";
import { Recorder } from "../../../engine/recorder.js";
import type { Trial } from "../../../engine/search.js";
import { cleanUpOnExit } from "../../../process/cleanup.js";
import { FairClock } from "../../../process/fair-clock.js";
import { Scratch } from "../../../process/scratch.js";
import { WORKER_JUDGING } from "../judge/worker-judge.js";
import { shutdown } from "../rules/steps.js";
import { separatesScenarios } from "./batches.js";
import { Composer } from "./composer.js";
import type { Context } from "./context.js";
import { LiveWorker } from "./live-worker.js";
import { Performer, QUIET_HEARTBEAT_MS } from "./perform.js";
import { usesPlaceholder } from "./target.js";

export const AGENT_ID = "agent-7f";
/** A flag for a turn limit often refuses 0, so a worker that takes one gets a limit that it will never reach. */
export const FLAG_MAX_TURNS = 1_000_000;

export type Outcome = Trial<Scenario>;

/** Runs one scenario in its own directory and process group, and leaves neither behind. */
export async function runScenario(context: Context, scenario: Scenario): Promise<Outcome> {
  const { target, timeoutMs, scripts } = context;
  const clock = new FairClock();
  const recorder = new Recorder(
    WORKER_JUDGING,
    { timeout_ms: timeoutMs, scripts: scripts === "probe" ? "none" : scripts },
    context.redact,
  );
  const composer = new Composer(AGENT_ID, scripts);
  const scratch = new Scratch();
  let worker: LiveWorker | undefined;
  const cleanUp = cleanUpOnExit(() => {
    worker?.dispose();
    scratch.remove();
  });

  const settings: Launch & { lifetime_turns: number; current_run_turns: number } = {
    ...LAUNCH_DEFAULTS,
    heartbeat_ms: QUIET_HEARTBEAT_MS,
    ...scenario.launch,
  };
  if (settings.max_turns === 0 && usesPlaceholder(target, "max_turns")) settings.max_turns = FLAG_MAX_TURNS;
  // A command line that names the directory can't do without it.
  const stateless = settings.state_dir === "" && !usesPlaceholder(target, "state_dir");
  let remembered = false;
  let stderr = "";
  let waitRanOut = false;
  let waitCutShort = false;
  let separatorsLeft = scenario.steps.filter(separatesScenarios).length;
  try {
    const lives = splitAtRestarts(scenario.steps);
    for (const [index, steps] of lives.entries()) {
      const epoch = index + 1;
      // Each launch gets the same path, so one that follows a kill finds a dead socket there.
      const inbox = target.transport === "inbox" ? scratch.inbox(1) : undefined;
      const launch: Launch = {
        ...settings,
        agent_id: AGENT_ID,
        transport: target.transport,
        state_dir: stateless ? undefined : scratch.stateDir,
        epoch,
        inbox,
      };
      worker = new LiveWorker(context, clock, recorder);
      const performer = new Performer(context, worker, composer, clock, launch);
      // The probe has no use for the exit, and a launch that a restart follows ends as a crash does.
      const shutsDown = epoch === lives.length && scripts !== "probe";
      const ready = await worker.launch(launch);
      if (ready) {
        const remembers = worker.state.memory !== undefined;
        composer.restarted(remembered && remembers);
        remembered = remembers;
        const done = await live(worker, performer, steps, shutsDown);
        separatorsLeft -= done.filter(separatesScenarios).length;
      }
      stderr += await worker.reap();
      waitRanOut ||= worker.waitRanOut;
      waitCutShort ||= worker.waitCutShort;
      worker.dispose();
      if (!ready || context.signal.aborted) break;
      settings.lifetime_turns = worker.state.counts.lifetime ?? settings.lifetime_turns;
      settings.current_run_turns = Math.min(
        worker.state.counts.run ?? settings.current_run_turns,
        settings.lifetime_turns,
      );
    }
  } finally {
    cleanUp();
  }
  return {
    scenario,
    findings: recorder.finish(),
    lines: recorder.lines,
    stderr: context.redact ? "" : stderr,
    waitRanOut,
    waitCutShort,
    cutShort: separatorsLeft > 0,
  };
}

/** Performs the steps of one launch. Resolves to those that the worker lived through. */
async function live(worker: LiveWorker, performer: Performer, steps: Step[], shutsDown: boolean): Promise<Step[]> {
  for (const [index, step] of steps.entries()) if (!(await performer.perform(step))) return steps.slice(0, index);
  const last = steps.at(-1);
  if (last?.wait === "nothing" || last?.wait === "same-write") await performer.settle();
  if (shutsDown && !worker.state.stops.some(({ binding }) => binding))
    await performer.perform(worker.state.commandsClosed ? { do: "sigterm" } : shutdown());
  return steps;
}

function splitAtRestarts(steps: readonly Step[]): Step[][] {
  const lives: Step[][] = [[]];
  for (const step of steps) {
    if (step.do === "restart") lives.push([]);
    else lives.at(-1)?.push(step);
  }
  return lives;
}
