// What a bridge adds to a turn: its time, less that of a bare SDK worker which does the same work by hand.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startLoopbackModel } from "@turnwire/conformance";
import { type Agent, openHost } from "@turnwire/runtime";
import { median, type Options, type Row, spread, TURNWIRE } from "./measure.js";

const BARE = fileURLToPath(new URL("bridges-bare.js", import.meta.url));
const ACP_AGENT = fileURLToPath(new URL("../test/bridges/acp-agent.mjs", import.meta.url));
const REPEATS = 3;
/** None is left out as a warm-up. The conversation grows to this many. */
const TURNS = 200;
const TARGET_MS = 10;
/** Enough turns of 2 KB for the stored conversation to be 100 times what is sent. */
const LONG_TURNS = 1000;
const MAX_GROWTH = 1.5;

/** The arguments of `turnwire worker`, and those of bridges-bare.js. */
interface Pair {
  what: string;
  bridge: string[];
  bare: string[];
}

export async function benchBridges({ size }: Options): Promise<Row[]> {
  const model = await startLoopbackModel();
  const pairs: Pair[] = [
    ...["openai", "openai-responses", "anthropic", "google"].map((api) => ({
      what: `worker model --api ${api}`,
      bridge: ["model", "--model", "m", "--api", api, "--base-url", model.url],
      bare: [api, model.url],
    })),
    { what: "worker exec -- cat", bridge: ["exec", "--", "cat"], bare: ["exec", "cat"] },
    { what: "worker acp", bridge: ["acp", "--", process.execPath, ACP_AGENT], bare: ["acp", ACP_AGENT] },
  ];
  try {
    const rows: Row[] = [];
    for (const pair of pairs) rows.push(await rowOf(pair, Math.ceil(TURNS * size)));
    return [...rows, await growthRow(model.url, Math.ceil((LONG_TURNS * size) / 10))];
  } finally {
    await model.close();
  }
}

async function rowOf(pair: Pair, turns: number): Promise<Row> {
  const runs: { added: number; bare: number }[] = [];
  while (runs.length < REPEATS) runs.push(await measure(pair, turns));
  const added = runs.map((run) => run.added);
  return {
    what: `${pair.what}: ms added to the median turn`,
    measured: `${spread(added, 2)}, on top of ${median(runs.map((run) => run.bare)).toFixed(2)}`,
    target: `under ${TARGET_MS}`,
    met: added.every((ms) => ms < TARGET_MS),
  };
}

/** The two take turns under one host, so that they meet the same disk and the same noise. */
async function measure({ bridge, bare }: Pair, turns: number): Promise<{ added: number; bare: number }> {
  const folder = mkdtempSync(join(tmpdir(), "turnwire-bench-"));
  const host = await openHost({ stateDir: join(folder, "state") });
  try {
    const bridged = await host.spawn({ command: [process.execPath, TURNWIRE, "worker", ...bridge] });
    const plain = await host.spawn({ command: [process.execPath, BARE, ...bare] });
    const [bridgedMs, plainMs]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < turns; turn++) {
      bridgedMs.push(await timeTurn(bridged));
      plainMs.push(await timeTurn(plain));
    }
    return { added: median(bridgedMs) - median(plainMs), bare: median(plainMs) };
  } finally {
    await host.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Whether a turn gets slower as the stored conversation grows, while what is sent stays the same. */
async function growthRow(url: string, tenth: number): Promise<Row> {
  const folder = mkdtempSync(join(tmpdir(), "turnwire-bench-"));
  const host = await openHost({ stateDir: join(folder, "state") });
  try {
    const flags = ["--model", "m", "--base-url", url, "--max-history", "20000"];
    const command = [process.execPath, TURNWIRE, "worker", "model", ...flags];
    const agent = await host.spawn({ command, limits: { maxTurns: 0 } });
    const ms: number[] = [];
    while (ms.length < 10 * tenth) ms.push(await timeTurn(agent, "word ".repeat(400)));
    const [early, late] = [median(ms.slice(tenth, 2 * tenth)), median(ms.slice(-tenth))];
    return {
      what: `worker model: the last tenth of ${ms.length} turns over the second tenth`,
      measured: `${(late / early).toFixed(2)} (${late.toFixed(2)} ms over ${early.toFixed(2)})`,
      target: `under ${MAX_GROWTH}`,
      met: late / early < MAX_GROWTH,
    };
  } finally {
    await host.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function timeTurn(agent: Agent, prompt = "ok"): Promise<number> {
  const began = performance.now();
  const outcome = await (await agent.send(prompt)).result;
  if (outcome.status !== "succeeded" || outcome.output !== "ok") throw new Error(JSON.stringify(outcome));
  return performance.now() - began;
}
