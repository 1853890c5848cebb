import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testAgent } from "../../packages/conformance/test/acp-agents/index.js";
import { scratch } from "../../packages/conformance/test/support.js";
import { ROOT, turnwire } from "../support/turnwire.js";

const CHECK = ["check", "acp-agent", "--seed", "1", "--runs", "0"];

test("the reference agent passes in strict mode without a model", async () => {
  const agent = [process.execPath, `${ROOT}packages/cli/bin/turnwire.js`, "reference", "acp-agent"];
  const flags = ["--strict", "--no-model", "--runs", "5", "--require", "acp-session:load-*"];
  const { status, stdout } = await turnwire([...CHECK, ...flags, "--", ...agent, "--state-dir", "{state_dir}"], {
    cwd: scratch(),
  });
  expect(status, stdout).toBe(0);
});

test("the config gives the agent and its shell tool, and the report shows a fault that replays", async () => {
  const cwd = scratch();
  const shellTool = { name: "do_it", args: { what: "{command}" } };
  const subject = { ...testAgent("odd-tool end-turn-in-tool"), shellTool, only: ["acp-cancel:during-tool"] };
  writeFileSync(join(cwd, "turnwire.config.json"), JSON.stringify({ subjects: { "acp-agent": subject } }));
  const { status, stdout } = await turnwire(CHECK, { cwd });
  expect(stdout).toMatch(/client +│ agent.*its shell command starts.*session\/cancel.*✗.*"end_turn"/s);
  expect(status).toBe(1);
  const replayed = await turnwire(["replay", ".turnwire/replays/acp-cancel-during-tool-1.json"], { cwd });
  expect([replayed.status, replayed.stdout]).toEqual([1, expect.stringContaining("is still there")]);
});

test("an agent that needs a login can't be judged", async () => {
  const { status, stderr } = await turnwire([...CHECK, "--", ...testAgent("needs-login").command], { cwd: scratch() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^turnwire: The agent needs a login\.[^\n]*\n$/)]);
});
