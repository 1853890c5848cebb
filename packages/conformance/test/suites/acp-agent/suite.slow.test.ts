import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkAcpAgent, formatReport, replay } from "../../../src/index.js";
import { testAgent } from "../../acp-agents/index.js";
import { processesWith, resultOf, scratch, violated, withVerdict } from "../../support.js";

const check = (switches, options) => checkAcpAgent({ ...testAgent(switches), runs: 0, seed: 1, ...options });

test("every rule holds for an agent on the official SDK, in versions 1 and 2", async () => {
  const report = await check("sdk chatty titles", { strict: true, runs: 10 });
  expect(withVerdict(report, "holds").length, formatReport(report)).toBe(report.rules.length);
  expect(report).toMatchObject({ verdict: "pass", warnings: [], acp: { agent: "test-agent 1.0.0", versions: [1, 2] } });
});

test("a fault is saved with a short scenario, which fails again until the agent is fixed", async () => {
  const only = ["acp-cancel:no-late-update"];
  const { replay: file } = resultOf(await check("late-update", { only, replayDir: scratch() }), only[0]);
  expect(JSON.parse(readFileSync(file, "utf8")).scenario).toEqual({
    version: 1,
    steps: [{ do: "prompt", model: "long-command" }, { do: "cancel" }],
  });
  expect(violated(await replay(file))).toEqual(only);
  expect((await replay(file, testAgent())).verdict).toBe("pass");
  await expect(replay(file, testAgent("calls-no-model"))).rejects.toThrow("never called the loopback model");
});

test("an interrupted check leaves no agent and no command running", async () => {
  const [marker, stop] = [randomUUID(), new AbortController()];
  const { command, env } = testAgent("leaves-command leaves-orphans ignores-sigterm ignores-end-of-input");
  const onProgress = ({ finished }) => finished === 3 && stop.abort();
  const options = { command, env: { ...env, MARKER: marker }, only: ["acp-exit:*", "acp-cancel:*"], onProgress };
  expect((await checkAcpAgent({ ...options, signal: stop.signal })).interrupted).toBe(true);
  await expect.poll(() => processesWith(marker)).toEqual([]);
});

describe.concurrent("an agent that is not set up", () => {
  const COMMAND_RULE = { only: ["acp-session:cwd"] };

  test.each([
    ["needs-login", {}, /needs a login\. It said: "Authentication required".*--auth-method\. Its methods are: key\.$/],
    ["needs-login", { authMethod: "other" }, /did not accept the login.*Its methods are: key\.$/],
    ["calls-no-model", {}, /never called the loopback model\..*\{model_url\}.*--no-model/],
    ["version-7", {}, /knows versions 1 and 2 of ACP, but the agent answered initialize with version 7/],
    ["", { shellTool: { name: "bash" } }, /--shell-tool names bash, but the agent offers its model run_shell\./],
    ["odd-tool", { shellTool: { name: "do_it" } }, /can't tell which argument of do_it takes the command/],
  ])("gets one message that says what to set: %s %j", async (switches, options, message) => {
    await expect(check(switches, options)).rejects.toThrow(message);
  });

  test.each([
    ["needs-login", { authMethod: "key" }],
    ["odd-tool", { shellTool: { name: "do_it", args: { what: "{command}" } } }],
  ])("is checked once that is set: %s %j", async (switches, options) => {
    expect((await check(switches, { ...COMMAND_RULE, ...options })).verdict).toBe("pass");
  });

  test.each([
    ["odd-tool", COMMAND_RULE, "found no shell tool"],
    ["no-tools", COMMAND_RULE, "found no shell tool"],
    ["calls-no-model", { ...COMMAND_RULE, model: false }, "--no-model"],
    ["never-asks", { only: ["acp-permission:waits"] }, "never asked for permission"],
    ["minimal", { only: ["acp-session:load-replays"] }, "doesn't advertise it"],
    ["crashes-at-start", COMMAND_RULE, "did not get through its first turn"],
  ])("leaves a rule that can't be reached unknown: %s", async (switches, options, reason) => {
    const report = await check(switches, options);
    expect(report.rules).toMatchObject([{ verdict: "unknown", detail: expect.stringContaining(reason) }]);
    expect(report.verdict).toBe("fail");
  });
});
