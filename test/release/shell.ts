import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { delimiter } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../support/turnwire.js";

export const isInstalled = (program) => spawnSync(program, ["--version"]).error === undefined;

/** As in a new terminal: without what npm and the test runner add, and with nothing of this checkout on the PATH. */
const USERS_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_PATH)/.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(ROOT))
    .join(delimiter),
  // vitest.config.ts empties it, and npm may need it to reach a registry.
  NODE_EXTRA_CA_CERTS: process.env.TURNWIRE_CA_CERTS,
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
};

/** Runs lines as if they were pasted, expects each to succeed, and resolves to what they printed. */
export async function paste(lines, cwd, env = {}) {
  const child = spawn("sh", ["-ec", [lines].flat().join("\n")], { cwd, env: { ...USERS_ENV, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  child.stdin.end();
  const [status] = await once(child, "close");
  expect(status, output).toBe(0);
  return output;
}

export const pathWith = (folder) => `${folder}${delimiter}${USERS_ENV.PATH}`;

/** The commands that `init` told its user to run. */
export const nextSteps = (output) => /give it a turn:\n(.*?)\n\n/s.exec(output)[1].split("\n");
