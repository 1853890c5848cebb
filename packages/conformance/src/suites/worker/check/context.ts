import type { ScriptMode, TranscriptRecord } from "@turnwire/protocol/files";
import type { RunContext } from "../../../engine/options.js";
import type { Target } from "./target.js";

/** What every scenario of one check shares. */
export interface Context extends RunContext {
  readonly target: Target;
  /** `probe` sends scripts without yet counting on them. */
  readonly scripts: ScriptMode | "probe";
  /** The worker sends message.delta, so the kit can wait until a held turn has said something. */
  readonly streams: boolean;
  readonly onRecord?: ((record: TranscriptRecord) => void) | undefined;
}
