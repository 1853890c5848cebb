import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkAcpClient, formatReport, replay } from "../../../src/index.js";
import { testClient } from "../../acp-clients/index.js";
import { processesWith, resultOf, scratch, violated } from "../../support.js";

const node = (source, ...args) => ({ command: [process.execPath, "-e", source, ...args] });
const QUICK = { runs: 0, timeoutMs: 1000 };

test("a failure is saved without the keys of MCP servers, and can be replayed", async () => {
  const rule = "acp-client-setup:absolute-paths";
  const report = await checkAcpClient({
    ...testClient("relative-cwd with-key"),
    ...QUICK,
    only: [rule],
    replayDir: scratch(),
  });
  expect(violated(report)).toEqual([rule]);
  expect(formatReport(report)).toMatch(/client.*agent.*session\/new/s);
  const file = resultOf(report, rule).replay;
  expect(readFileSync(file, "utf8")).toContain("mcpServers");
  expect(JSON.stringify(report) + readFileSync(file, "utf8")).not.toContain("hush");
  expect((await replay(file)).reasons[0]).toContain("is still there");
});

describe.concurrent("a command that can't be checked gets one message, and leaves nothing running", () => {
  const speaksVersion2 = `
    const agent = require("node:child_process").spawn(process.argv[1]);
    agent.stdin.write('{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":2,"info":{"name":"a","version":"1"}}}\\n');
    agent.stdout.once("data", () => process.exit(1));`;
  test.each([
    ["no placeholder", node(""), /has no \{agent\}/],
    ["no such program", { command: ["no-such-client", "{agent}"] }, /Can't start "no-such-client"/],
    ["no agent", node("console.error('Log in first')", "{agent}"), /exited without starting the agent.*Log in first/],
    ["only version 2", node(speaksVersion2, "{agent}"), /chose version 1/],
    ["no prompt", testClient("no-prompt"), /exited without sending a prompt. Put \{prompt\}/],
    ["no exit", testClient("never-exits"), /without exiting after its turn/],
  ])("%s", async (name, client, message) => {
    const mark = `${process.pid} ${name}`;
    await expect(checkAcpClient({ ...client, ...QUICK, env: { TEST_MARK: mark } })).rejects.toThrow(message);
    expect(processesWith(mark)).toEqual([]);
  });
});
