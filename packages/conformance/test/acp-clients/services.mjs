// The test client's files and terminals. `has` tells which faults are switched on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";

export function services(has) {
  const terminals = [];
  const end = ({ terminalId }, unless) => {
    if (!has(unless)) terminals[terminalId].child.kill("SIGKILL");
    return {};
  };
  return {
    "fs/read_text_file"({ path, line = 1, limit }) {
      const lines = readFileSync(path, "utf8").split("\n");
      return {
        content: lines
          .slice(has("lines-from-0") ? line : line - 1)
          .slice(0, limit)
          .join("\n"),
      };
    },
    "fs/write_text_file"({ path, content }) {
      if (has("refuses-writes")) throw new Error("Writing is not allowed.");
      if (has("never-creates")) readFileSync(path);
      writeFileSync(path, content, { flag: has("appends") ? "a" : "w" });
      return {};
    },
    "terminal/create"({ command, args, env = [], cwd, outputByteLimit = Infinity }) {
      const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
      const child = spawn(command, args, { cwd, env: { ...process.env, ...variables } });
      const chunks = [];
      child.stdout.on("data", (chunk) => chunks.push(chunk));
      terminals.push({ child, chunks, limit: outputByteLimit, closed: once(child, "close") });
      return { terminalId: String(terminals.length - 1) };
    },
    "terminal/output"({ terminalId }) {
      const { chunks, limit } = terminals[terminalId];
      const bytes = Buffer.concat(chunks);
      let start = Math.max(0, bytes.length - limit);
      while (!has("cuts-characters") && (bytes[start] & 0xc0) === 0x80) start++;
      const kept = has("keeps-the-start") ? bytes.subarray(0, limit - 2) : bytes.subarray(start);
      return { output: kept.toString(), truncated: start > 0 };
    },
    async "terminal/wait_for_exit"({ terminalId }) {
      const [exitCode, signal] = await terminals[terminalId].closed;
      return { exitCode, signal };
    },
    "terminal/kill": (params) => end(params, "kill-does-nothing"),
    "terminal/release": (params) => end(params, "release-does-not-kill"),
  };
}
