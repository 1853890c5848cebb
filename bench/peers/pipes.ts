// A caller and one subprocess, with nothing on disk.
import type { Options, Row } from "../measure.js";
import { type Entrant, fewRounds, race } from "./race.js";
import { rowsOf, type Target } from "./rows.js";

function entrants(sdks: Target, jsonrpc: Target): Entrant[] {
  return [
    { name: "turnwire", side: "turnwire" },
    { name: "ACP SDK", side: "acp", target: sdks },
    { name: "MCP SDK", side: "mcp", target: sdks },
    { name: "vscode-jsonrpc", side: "jsonrpc", target: jsonrpc },
    { name: "bare JSON lines", side: "floor", target: { atLeast: 0.8 } },
    { name: "bare JSON lines, gathered writes", side: "floor", setting: { variant: "gathered" } },
  ];
}

export async function benchRoundTrip(options: Options): Promise<Row[]> {
  const results = await race(entrants({ atLeast: 2 }, { above: 1 }), { job: "turns", count: 3000 }, 6000, options);
  return rowsOf("Round trip", "turns/s", results);
}

export async function benchStreaming(options: Options): Promise<Row[]> {
  const fourfold = { atLeast: 4 };
  const results = await race(
    entrants(fourfold, fourfold),
    { job: "deltas", count: 200_000 },
    30_000,
    fewRounds(options),
  );
  return rowsOf("Streaming", "deltas/s", results);
}
