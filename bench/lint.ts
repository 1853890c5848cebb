import { randomUUID } from "node:crypto";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Row, runTurnwire, spread } from "./measure.js";

const BYTES = 1e9;
const DELTAS = 6;

/** Writes turns of a good worker, every id a UUID, until the file is full. Returns the number of lines. */
export function writeTranscript(
  path: string,
  turnsForEachLaunch: number,
  isFull: (bytes: number, lines: number) => boolean = (bytes) => bytes >= BYTES,
): number {
  const fd = openSync(path, "w");
  const os = (event: string, more: object = {}): string => JSON.stringify({ from: "os", at, event, ...more });
  const line = (from: string, type: string, payload: object, turnId?: string, id: string = randomUUID()): string => {
    const envelope = {
      version: 1,
      type,
      message_id: id,
      agent_id: "agent-1",
      timestamp: "2026-01-01T00:00:00.000Z",
      turn_id: turnId,
      payload,
    };
    return JSON.stringify({ from, at, line: JSON.stringify(envelope) });
  };
  let at = 0;
  let count = 1;
  let bytes = writeSync(fd, '{"format":"turnwire-transcript","version":1,"launch":{"agent_id":"agent-1"}}\n');
  for (; !isFull(bytes, count); at++) {
    const step = (at % turnsForEachLaunch) + 1;
    const counters = { lifetime_turns: step, current_run_turns: step };
    const [commandId, turnId] = [randomUUID(), randomUUID()];
    const lines = [
      ...(step > 1
        ? []
        : [os("spawn"), line("worker", "agent.ready", { lifetime_turns: 0, current_run_turns: 0, max_turns: 0 })]),
      line("host", "turn.start", { prompt: "Review the diff, and say what is wrong with it." }, undefined, commandId),
      line("worker", "turn.started", { turn_id: turnId, command_id: commandId, step, ...counters }, turnId),
      ...Array.from({ length: DELTAS }, () => line("worker", "message.delta", { delta: "some words " })),
      line(
        "worker",
        "turn.result",
        { turn_id: turnId, status: "succeeded", output: "some words ".repeat(DELTAS) },
        turnId,
      ),
      line("worker", "agent.idle", { turn_id: turnId, ...counters }, turnId),
      ...(step < turnsForEachLaunch
        ? []
        : [
            line("host", "agent.shutdown", {}),
            line("worker", "agent.exited", { reason: "shutdown" }),
            os("exit", { code: 0 }),
          ]),
    ];
    bytes += writeSync(fd, `${lines.join("\n")}\n`);
    count += lines.length;
  }
  closeSync(fd);
  return count;
}

/** Lints a transcript of 1 GB three times: as one long-lived worker, and as a new worker for every three turns. */
export function benchLint(): Row[] {
  const folder = mkdtempSync(join(tmpdir(), "turnwire-bench-"));
  try {
    return Object.entries({ "one launch": Number.MAX_SAFE_INTEGER, "many launches": 3 }).flatMap(([name, turns]) => {
      const path = join(folder, "transcript.jsonl");
      const lines = writeTranscript(path, turns);
      const runs = [1, 2, 3].map(() => runTurnwire(["lint", "--strict", path]));
      const rates = runs.map(({ seconds }) => lines / seconds);
      const peaks = runs.map(({ peakMb }) => peakMb);
      return [
        {
          what: `lint 1 GB, ${name}, lines/s`,
          measured: spread(rates, 0),
          target: "100,000 at least",
          met: Math.min(...rates) >= 100_000,
        },
        {
          what: `lint 1 GB, ${name}, peak MB`,
          measured: spread(peaks, 0),
          target: "under 150",
          met: Math.max(...peaks) < 150,
        },
      ];
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
