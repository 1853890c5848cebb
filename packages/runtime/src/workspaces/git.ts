import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { type Mark, markVariable } from "../processes/marks.js";
import { BYTES } from "./files.js";

/**
 * The time limit of a git command. One that hangs, as on a filter that wants a password, must not block every other
 * worktree.
 */
const TIMEOUT_MS = 10 * 60_000;
const MAX_STDERR_UNITS = 2000;
/** A host that was started from a git hook has these, and they would point every command at that repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY)$/;
const AUTHOR = {
  GIT_AUTHOR_NAME: "turnwire",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "turnwire",
  GIT_COMMITTER_EMAIL: "",
};

/** The options of one git command. */
export interface GitOptions {
  env?: Record<string, string>;
  /** Settings, each as `name=value`. */
  config?: string[];
  /** Its standard input, or a descriptor to read that from. */
  input?: Buffer | number;
  /** An exit status other than 0 that is no failure. */
  allowedStatus?: number;
  encoding?: BufferEncoding;
  /** A descriptor for its standard output. */
  output?: number;
}

const currentMark = new AsyncLocalStorage<Mark>();
let markedJobs = 0;

/** Gives the mark to every git command of the job, so that the next host can find those that outlive this one. */
export async function withGitMark<Result>(mark: Mark, job: () => Promise<Result>): Promise<Result> {
  markedJobs++;
  try {
    return await currentMark.run(mark, job);
  } finally {
    // While the storage is enabled, every promise of the process costs more.
    if (--markedJobs === 0) currentMark.disable();
  }
}

/** Runs a command whose output is fields that each end in a NUL, such as the names of files. */
export async function gitList(cwd: string, args: string[], options: GitOptions = {}): Promise<string[]> {
  return (await git(cwd, args, { ...options, encoding: BYTES })).split("\0").slice(0, -1);
}

/** Makes a commit that is on no branch, and returns its id. */
export function commitTree(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), "-m", message, tree];
  return git(cwd, args, { env: AUTHOR });
}

/** The input of a command that takes `-z --stdin`. */
export function nameList(names: string[]): Buffer {
  return Buffer.from(`${names.join("\0")}\0`, BYTES);
}

/** Runs git without a shell and without the repository's hooks. Gives its output, less the last line end. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { env, config = [], input, encoding = "utf8", output, allowedStatus } = options;
  const settings = [`core.hooksPath=${devNull}`, "core.fsmonitor=false", ...config].flatMap((each) => ["-c", each]);
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const mark = currentMark.getStore();
  const child = spawn("git", ["-C", cwd, ...settings, ...args], {
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", ...(mark && markVariable(mark)), ...env },
    stdio: [typeof input === "object" ? "pipe" : (input ?? "ignore"), output ?? "pipe", "pipe"],
    timeout: TIMEOUT_MS,
    // Ctrl-C must reach only the host, which then waits until the patch is saved.
    detached: process.platform !== "win32",
  });
  // If git stops reading, its exit status says why.
  if (typeof input === "object") child.stdin?.on("error", () => {}).end(input);
  let stdout = "";
  let stderr = "";
  child.stdout?.setEncoding(encoding).on("data", (text: string) => {
    stdout += text;
  });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_UNITS);
  });
  const [code, signal] = await once(child, "close").catch((error: Error) => {
    throw new Error(`git could not be started (${error.message}). Install it, and put it on the host's PATH`);
  });
  if (code !== 0 && code !== allowedStatus)
    throw new Error(`git ${args[0]} failed: ${stderr.trim() || `it ended with ${signal ?? code}`}`);
  return stdout.replace(/\r?\n$/, "");
}
