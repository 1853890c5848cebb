import type { ScriptMode, TranscriptRecord } from "@turnwire/protocol/files";
import type { LimitFunction } from "p-limit";
import type { Patience } from "./patience.js";
import type { Target } from "./target.js";

/** What every scenario of one check shares. */
export interface Context {
  readonly target: Target;
  readonly timeoutMs: number;
  /** `probe` sends scripts without yet counting on them. */
  readonly scripts: ScriptMode | "probe";
  /** The worker sends message.delta, so the kit can wait until a held turn has said something. */
  readonly streams: boolean;
  readonly redact: boolean;
  readonly patience: Patience;
  /** Starting is what takes the CPU, so no more workers start at once than there are cores. */
  readonly startGate: LimitFunction;
  /** Ends a scenario where it stands. What it has shown still counts. */
  readonly signal: AbortSignal;
  readonly onRecord?: ((record: TranscriptRecord) => void) | undefined;
}
