import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { natsFleet, startNode } from "@turnwire/runtime/nats";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { scratch, testHost } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { Cable } from "./cable.js";
import { NATS_SERVER, Server } from "./servers.js";

export const WITHOUT_NATS = NATS_SERVER === undefined;
export const SKIPPED = "(skipped without nats-server)";
export const WORKER = `${ROOT}test/host/worker.mjs`;
export const SUBPROCESS = { command: [process.execPath, WORKER] };

/** One server for the tests of a file, which keep apart by their namespaces. */
export function sharedServer(settings = "") {
  const shared = { url: "", port: 0, nats: () => ({ servers: shared.url, namespace: randomBytes(6).toString("hex") }) };
  if (WITHOUT_NATS) return shared;
  let folder: string;
  let server: Server;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "turnwire-nats-"));
    server = await new Server(folder, settings).start();
    Object.assign(shared, { url: server.url, port: server.port });
  });
  afterAll(async () => {
    await server.kill();
    rmSync(folder, { recursive: true });
  });
  return shared;
}

export async function ownServer(settings = "", jetstream = true) {
  const folder = scratch();
  const server = await new Server(folder, settings, jetstream).start();
  onTestFinished(() => server.kill());
  return server;
}

export async function cableTo(port) {
  const cable = await Cable.to([port]);
  onTestFinished(() => cable.close());
  return cable;
}

/** A logger whose lines can be awaited. */
export function listeningLogger() {
  const lines = [];
  let wake = [];
  const note = (fields, message) => {
    lines.push(`${message} ${JSON.stringify(fields)}`);
    for (const each of wake) each();
    wake = [];
  };
  const logged = async (pattern, times = 1) => {
    while (lines.filter((line) => pattern.test(line)).length < times) await new Promise((each) => wake.push(each));
  };
  return { lines, logged, debug: note, info: note, warn: note, error: note };
}

/** A node in this process. Start it before its host, so that it is closed after it. */
export async function testNode(nats, agents, options = {}) {
  const logger = listeningLogger();
  const node = await startNode({ ...nats, agents, logger, ...options });
  onTestFinished(() => node.close({ signal: AbortSignal.abort() }));
  return Object.assign(node, { logger });
}

/** A host whose workers are on these nodes, all of which have joined. */
export async function fleetHost(nats, { leaseMs, ...options }, nodes = [{}]) {
  const agents = Object.fromEntries(Object.entries(options.agents).filter(([, each]) => !("handler" in each)));
  const started = await Promise.all(nodes.map((node) => testNode(nats, agents, node)));
  const host = await testHost({ ...options, fleet: natsFleet({ ...nats, leaseMs }) });
  await Promise.all(started.map(({ logger }) => logger.logged(/^Joined/)));
  return { host, nodes: started };
}
