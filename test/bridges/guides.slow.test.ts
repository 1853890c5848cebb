// The guides' samples, run as a reader would, with the loopback model in place of a real one.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { project, samples, shellIn } from "../docs/samples.js";
import { ROOT, turnwire } from "../support/turnwire.js";
import { cannedModel, linesOf, says } from "./canned-model.js";
import { endHostOn } from "./detached-host.js";

const paste = async (cwd, text, env = {}) =>
  (await promisify(execFile)("sh", ["-ec", text], { cwd, env: { ...shellIn(cwd), ...env } })).stdout;

test("the commands of the model worker's guide work when pasted", async () => {
  const [first, check] = samples("docs/model-worker.md", "sh");
  const model = await cannedModel(says("Nile, Po, Don"), says("Nile"));
  // The only change: the worker is given the test's endpoint.
  const local = first.replace("--pass-env", `--env OPENAI_BASE_URL=${model.url} --pass-env`);
  expect(await paste(project(), local, { OPENAI_API_KEY: "sk-0123456789" })).toBe("Nile, Po, Don\nNile\n");
  expect(linesOf(model.requests[1])).toHaveLength(3);
  expect(model.requests[1].headers.authorization).toBe("Bearer sk-0123456789");
  expect(await paste(project(), check.replace("--runs 5", "--runs 0 --only cancel:ends-turn"))).toMatch(
    /PASS.*scripts: model/s,
  );
});

test("its config and its program run their agents", async () => {
  const cwd = project();
  const model = await cannedModel(says("Fine."), says("", ["read_file", { path: "package.json" }]));
  writeFileSync(join(cwd, "turnwire.config.json"), samples("docs/model-worker.md", "jsonc")[0]);
  writeFileSync(join(cwd, "agent.js"), samples("docs/model-worker.md", "js")[0]);
  const run = (...args) =>
    turnwire(["run", "--env", `ANTHROPIC_BASE_URL=${model.url}`, "--env", `OPENAI_BASE_URL=${model.url}`, ...args], {
      cwd,
    });
  expect(await run("reviewer", "Review the diff")).toMatchObject({ status: 0, stdout: "Fine.\n" });
  expect(await run("Read it", "--", process.execPath, "agent.js")).toMatchObject({ status: 0 });
  expect(linesOf(model.requests[2]).at(-1)).toBe('tool: {"type":"module"}');
});

test("the commands and the config of exec's guide work when pasted", async () => {
  const cwd = project();
  const [first, check] = samples("docs/exec.md", "sh");
  expect(await paste(cwd, first)).toBe("MAKE ME LOUD\n[as an argument]\n");
  expect(await paste(cwd, check)).toMatch(/PASS/);
  writeFileSync(join(cwd, "turnwire.config.json"), samples("docs/exec.md", "jsonc")[0]);
  // Without turnwire on PATH.
  const ran = await turnwire(["run", "loud", "hi"], { cwd, env: { PATH: "/usr/bin:/bin" } });
  expect(ran).toMatchObject({ status: 0, stdout: "HI\n" });
});

test("the commands and the config of the ACP guide work when pasted, with the test's agent for the real one", async () => {
  const cwd = project();
  const agent = `#!/bin/sh\nexec "${process.execPath}" "${ROOT}test/bridges/acp-agent.mjs" resume\n`;
  writeFileSync(join(cwd, "opencode"), agent, { mode: 0o755 });
  expect(await paste(cwd, samples("docs/acp.md", "sh")[0])).toMatch(/^Which files.*\nPick the one.*\n$/);
  writeFileSync(join(cwd, "turnwire.config.json"), samples("docs/acp.md", "jsonc")[0]);
  expect(await paste(cwd, "turnwire run planner hi")).toBe("hi\n");
});

test("the config and the client of the MCP guide work when pasted", async () => {
  const cwd = project();
  onTestFinished(() => endHostOn(join(cwd, ".turnwire"), "SIGTERM"));
  writeFileSync(join(cwd, "turnwire.config.json"), samples("docs/mcp.md", "jsonc")[0]);
  writeFileSync(join(cwd, "client.js"), samples("docs/mcp.md", "js")[0]);
  expect(await paste(cwd, `"${process.execPath}" client.js`)).toBe("STILL HERE\n");
});
