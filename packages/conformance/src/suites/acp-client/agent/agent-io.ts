/** The process in which a scripted agent lives. It is this one for the reference agent, and a puppet in a check. */
export interface AgentIo {
  /** Writes lines to standard output. They share one write, unless one of them is split. */
  write(lines: readonly OutputLine[]): Promise<void>;
  /** Writes to standard error. */
  log(text: string): Promise<void>;
  /** Resolves after this time, or when the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** Starts a process that shares the agent's standard output. */
  startChild(): Promise<void>;
  /** Writes `lastText` to standard output without a line break, and exits. */
  exit(code: number, lastText: string): Promise<void>;
}

export interface OutputLine {
  readonly text: string;
  readonly split: boolean;
}

/** How long the agent waits between the parts of a split line, so that the client reads each by itself. */
export const SPLIT_PAUSE_MS = 15;

/** The bytes of a line and its line break. A split line is cut inside its first long character, and before its break. */
export function partsOf({ text, split }: OutputLine): Buffer[] {
  const bytes = Buffer.from(`${text}\n`);
  if (!split) return [bytes];
  const insideCharacter = bytes.findIndex((byte) => byte >= 0x80) + 1;
  const cut = insideCharacter || Math.floor(bytes.length / 2);
  return [bytes.subarray(0, cut), bytes.subarray(cut, -1), bytes.subarray(-1)];
}
