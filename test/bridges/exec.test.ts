import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { start } from "../../packages/runtime/test/support/spawn-worker.js";
import { isAlive } from "../host/processes.js";
import { answer, logOf, lone, scratch, until } from "../host/support.js";
import { launch, TURNWIRE, turnwire } from "../support/turnwire.js";

const exec = (command, more = {}, options = {}) =>
  lone({ command: [...TURNWIRE, "worker", "exec", "--", ...command], ...more }, options);
const pidsIn = (text) => text.match(/\d+/g).map(Number);

test("a prompt stays text, as input and as an argument", async () => {
  const cwd = scratch();
  const prompt = "$(touch a); `touch b` > c | $& '\"\\ {prompt} é\u2028😀\n*";
  const agents = [["cat"], ["printf", "%s", "{prompt}"], ["sh", "-c", 'printf %s "$1"', "sh", "{prompt}"]];
  for (const command of agents) expect((await answer(await exec(command, { cwd }), prompt)).output).toBe(prompt);
  expect([..."abc"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test("a prompt that can't be an argument fails its turn alone", async () => {
  const agent = await exec(["printf", "%s", "{prompt}"]);
  for (const [prompt, cause] of [
    ["--version", /would take it for an option/],
    ["a\0b", /NUL/],
    ["x".repeat(3_000_000), /too long for an argument/],
  ]) {
    expect((await answer(agent, prompt)).error.message).toMatch(cause);
  }
  expect(await answer(agent, "fine")).toMatchObject({ status: "succeeded", output: "fine" });
  const guarded = await exec(["printf", "%s,", "--text={prompt}", "--", "{prompt}"]);
  expect((await answer(guarded, "-x")).output).toBe("--text=-x,--,-x,");
});

test.each([
  [["sh", "-c", "echo {prompt}"], /must be a whole argument/],
  [["env", "bash", "-o", "pipefail", "-ec", "--", "{prompt}"], /A shell would run/],
  [["{prompt}"], /can't be the program/],
])("%j is refused", async (command, reason) => {
  expect(await turnwire(["worker", "exec", "--", ...command])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(reason),
  });
});

test("a command that fails or dies fails its turn with the cause and its output, and the next one works", async () => {
  const source =
    'read how; printf "so far"; case $how in exit) echo "Log in: $MY_API_KEY" >&2; exit 3;; die) kill -9 $$;; esac';
  const agent = await exec(["sh", "-c", source], {
    env: { MY_API_KEY: "sk-0123456789abcdef", TURNWIRE_SECRETS: "MY_API_KEY" },
  });
  const failed = (message) => ({ status: "failed", output: "so far", error: { message } });
  expect(await answer(agent, "exit")).toMatchObject(
    failed('"sh" exited with status 3. The end of its standard error:\nLog in: [secret:MY_API_KEY]'),
  );
  expect(await answer(agent, "die")).toMatchObject(failed('"sh" was killed by SIGKILL.'));
  expect(await answer(agent, "x".repeat(1_000_000))).toMatchObject({ status: "succeeded" });
  expect(JSON.stringify(await logOf(agent))).not.toContain("0123456789abcdef");
});

test("a program that is not there fails the turn, and one that ignores a large input doesn't", async () => {
  expect((await answer(await exec(["no-such-program"]), "hi")).error.message).toMatch(/there is no such program/);
  expect(await answer(await exec(["true"]), "x".repeat(4_000_000))).toMatchObject({ status: "succeeded", output: "" });
});

test("it claims nothing that it can't enforce", async () => {
  const { stdout } = await turnwire(["worker", "exec", "--", "cat"], { input: "" });
  expect(JSON.parse(stdout.split("\n")[0]).payload.capabilities).toEqual([]);
});

test("a host that reads slowly loses none of the output", async () => {
  const cwd = scratch();
  const source = "head -c 3000000 /dev/zero | tr '\\0' x";
  const { child, seen, done } = launch(["worker", "exec", "--", "sh", "-c", source], { cwd, input: null });
  child.stdout.on("data", () => {
    child.stdout.pause();
    setTimeout(() => child.stdout.resume(), 5);
    if (seen.stdout.includes("agent.idle")) child.stdin.end();
  });
  child.stdin.write(start("c1", "go"));
  const events = (await done).stdout.trim().split("\n").map(JSON.parse);
  expect(events.map(({ payload }) => payload.delta ?? "").join("")).toHaveLength(3_000_000);
});

describe.skipIf(process.platform !== "linux")("no process is left", () => {
  // One holds the pipe, one has a session of its own, one has no environment, and one ignores SIGTERM.
  const BROOD = `a=$(sleep 600 >&2 & echo $!); b=$(setsid sleep 600 >/dev/null 2>&1 & echo $!)
    c=$(env -i sleep 600 >/dev/null 2>&1 & echo $!); trap "" TERM; sleep 600 & echo $a $b $c $! $$`;

  async function brooding() {
    const agent = await exec(["sh", "-c", `${BROOD}; wait`]);
    const turn = await agent.send("go");
    const pids = pidsIn((await until(agent, { type: "output" })).text);
    expect(pids.filter(isAlive)).toHaveLength(5);
    return { agent, turn, pids };
  }

  test("by a command that has exited", async () => {
    const { status, output } = await answer(await exec(["sh", "-c", BROOD]), "go");
    expect([status, pidsIn(output).length, pidsIn(output).filter(isAlive)]).toEqual(["succeeded", 5, []]);
  });

  test("by one that exits at once", async () => {
    const { output } = await answer(await exec(["sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!"]), "go");
    expect(pidsIn(output).filter(isAlive)).toEqual([]);
  });

  test.each([
    ["a cancel", ({ turn }) => turn.cancel()],
    ["a stop", ({ agent }) => agent.stop()],
  ])("after %s", async (_, end) => {
    const running = await brooding();
    await end(running);
    expect(await running.turn.result).toMatchObject({ status: "canceled" });
    expect(running.pids.filter(isAlive)).toEqual([]);
  });

  test("after the worker is killed", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "run.sh"), "sleep 600 & echo $! $$ > pids; kill -9 $PPID; wait");
    expect(await answer(await exec(["sh", "run.sh"], { cwd }), "go")).toMatchObject({ error: { code: "worker_lost" } });
    expect(pidsIn(readFileSync(join(cwd, "pids"), "utf8")).filter(isAlive)).toEqual([]);
  });
});
