import type { AgentInfo } from "@turnwire/runtime";
import { lenientSetupOf } from "../config/host-options.js";
import type { StateFlags } from "../flags.js";
import { json } from "../output/json.js";
import { print, remark, table } from "../output/text.js";
import { looking } from "./reach.js";

const NEWEST = 20;
const UNITS: [string, number][] = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
];

interface Flags extends StateFlags {
  all?: boolean;
  session?: string;
}

export async function ps(flags: Flags): Promise<void> {
  const { stateDir } = lenientSetupOf(flags);
  const { session, all } = flags;
  const { hostRunning, agents, more } = await looking(stateDir, async (source, running) => {
    const newest = (await source?.list({ session, limit: all ? undefined : NEWEST + 1 })) ?? [];
    const shown = all ? newest : newest.slice(-NEWEST);
    const ids = new Set(shown.map(({ id }) => id));
    const active = all ? [] : ((await source?.list({ session, active: true })) ?? []);
    const listed = [...active.filter(({ id }) => !ids.has(id)), ...shown];
    return { hostRunning: running, agents: listed, more: newest.length > shown.length };
  });
  if (flags.format === "json") {
    await print(json({ hostRunning, agents, more }));
    return;
  }
  const heading = ["AGENT", "SESSION", "PROCESS", "TURN", "OPEN", "TURNS", "CHANGED", "WORKER"];
  await print(agents.length === 0 ? "No agents.\n" : table([heading, ...agents.map(row)]));
  if (more) remark("Older agents that have finished are left out. --all lists them.");
  if (!hostRunning && agents.some(({ turn }) => turn === "queued")) {
    remark("No host is running, so the queued turns wait. Start one: turnwire serve");
  }
}

function row(agent: AgentInfo): string[] {
  const why = agent.origin ?? agent.error?.code ?? (agent.pid && `pid ${agent.pid}`);
  const worker = agent.name ?? agent.command?.join(" ") ?? "";
  return [
    agent.id,
    agent.session ?? "-",
    why ? `${agent.process} (${why})` : agent.process,
    agent.turn,
    String(agent.openTurns),
    String(agent.lifetimeTurns),
    ago(agent.updatedAt),
    worker.length > 40 ? `…${worker.slice(-39)}` : worker,
  ];
}

function ago(time: string): string {
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit} ago`;
}
