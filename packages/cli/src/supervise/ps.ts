import type { AgentInfo, Host, Tokens, Waiting } from "@turnwire/runtime";
import type { StateFlags } from "../base/flags.js";
import { lenientSetupOf } from "../config/host-options.js";
import { json } from "../output/json.js";
import { print, printNotice, table } from "../output/text.js";
import { withReader } from "./host-access.js";
import { treeRows } from "./tree-rows.js";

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
  const { hostRunning, agents, more } = await withReader(stateDir, async (source, running) => {
    const newest = (await source?.list({ session, limit: all ? undefined : NEWEST + 1 })) ?? [];
    const shown = all ? newest : newest.slice(-NEWEST);
    const ids = new Set(shown.map(({ id }) => id));
    const active = all ? [] : ((await source?.list({ session, active: true })) ?? []);
    const listed = [...active.filter(({ id }) => !ids.has(id)), ...shown];
    return { hostRunning: running, agents: await withAncestors(listed, source), more: newest.length > shown.length };
  });
  if (flags.format === "json") {
    await print(json({ hostRunning, agents, more }));
    return;
  }
  await print(agents.length === 0 ? "No agents.\n" : tableOf(agents));
  for (const { id, worktree } of agents) if (worktree?.error) printNotice(`${id}: ${worktree.error}`);
  if (agents.some(({ waiting }) => waiting?.for === "approval")) printNotice("To see what is asked: turnwire approve");
  if (more) printNotice("Older agents that have finished are left out. --all lists them.");
  if (!hostRunning && agents.some(({ turn }) => turn === "queued")) {
    printNotice("No host is running, so the queued turns wait. Start one: turnwire serve");
  }
}

/** A tree is shown from its root, however old that is. */
async function withAncestors(agents: AgentInfo[], source: Pick<Host, "get"> | undefined): Promise<AgentInfo[]> {
  const all = [...agents];
  const ids = new Set(agents.map(({ id }) => id));
  for (const { parent } of all) {
    if (parent === undefined || ids.has(parent)) continue;
    ids.add(parent);
    const info = await (await source?.get(parent))?.info();
    if (info !== undefined) all.push(info);
  }
  return [...all.slice(agents.length).reverse(), ...agents];
}

/** A column that is empty for every agent is left out. */
function tableOf(agents: AgentInfo[]): string {
  const rows = treeRows(agents).map(({ agent, branch }) => row(agent, branch));
  const names = Object.keys(rows[0] ?? {}).filter((name) => rows.some((cells) => cells[name] !== undefined));
  return table([names, ...rows.map((cells) => names.map((name) => cells[name] ?? "-"))]);
}

function row(agent: AgentInfo, branch: string): Record<string, string | undefined> {
  const why = agent.origin ?? agent.error?.code ?? (agent.pid && `pid ${agent.pid}`);
  const worker = agent.coordinator ? "(coordinator)" : (agent.name ?? agent.command?.join(" ") ?? "");
  const process = agent.coordinator && !agent.origin ? "-" : agent.process;
  return {
    AGENT: branch + agent.id,
    SESSION: agent.session ?? "-",
    PROCESS: why ? `${process} (${why})` : process,
    TURN: agent.turn,
    "WAITS FOR": agent.waiting && describeWaiting(agent.waiting),
    TOKENS: agent.tokens && describeTokens(agent.tokens),
    OPEN: String(agent.openTurns),
    TURNS: String(agent.lifetimeTurns),
    CHANGED: ago(agent.updatedAt),
    NODE: agent.node,
    WORKER: worker.length > 40 ? `…${worker.slice(-39)}` : worker,
    PATCH: agent.worktree?.patch?.path,
  };
}

function describeWaiting(waiting: Waiting): string {
  const some = (noun: string, ids: string[]): string =>
    ids.length === 1 ? `${noun} ${ids[0]}` : `${ids.length} ${noun}s`;
  switch (waiting.for) {
    case "slot":
      return "a slot";
    case "tasks":
      return some("task", waiting.taskIds);
    case "steps":
      return some("step", waiting.stepIds);
    case "approval":
      return some("approval", waiting.approvalIds) + (waiting.paused ? " (paused)" : "");
  }
}

function describeTokens({ spent, reserved, free, overshoot }: Tokens): string {
  const parts = [
    `${spent} spent`,
    reserved && `${reserved} reserved`,
    `${free} free`,
    overshoot && `${overshoot} over`,
  ];
  return parts.filter(Boolean).join(", ");
}

function ago(time: string): string {
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit} ago`;
}
