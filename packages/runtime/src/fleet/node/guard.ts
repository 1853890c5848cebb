import { type ChildProcess, spawn } from "node:child_process";
import { KILL_LAUNCHES_SOURCE } from "../../processes/kill-source.js";

/**
 * It reads `until NS`, `add LAUNCH PID` and `drop LAUNCH`. Its clock is the machine's, and so the node's own. It is given as text
 * so that it needs no file, wherever the runtime has been bundled.
 */
const PROGRAM = `
${KILL_LAUNCHES_SOURCE}
const launches = new Map();
let timer;
const killAll = () => {
  killLaunches(launches);
  launches.clear();
};
const lines = require("node:readline").createInterface({ input: process.stdin });
lines.on("line", (line) => {
  const [word, value, pid] = line.split(" ");
  if (word === "add") launches.set(value, Number(pid));
  if (word === "drop") launches.delete(value);
  if (word !== "until") return;
  clearTimeout(timer);
  const wait = Math.max(0, Number(BigInt(value) - process.hrtime.bigint()) / 1e6);
  const mine = (timer = setTimeout(() => setImmediate(() => timer === mine && killAll()), wait));
});
lines.on("close", () => {
  killAll();
  require("node:fs").rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 });
  process.exit();
});
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => {});
`;
const RESTART_MS = 100;

/**
 * A small process that kills a node's workers when the node can't: at once if it has died, and at the end of its lease
 * if it is stopped or blocked. Each worker leads a process group of its own, and would otherwise live on.
 */
export class Guard {
  readonly #folder: string;
  readonly #launches = new Map<string, number>();
  #until = 0n;
  #child: ChildProcess | undefined;
  #closed = false;

  /** `folder` is removed when the node has gone. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  /** `deadline` is on the clock of `performance.now`. */
  until(deadline: number): void {
    this.#until = process.hrtime.bigint() + BigInt(Math.round((deadline - performance.now()) * 1e6));
    this.#tell(`until ${this.#until}`);
  }

  /** `pid` is 0 for a worker that is a thread, or has not started yet. */
  add(launch: string, pid: number): void {
    this.#launches.set(launch, pid);
    if (this.#child === undefined) this.#start();
    else this.#tell(`add ${launch} ${pid}`);
  }

  drop(launch: string): void {
    this.#launches.delete(launch);
    this.#tell(`drop ${launch}`);
  }

  close(): void {
    this.#closed = true;
    this.#child?.stdin?.end();
  }

  #tell(line: string): void {
    this.#child?.stdin?.write(`${line}\n`);
  }

  #start(): void {
    if (this.#closed || this.#child !== undefined) return;
    // In a group of its own, so that a signal to the node's group spares it.
    const child = spawn(process.execPath, ["-e", PROGRAM, this.#folder], {
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      detached: true,
      windowsHide: true,
    });
    const restart = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      setTimeout(() => this.#start(), RESTART_MS).unref();
    };
    this.#child = child.on("error", restart).on("exit", restart);
    child.stdin?.on("error", () => {});
    child.unref();
    for (const [launch, pid] of this.#launches) this.#tell(`add ${launch} ${pid}`);
    this.#tell(`until ${this.#until}`);
  }
}
