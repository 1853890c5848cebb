// Real NATS servers, on loopback ports that the system has just handed out.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";

/** Debian puts it where an ordinary user's PATH doesn't reach. */
export const NATS_SERVER = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "nats-server"))
  .find((file) => existsSync(file));

export function hasFeatureFlags(): boolean {
  const version = execFileSync(NATS_SERVER ?? "nats-server", ["-v"], { encoding: "utf8" });
  return version.localeCompare("nats-server: v2.14", "en", { numeric: true }) >= 0;
}

/** Ends the child, if it is still there. */
export async function end(child: ChildProcess | undefined, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
  if (child === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const exited = once(child, "exit");
  child.kill(signal);
  await exited;
}

/** One server. After its first start it keeps its port and its files. */
export class Server {
  port = 0;
  log = "";
  readonly #folder: string;
  readonly #settings: string;
  #child: ChildProcess | undefined;

  /** `settings` are lines of its config file. */
  constructor(folder: string, settings = "", jetstream = true) {
    this.#folder = folder;
    this.#settings = jetstream ? `jetstream { store_dir: ${JSON.stringify(folder)} }\n${settings}` : settings;
    mkdirSync(folder, { recursive: true });
  }

  get url(): string {
    return `nats://127.0.0.1:${this.port}`;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<this> {
    const file = join(this.#folder, "server.conf");
    writeFileSync(file, `listen: "127.0.0.1:${this.port || -1}"\n${this.#settings}\n`);
    const child = spawn(NATS_SERVER ?? "nats-server", ["-c", file], { stdio: ["ignore", "ignore", "pipe"] });
    this.#child = child;
    this.log = "";
    await new Promise<void>((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`nats-server has exited:\n${this.log}`)));
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        this.log = (this.log + text).slice(-100_000);
        if (text.includes("Server is ready")) resolve();
      });
    });
    this.port = Number(/client connections on 127\.0\.0\.1:(\d+)/.exec(this.log)?.[1]);
    return this;
  }

  kill(): Promise<void> {
    return end(this.#child);
  }
}

/** Three servers. They don't tell clients of each other, so a client that is cut off finds no way round. */
export async function startCluster(folder: string): Promise<Server[]> {
  const ports = await freePorts(3);
  const routes = JSON.stringify(ports.map((port) => `nats://127.0.0.1:${port}`));
  const servers = ports.map((port, index) => {
    const cluster = `cluster { name: test, listen: "127.0.0.1:${port}", routes: ${routes}, no_advertise: true }`;
    return new Server(join(folder, `server-${index}`), `server_name: s${index}\n${cluster}`);
  });
  try {
    for (const server of servers) await server.start();
  } catch (error) {
    await Promise.all(servers.map((server) => server.kill()));
    throw error;
  }
  return servers;
}

async function freePorts(count: number): Promise<number[]> {
  const holders = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(holders.map((holder) => once(holder, "listening")));
  const ports = holders.map((holder) => (holder.address() as AddressInfo).port);
  await Promise.all(holders.map((holder) => once(holder.close(), "close")));
  return ports;
}
