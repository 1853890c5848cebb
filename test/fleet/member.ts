import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { end } from "./servers.js";

const TURNWIRE = fileURLToPath(new URL("../../packages/cli/bin/turnwire.js", import.meta.url));

/** One line of a log. */
export interface Entry {
  time: string;
  level: string;
  message: string;
  fenced?: number;
}

/** `turnwire node` or `turnwire serve`, which can be started again. Its log goes on. */
export class Member {
  readonly log: Entry[] = [];
  child: ChildProcess | undefined;
  readonly #args: string[];
  readonly #env: NodeJS.ProcessEnv;
  readonly #news = new EventEmitter();
  #from = 0;

  constructor(args: string[], env: NodeJS.ProcessEnv = {}) {
    this.#args = args;
    this.#env = { ...process.env, ...env };
    this.start();
  }

  start(): void {
    const argv = [TURNWIRE, ...this.#args, "--format", "json"];
    const child = spawn(process.execPath, argv, { stdio: ["ignore", "pipe", "inherit"], env: this.#env });
    this.child = child.on("close", () => this.#news.emit("news"));
    this.#from = this.log.length;
    createInterface({ input: child.stdout }).on("line", (line) => {
      // A kill may cut the last line short. A line for each turn would only fill the memory.
      if (line.endsWith("}") && !line.includes('"status":"succeeded"')) this.log.push(JSON.parse(line));
      this.#news.emit("news");
    });
  }

  /** Waits for a line, since the last start, that no earlier wait has passed. */
  async logged(pattern: RegExp): Promise<void> {
    for (; ; await once(this.#news, "news")) {
      while (this.#from < this.log.length) if (pattern.test(this.log[this.#from++]?.message ?? "")) return;
      if (this.child?.stdout?.closed) throw new Error(`turnwire ${this.#args[0]} ended without logging ${pattern}.`);
    }
  }

  end(signal?: NodeJS.Signals): Promise<void> {
    return end(this.child, signal);
  }
}
