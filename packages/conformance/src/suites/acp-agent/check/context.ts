import type { RunContext } from "../../../engine/options.js";
import type { AgentPool } from "./agent-pool.js";
import type { SteeredModel } from "./steered-model.js";

/** What the scenarios of one check of an ACP agent share. */
export interface AgentContext extends RunContext {
  readonly agents: AgentPool;
  readonly model: SteeredModel;
  /** The sessions' working directories are made in this folder, which lasts as long as the check. */
  readonly folder: string;
}
