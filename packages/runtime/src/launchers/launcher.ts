import type { Launch } from "@turnwire/protocol";
import type { AgentLimits } from "../base/limits.js";
import type { StateCell } from "../worker/agent-state.js";
import type { Settings } from "../worker/launch.js";
import type { AgentDefinition } from "./definitions.js";

/** Everything that a launcher needs to start one worker. */
export interface LaunchPlan {
  /** An id for this launch that is unique on the machine. The next host can compute it from the store. */
  token: string;
  /** The name of the definition, if it has one. */
  name?: string;
  definition: AgentDefinition;
  settings: Settings;
  cwd: string;
  /** The worker's whole environment, but for what the launcher adds. */
  env: Record<string, string>;
  limits: AgentLimits;
  /** Where an in-process worker that has no `state_dir` keeps `turn.state`. */
  stateCell?: StateCell;
}

/** Replaces `{agent_id}` and the other launch settings. Any other braces are the user's own. */
export function fillPlaceholders(text: string, settings: Launch): string {
  return text.replace(/\{(\w+)\}/g, (whole, key: string) => {
    const value = Object.hasOwn(settings, key) ? settings[key as keyof Launch] : undefined;
    if (value === undefined) return whole;
    return typeof value === "string" && key !== "config" ? value : JSON.stringify(value);
  });
}
