import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connectHost, type Host, type HostOptions } from "@turnwire/runtime";
import { childrenOf, peakMb } from "./vitals.js";

/** What the script can ask of the host's process. Each is answered with the live memory in MB. */
export type Order = { do: "weigh" } | { do: "listen" } | { do: "hoard"; all: boolean } | { do: "shift"; ms: number };

/** How to start a host. */
export interface Setup extends Pick<HostOptions, "agents" | "limits" | "stateDir"> {
  /** Wraps the host's command, and must end by an exec of it. */
  prefix?: string[];
  env?: Record<string, string>;
}

/** A host whose resident size passes this is killed, and has failed. */
export const CAP_MB = 400;
const CLOSE_MS = 60_000;

/** One host in a process of its own, under a cap on its memory, and a client of it. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), "turnwire-stress-"));
  stateDir = join(this.folder, "state");
  host!: Host;
  pid = 0;
  peakMb = 0;
  /** Rejects if the host ends before it is told to. */
  readonly died: Promise<never>;
  #die: (error: Error) => void = () => {};
  #child: ChildProcess | undefined;
  #watch: NodeJS.Timeout | undefined;
  readonly #others: ChildProcess[] = [];

  constructor() {
    this.died = new Promise((_, reject) => {
      this.#die = reject;
    });
    this.died.catch(() => {});
  }

  async start({ prefix = [], env, ...options }: Setup = {}): Promise<Host> {
    this.stateDir = options.stateDir ?? this.stateDir;
    const program = fileURLToPath(new URL("host.js", import.meta.url));
    const node = [process.execPath, "--expose-gc", program, JSON.stringify({ ...options, stateDir: this.stateDir })];
    const [command = "", ...args] = [...prefix, ...node];
    const child = spawn(command, args, {
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      env: { ...process.env, NODE_EXTRA_CA_CERTS: "", ...env },
    });
    this.#child = child;
    this.pid = child.pid ?? 0;
    child.on("exit", (code, signal) => this.#die(new Error(`The host ended with ${signal ?? code}.`)));
    this.#watch = setInterval(() => this.#look(), 100);
    await Promise.race([once(child, "message"), this.died]);
    this.host = await connectHost({ stateDir: this.stateDir });
    return this.host;
  }

  /** Gives the live heap and buffers in MB. Only `weigh` collects the garbage first. */
  async order(order: Order): Promise<number> {
    assert(this.#child);
    this.#child.send(order);
    return (await once(this.#child, "message"))[0];
  }

  /** Makes `end` kill this process too. */
  own<Child extends ChildProcess>(child: Child): Child {
    this.#others.push(child);
    return child;
  }

  /** Closes the host, which must have kept its invariants and must leave no worker behind. */
  async close(): Promise<void> {
    if (this.#child === undefined) return;
    const broken = (await this.host.checkInvariants()).filter(({ verdict }) => verdict === "violated");
    assert.deepEqual(broken, []);
    this.#look();
    const workers = childrenOf(this.pid);
    assert.equal(await this.#stop(), 0, "The host did not close cleanly.");
    assert.deepEqual(
      workers.filter((pid) => peakMb(pid) > 0),
      [],
      "Workers outlived their host.",
    );
  }

  /** Releases everything, however the scenario went. */
  async end(): Promise<void> {
    for (const child of this.#others) child.kill("SIGKILL");
    await this.#stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #stop(): Promise<number | null | undefined> {
    const child = this.#child;
    clearInterval(this.#watch);
    this.#die = () => {};
    void this.host?.close();
    if (child?.exitCode === null && child.signalCode === null) {
      const exited = once(child, "exit");
      child.kill("SIGCONT");
      if (child.connected) child.disconnect();
      const force = setTimeout(() => this.#kill(), CLOSE_MS);
      await exited;
      clearTimeout(force);
    }
    return child?.exitCode;
  }

  #look(): void {
    this.peakMb = Math.max(this.peakMb, peakMb(this.pid));
    if (this.peakMb <= CAP_MB) return;
    this.#die(new Error(`The host passed the cap of ${CAP_MB} MB.`));
    this.#kill();
  }

  #kill(): void {
    clearInterval(this.#watch);
    const workers = childrenOf(this.pid);
    this.#child?.kill("SIGKILL");
    for (const pid of workers) if (peakMb(pid) > 0) process.kill(pid, "SIGKILL");
  }
}
