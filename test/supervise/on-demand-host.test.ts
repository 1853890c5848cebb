// Commands that share a state directory, where it must not matter which of them started the host.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { script, sdkWorker } from "../host/support.js";
import { project } from "../support/project.js";
import { launch, REFERENCE, turnwire } from "../support/turnwire.js";

/** It shows a key backwards, which no mask hides. */
const SHOW = `async (turn) => {
  await turn.say([[...(process.env.KEY ?? "")].reverse().join(""), process.env.KEY, process.env.MODEL].join());
  if (turn.prompt === "hold") await new Promise((resolve) => turn.signal.addEventListener("abort", resolve));
}`;

test("each run has its own config, variables and flags, and outlives the run that started the host", async () => {
  const { cwd, json } = project({ agents: { it: sdkWorker(SHOW, { passEnv: ["KEY"] }) } });
  const first = launch(["run", "--id", "a", "it", "hold"], { cwd, env: { KEY: "key-of-a" } });
  onTestFinished(() => first.child.kill("SIGTERM") && first.done);
  await vi.waitUntil(() => first.seen.stdout.includes("[secret:KEY]"), { timeout: 60_000 });
  writeFileSync(join(cwd, "h.mjs"), `export default ${SHOW}`);
  writeFileSync(join(cwd, "other.json"), JSON.stringify({ agents: { it: { module: "h.mjs" } } }));
  const flags = ["--config", "other.json", "--pass-env", "KEY", "--plain-env", "MODEL"];
  const [bare, other, late] = await Promise.all([
    json("run", "it", "hi"),
    turnwire(["run", ...flags, "it", "hi"], { cwd, env: { KEY: "key-of-b", MODEL: "large-model" } }),
    json("run", "--deadline", "1ms", "it", "hold"),
  ]);
  expect([bare.output, other.stdout, late.origin]).toEqual([",,", "b-fo-yek,[secret:KEY],large-model\n", "deadline"]);
  first.child.kill("SIGHUP");
  expect(await first.done).toMatchObject({ status: 130 });
  expect(await json("ps")).toMatchObject({ hostRunning: false });
});

test("a queued turn that needs a key waits for a command of its own, and gets no other's", async () => {
  const { cwd, tw } = project({ agents: { it: sdkWorker(SHOW, { passEnv: ["KEY"] }) } });
  expect((await turnwire(["run", "--id", "a", "it", "hi"], { cwd, env: { KEY: "1234" } })).stderr).toMatch(
    /KEY has fewer than 6 characters/,
  );
  await tw("send", "--command-id", "c", "a", "later");
  await turnwire(["run", "it", "hi"], { cwd, env: { KEY: "key-of-b" } });
  const sent = await turnwire(["send", "--wait", "--command-id", "c", "a", "later"], { cwd, env: { KEY: "key-of-a" } });
  expect(sent.stdout).toBe("a-fo-yek,[secret:KEY],\n");
});

test("an unattended run with --auto-approve doesn't wait for the answer to a question", async () => {
  const ask = { kind: "user_question", question_id: "q", question: "Which?", options: ["a", "b"] };
  const flags = ["--auto-approve", "--env", "TURNWIRE_TEST=1"];
  const prompt = script({ ask }, { ask: { ...ask, free_text: false } });
  const { status, stderr } = await project().tw("run", ...flags, prompt, "--", ...REFERENCE);
  expect([status, stderr.match(/Nobody is here/g)?.length]).toEqual([1, 2]);
});

test("serve takes over from a host that a command started, once that host's turn has ended", async () => {
  const wait = `async (turn) => {
    await turn.say("working");
    const { existsSync } = await import("node:fs");
    while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
  }`;
  const { cwd, start, tw } = project({ agents: { it: sdkWorker(wait) } });
  const run = await start("working", "run", "it", "hi");
  const serve = await start("Waiting for the host", "serve");
  writeFileSync(join(cwd, "go"), "");
  await serve.printed("Serving");
  expect(await run.done).toMatchObject({ status: 0 });
  expect(await tw("serve")).toMatchObject({ status: 2, stderr: expect.stringContaining("is held by") });
});
