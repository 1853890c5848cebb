// The good input that the cases start from.
import { readFileSync } from "node:fs";
import type { HostReplay, Replay, TranscriptRecord } from "@turnwire/protocol/files";

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
const recordsIn = (path: string): TranscriptRecord[] =>
  read(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const REPLAY: Replay = JSON.parse(read("../../test/upgrade/v1/replay.json"));
export const HOST_REPLAY: HostReplay = JSON.parse(read("../../test/upgrade/v1/host-replay.json"));
export const BASELINE: object = JSON.parse(read("../../test/upgrade/v1/baseline.json"));
export const VECTORS: { schema: string; value: object; valid: boolean }[] = JSON.parse(
  read("../../packages/protocol/vectors/v1/messages.json"),
);

/** Two of workers, one of a host's check, and one of a turn that uses every capability. */
export const TRANSCRIPTS: TranscriptRecord[][] = [
  recordsIn("../../test/upgrade/v1/transcript.jsonl"),
  REPLAY.transcript,
  HOST_REPLAY.transcript,
  recordsIn("capabilities.jsonl"),
];

/** What was said in them. */
export const LINES: object[] = TRANSCRIPTS.flat().flatMap((record) =>
  "line" in record ? JSON.parse(record.line) : [],
);

export const CONFIG = {
  version: 1,
  stateDir: ".turnwire",
  transcripts: "logs",
  autoApprove: true,
  limits: { maxRunning: 4, runMs: "20m", heartbeatMs: 500 },
  agents: {
    lead: { module: "lead.mjs", delegates: ["coder"], deniedTools: ["shell"], toolOverrides: { edit: "disabled" } },
    coder: {
      command: ["node", "w.js"],
      transport: "inbox",
      env: { A: "b" },
      passEnv: ["KEY"],
      limits: { maxTurns: 0 },
    },
    reader: { thread: "t.js", retries: 1, requires: ["steer"], tokenBudget: 10, workspace: "worktree", persona: "é" },
  },
  subjects: {
    worker: { command: ["python3", "w.py"], timeout: "5s", runs: 10, only: ["turn:*"], scripts: "scripted" },
    host: { command: ["./driver"], strict: true, baseline: "known.json" },
  },
};
