// A caller and one subprocess, with nothing on disk.
import type { Options, Row } from "../measure.js";
import { type Entrant, race } from "./race.js";
import { rowsOf, type Target } from "./rows.js";

function entrants(peers: Target, floor?: Target): Entrant[] {
  return [
    { name: "turnwire", side: "turnwire" },
    { name: "ACP SDK", side: "acp", target: peers },
    { name: "MCP SDK", side: "mcp", target: peers },
    { name: "vscode-jsonrpc", side: "jsonrpc", target: peers },
    { name: "bare JSON lines", side: "floor" },
    { name: "bare JSON lines, gathered writes", side: "floor", setting: { variant: "gathered" }, target: floor },
  ];
}

export async function benchRoundTrip(options: Options): Promise<Row[]> {
  const results = await race(entrants({ above: 1 }), { job: "turns", count: 3000 }, 6000, options);
  return rowsOf("Round trip", "turns/s", results);
}

export async function benchStreaming(options: Options): Promise<Row[]> {
  const results = await race(
    entrants({ atLeast: 4 }, { atLeast: 0.7 }),
    { job: "deltas", count: 200_000 },
    30_000,
    options,
  );
  return rowsOf("Streaming", "deltas/s", results);
}
