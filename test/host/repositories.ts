// What the tests of worktrees share.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { scratch, testHost } from "./support.js";

const GIT = "git -c user.name=t -c user.email=t@example.com";
export const sh = (cwd, script) =>
  execFileSync("sh", ["-ec", script.replaceAll("git ", `${GIT} `)], { cwd, encoding: "utf8", stdio: "pipe" });
/** Runs its prompt in a shell, where it works. */
export const shell = { handler: (turn) => sh(turn.cwd, turn.prompt) };

export function repository() {
  const path = join(scratch(), "my repo");
  mkdirSync(path);
  sh(path, "git init -q . && echo one > a.txt && echo ignored > .gitignore && git add . && git commit -qm first");
  return path;
}

export async function setUp({ cwd = repository(), agents } = {}) {
  const host = await testHost({ stateDir: join(cwd, ".turnwire"), agents: { shell, ...agents } });
  const coordinator = await host.coordinator({ id: "c", cwd, delegates: ["shell", ...Object.keys(agents ?? {})] });
  const run = async (prompt, options, agent = "shell") =>
    (await coordinator.spawn(agent, prompt, { workspace: "worktree", ...options })).wait();
  return { cwd, host, run };
}

export const worktreesOf = (cwd) => sh(cwd, "git worktree list").trim().split("\n").length - 1;
