import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./redis.js";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const NOBODY = 65_534;

/** Starts a PostgreSQL of our own on loopback. Its defaults sync each commit before they answer. */
export async function startPostgres(): Promise<{ port: number; stop(): Promise<void> }> {
  const version = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).at(-1) : undefined;
  if (version === undefined) throw new Error("PostgreSQL is missing. Install it: apt-get install postgresql");
  const program = (name: string): string => join(DEBIAN_VERSIONS, version, "bin", name);
  const folder = mkdtempSync(join(tmpdir(), "turnwire-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user !== undefined) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(program("initdb"), ["--pgdata=data", "--username=bench", "--auth=trust", "--no-sync"], options);
  const port = await freePort();
  const settings = {
    listen_addresses: "127.0.0.1",
    port,
    unix_socket_directories: "",
    max_connections: 200,
    fsync: "on",
  };
  const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const server = spawn(program("postgres"), ["-D", "data", ...args], {
    ...options,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      if (log.includes("ready to accept connections")) resolve();
    });
    server.on("close", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
  });
  return {
    port,
    async stop() {
      server.kill("SIGINT");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
