// An SDK worker that writes down what it really does, for a test to compare with what the host says.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "@turnwire/runtime/worker";

const [folder, agentId] = process.argv.slice(2);
/** Set on a fleet, where a worker also shows which launch it is, and which state it was given. */
const { EPOCH } = process.env;
/** @param {string} line */
const note = (line) => appendFileSync(`${folder}/${agentId}.log`, `${line}\n`);

const resumable = process.env.RESUMABLE === "1";
/** @param {string} line */
const noteStep = (line) => resumable && appendFileSync(`${folder}/${agentId}.steps`, `${line}\n`);

/** @param {string} pid */
function isWorker(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").endsWith(`${folder}\0${agentId}\0`);
  } catch {
    return false;
  }
}

const pidFile = `${folder}/${agentId}.pid`;
if (existsSync(pidFile) && isWorker(readFileSync(pidFile, "utf8"))) note("second-worker");
writeFileSync(pidFile, String(process.pid));

/** @param {import("@turnwire/runtime/worker").Turn} turn */
async function work(turn) {
  note(turn.commandId);
  if (EPOCH !== undefined) {
    process.stderr.write(`epoch ${EPOCH}\n`);
    appendFileSync(`${folder}/${agentId}.states`, `${turn.commandId} ${turn.state.get() ?? "none"}\n`);
    turn.state.set(turn.commandId);
  }
  for (const [index, word] of turn.prompt.split(/(?<= )/).entries()) {
    const step = `${turn.commandId} ${index}`;
    await turn.step("word", async () => {
      noteStep(`ran ${step}`);
      await turn.say(word);
      await sleep(Math.random() * 4, undefined, { signal: turn.signal });
    });
    noteStep(`stored ${step}`);
  }
}

serve(work, { resumable });
