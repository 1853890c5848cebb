// The driver of the reference runtime. It uses only the public API, and keeps nothing that a restart would lose.
import { createInterface } from "node:readline";
import { encode, type Transport } from "@turnwire/protocol";
import type {
  DriverAnswer,
  DriverGreeting,
  DriverRequest,
  PuppetDefinition,
  TurnStatus,
} from "@turnwire/protocol/files";
import { type Agent, type CommandDefinition, type Host, HostError, type JsonSchema, openHost } from "@turnwire/runtime";
import type { OpenOnFleet } from "./fleet.js";

const TIMEOUTS = {
  ready_ms: 30_000,
  ack_ms: 30_000,
  silence_ms: 32_000,
  stall_ms: 420_000,
  deadline_ms: 1_200_000,
  grace_ms: 10_000,
  restart_ms: 1600,
};
/** The runtime waits 1.2 periods for a heartbeat, and one more for the answer to each of two pings. */
const PERIODS_OF_SILENCE = 3.2;
/** The pause doubles before each of five restarts. */
const LAST_BACKOFF_FACTOR = 16;

const GREETING: DriverGreeting = {
  format: "turnwire-driver",
  version: 1,
  features: ["durable", "sessions", "deadline", "delegate", "dedupe", "meter", "resume", "typed", "attachments"],
  transports: ["stdio", "inbox"],
  timeouts: { ...TIMEOUTS, drain_ms: 1000 },
  adjustable: [...Object.keys(TIMEOUTS), "max_depth", "max_children", "max_tree_size", "max_running"],
};

let onFleet: OpenOnFleet | undefined;
let opened: { host: Host; transport: Transport } | undefined;

function definitionOf(puppet: PuppetDefinition, transport: Transport): CommandDefinition {
  return {
    command: puppet.command,
    transport,
    limits: { maxTurns: puppet.max_turns },
    delegates: puppet.delegates,
    deniedTools: puppet.denied_tools,
    tokenBudget: puppet.token_budget,
    siblingFailurePolicy: puppet.sibling_policy,
  };
}

async function open(request: DriverRequest & { op: "open" }): Promise<void> {
  const { state_dir, transport, timeouts, limits: tree = {} } = request;
  const ms = { ...TIMEOUTS, ...timeouts };
  const limits = {
    readyMs: ms.ready_ms,
    ackMs: ms.ack_ms,
    heartbeatMs: Math.ceil(ms.silence_ms / PERIODS_OF_SILENCE),
    stallMs: ms.stall_ms,
    runMs: ms.deadline_ms,
    graceMs: ms.grace_ms,
    backoffMs: Math.ceil(ms.restart_ms / LAST_BACKOFF_FACTOR),
    maxDepth: tree.max_depth,
    maxChildren: tree.max_children,
    maxTreeSize: tree.max_tree_size,
    maxRunning: tree.max_running,
  };
  const agents = Object.fromEntries(
    Object.entries(request.agents).map(([name, puppet]) => [name, definitionOf(puppet, transport)]),
  );
  opened = { host: await (onFleet ?? openHost)({ stateDir: state_dir, agents, limits }), transport };
}

async function agentOf(host: Host, id: string): Promise<Agent> {
  const agent = await host.get(id);
  if (agent === undefined) throw new HostError("unknown_agent", `There is no agent ${id}.`);
  return agent;
}

async function statusOf(agent: Agent, turns: string[]): Promise<Pick<DriverAnswer, "alive" | "turns">> {
  const { process: state } = await agent.info();
  const shown = new Map<string, TurnStatus>();
  for await (const event of agent.events({ follow: false })) {
    if (!("commandId" in event) || !turns.includes(event.commandId ?? "")) continue;
    if (event.type === "turn.queued") shown.set(event.commandId, { status: "pending" });
    if (event.type !== "turn.ended") continue;
    const { status, output } = await agent.turn(event.commandId).result;
    shown.set(event.commandId, { status, output });
  }
  const alive = state === "starting" || state === "alive" || state === "detached";
  return { alive, turns: turns.map((id) => shown.get(id) ?? { status: "unknown" }) };
}

async function carryOut(request: DriverRequest): Promise<Omit<DriverAnswer, "id">> {
  if (request.op === "open") return open(request).then(() => ({}));
  if (opened === undefined) return { error: "The first request must be open." };
  const { host, transport } = opened;
  switch (request.op) {
    case "spawn": {
      const { session, prompt } = request;
      const agent = await host.spawn(onFleet ? request.name : definitionOf(request, transport), { session });
      return { agent: agent.id, turn: (await agent.send(prompt)).commandId };
    }
    case "send": {
      const agent = await agentOf(host, request.agent);
      const attachments = request.attachments?.map(({ name, media_type, data }) => ({
        name,
        mediaType: media_type,
        data: Buffer.from(data, "base64"),
      }));
      const options = {
        newRun: request.new_run,
        outputSchema: request.output_schema as JsonSchema | undefined,
        attachments,
      };
      return { turn: (await agent.send(request.prompt, options)).commandId };
    }
    case "status":
      return statusOf(await agentOf(host, request.agent), request.turns);
    case "cancel":
      await (await agentOf(host, request.agent)).turn(request.turn).cancel();
      return {};
    case "stop":
      await (await agentOf(host, request.agent)).stop();
      return {};
    case "stop_session":
      await host.stopSession(request.session);
      return {};
    case "close":
      await host.close();
      return {};
    default:
      return { error: "This driver doesn't know that op." };
  }
}

export async function drive(fleet?: OpenOnFleet): Promise<void> {
  onFleet = fleet;
  // On a fleet, the node keeps a worker's events, so the host never attaches to a worker.
  const features = fleet ? GREETING.features : [...(GREETING.features ?? []), "replay"];
  process.stdout.write(encode({ ...GREETING, features }));
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === "") continue;
    let id = 0;
    try {
      const request: DriverRequest = JSON.parse(line);
      id = request.id;
      process.stdout.write(encode({ id, ...(await carryOut(request)) }));
    } catch (error) {
      process.stdout.write(
        encode(error instanceof HostError ? { id, refused: error.message } : { id, error: String(error) }),
      );
    }
  }
  await opened?.host.close();
}
