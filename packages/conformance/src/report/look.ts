import type { RuleResult } from "@turnwire/protocol/files";
import { quoted } from "./terminal.js";

/** How a report looks. A format ignores what it has no use for. */
export interface Look {
  /** Default: false. */
  color?: boolean | undefined;
  /** Default: 100. */
  columns?: number | undefined;
  /** How the reader runs the command line, for the replay commands. Default: `turnwire`. */
  program?: string | undefined;
  /** The repository's folder, which the paths of annotations start from. Default: the working directory. */
  workspace?: string | undefined;
}

export function replayCommand({ replay }: RuleResult, { program = "turnwire" }: Look): string | undefined {
  return replay === undefined ? undefined : `${program} replay ${quoted(replay)}`;
}
