import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** Starts a Redis of our own on loopback, which syncs each write before it answers. */
export async function startRedis(folder: string): Promise<{ port: number; stop(): Promise<unknown> }> {
  const port = await freePort();
  const settings = { bind: "127.0.0.1", port, dir: folder, save: "", appendonly: "yes", appendfsync: "always" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stdout.setEncoding("utf8").on("data", (text) => {
      log += text;
      if (log.includes("Ready to accept connections")) resolve();
    });
    server.on("error", ({ message }) => reject(new Error(`${message}. Install it: apt-get install redis-server`)));
    server.on("close", () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
  const exited = once(server, "exit");
  return {
    port,
    stop() {
      server.kill();
      return exited;
    },
  };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
