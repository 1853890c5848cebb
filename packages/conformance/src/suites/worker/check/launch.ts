import { LAUNCH_DEFAULTS, type Launch } from "@turnwire/protocol";
import type { Scenario } from "@turnwire/protocol/files";
import { type SubjectCommand, withPlaceholders } from "../../../process/command.js";
import { safeEnvironment } from "../../../process/environment.js";
import { MARKER_VARIABLE } from "../../../process/process-tree.js";
import type { Scratch } from "../../../process/scratch.js";
import type { Context } from "./context.js";

export const AGENT_ID = "agent-7f";
/** With a period this long, a heartbeat that follows a ping is the answer to it. */
export const QUIET_HEARTBEAT_MS = 3_600_000;
/** A flag for a turn limit often refuses 0, so a worker that takes one gets a limit that it will never reach. */
const FLAG_MAX_TURNS = 1_000_000;

type Invocation = { argv: string[]; env: NodeJS.ProcessEnv };

/** Whether the worker's arguments or environment use a placeholder. */
export function usesPlaceholder({ command, env }: SubjectCommand, name: string): boolean {
  return [...command, ...Object.values(env)].some((text) => text.includes(`{${name}}`));
}

/** The settings of a scenario's first launch. A field that the command line uses is never left out. */
export function firstLaunch(context: Context, { launch: given, omit }: Scenario, scratch: Scratch): Launch {
  const launch: Launch = {
    ...LAUNCH_DEFAULTS,
    heartbeat_ms: QUIET_HEARTBEAT_MS,
    ...given,
    agent_id: AGENT_ID,
    transport: context.transport,
    state_dir: scratch.stateDir,
    epoch: 1,
    // Every launch gets the same path, so one that follows a kill finds a dead socket there.
    ...(context.transport === "inbox" && { inbox: scratch.inbox(1) }),
  };
  if (launch.max_turns === 0 && usesPlaceholder(context, "max_turns")) launch.max_turns = FLAG_MAX_TURNS;
  const isNeeded = (name: string): boolean =>
    usesPlaceholder(context, name) || (context.transport === "inbox" && ["transport", "inbox"].includes(name));
  const isOmitted = (name: string): boolean =>
    omit === "all" ||
    (omit === "defaults" && name in LAUNCH_DEFAULTS) ||
    (name === "state_dir" && given?.[name] === "");
  return Object.fromEntries(Object.entries(launch).filter(([name]) => isNeeded(name) || !isOmitted(name)));
}

/** The arguments and environment of one launch. No shell is involved, and unknown placeholders stay as they are. */
export function invocation(context: Context, launch: Launch, marker: string): Invocation {
  const { argv, env } = withPlaceholders(context, { ...launch, model_url: context.modelUrl });
  return {
    argv,
    env: {
      ...safeEnvironment(context.modelUrl, context.passEnv),
      TURNWIRE_TEST: "1",
      TURNWIRE_MODEL_URL: context.scriptsToModel ? context.modelUrl : undefined,
      ...env,
      ...(!context.testMode && { TURNWIRE_TEST: undefined }),
      TURNWIRE_LAUNCH: Object.keys(launch).length === 0 ? undefined : JSON.stringify(launch),
      [MARKER_VARIABLE]: marker,
    },
  };
}
