import { validators } from "../../generated/files.js";
import { runValidator, type Validated } from "../validation/explain.js";
import type { FileTypes } from "./schema-types.js";

export type * from "./acp-agent-replay.js";
export type * from "./acp-client-replay.js";
export type * from "./acp-script.js";
export type { Baseline, BaselineEntry } from "./baseline.js";
export type * from "./driver.js";
export type * from "./host-replay.js";
export { lineRecord } from "./line-record.js";
export type { Delivery, Replay, SavedFailure, Scenario, Step } from "./replay.js";
export type {
  BaselineResult,
  Evidence,
  FileResult,
  Level,
  Production,
  Report,
  RuleResult,
  Side,
  Verdict,
} from "./report.js";
export type {
  LineRecord,
  ModelAct,
  ModelCall,
  OsRecord,
  ScriptMode,
  StrayFlaw,
  StrayMark,
  TranscriptHeader,
  TranscriptRecord,
} from "./transcript.js";

/** Checks a value against the schema of a stored format, or of a line of the driver protocol. */
export function validateFile<Name extends keyof FileTypes>(schema: Name, value: unknown): Validated<FileTypes[Name]> {
  return runValidator(validators[schema], value, schema);
}
