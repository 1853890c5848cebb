// The scripted agent as a program, for `turnwire reference acp-agent`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { setImmediate as nextTurnOfLoop, setTimeout as sleep } from "node:timers/promises";
import { LineSplitter } from "@turnwire/protocol";
import { readJsonFile } from "../../../base/user-files/json-file.js";
import { type AgentIo, partsOf, SPLIT_PAUSE_MS } from "./agent-io.js";
import { checkedScript, scriptIn } from "./script.js";
import { ScriptedAgent } from "./scripted-agent.js";
import { sessionFiles } from "./session-files.js";

const MAX_TIMER_MS = 2 ** 31 - 1;
/** The process of a `child` step ends by itself, so that a test which forgets it leaves nothing behind. */
const CHILD_LIFE_MS = 30_000;

export interface ReferenceAgentOptions {
  /** A file with the script for every prompt that holds none. Without it, such a prompt is repeated. */
  script?: string | undefined;
  stateDir?: string | undefined;
  login?: boolean | undefined;
  version: string;
}

const OWN_PROCESS: AgentIo = {
  async write(lines) {
    let pending: Buffer[] = [];
    for (const [index, part] of lines.flatMap((line) => [...partsOf(line).entries()])) {
      if (index > 0) {
        await writeTo(process.stdout, Buffer.concat(pending));
        await sleep(SPLIT_PAUSE_MS);
        pending = [];
      }
      pending.push(part);
    }
    await writeTo(process.stdout, Buffer.concat(pending));
  },
  log: (text) => writeTo(process.stderr, text),
  sleep: (ms, signal) => sleep(Math.min(ms, MAX_TIMER_MS), undefined, { signal }).catch(() => {}),
  async startChild() {
    const child = spawn(process.execPath, ["-e", `setTimeout(() => {}, ${CHILD_LIFE_MS})`], {
      stdio: ["ignore", "inherit", "ignore"],
    });
    await once(child, "spawn");
    child.unref();
  },
  async exit(code, lastText) {
    await writeTo(process.stdout, lastText);
    process.exit(code);
  },
};

/** Serves one client on standard input and output. Resolves when the input has ended. */
export async function serveReferenceAgent({ script, stateDir, login, version }: ReferenceAgentOptions): Promise<void> {
  const usual = script === undefined ? undefined : checkedScript(readJsonFile(script, "script").value, script);
  const agent = new ScriptedAgent(OWN_PROCESS, {
    act: (turn) => turn.play(scriptIn(turn.prompt) ?? usual ?? [{ say: turn.prompt }]),
    store: stateDir === undefined ? undefined : sessionFiles(stateDir),
    login,
    version,
  });
  const splitter = new LineSplitter();
  for await (const chunk of process.stdin) for (const { text } of splitter.push(chunk)) agent.receive(text);
  for (const { text } of splitter.end()) agent.receive(text);
  await agent.close();
}

/** A write to a pipe may finish at once, so this also lets the event loop read a cancel. */
async function writeTo(stream: Writable, data: Buffer | string): Promise<void> {
  await new Promise((resolve) => stream.write(data, resolve));
  await nextTurnOfLoop();
}
