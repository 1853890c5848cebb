import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TURNWIRE = [process.execPath, `${ROOT}packages/cli/bin/turnwire.js`];
export const REFERENCE = [...TURNWIRE, "reference", "worker"];

/** Starts the command line as a user would. `done` resolves to its status and what it printed. */
export function launch(args, { input, env, ...options } = {}) {
  const child = spawn(TURNWIRE[0], [TURNWIRE[1], ...args], { ...options, env: { ...process.env, ...env } });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  return { child, seen, done: once(child, "close").then(([status, signal]) => ({ status, signal, ...seen })) };
}

export const turnwire = (args, options) => launch(args, options).done;
