import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lint } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { resultOf, scratch, violated } from "../../packages/conformance/test/support.js";
import { launch, ROOT, TURNWIRE } from "../support/turnwire.js";

const recordsIn = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("tap records a client and an agent of ACP, and lint judges the redacted recording", async () => {
  const file = join(scratch(), "session.jsonl");
  const agent = [...TURNWIRE, "tap", "--redact", "-o", file, "--", ...TURNWIRE, "reference", "acp-agent"];
  const prompt = 'turnwire:[{"say":"A secret"},{"tool":"A secret","ask":true}]';
  const client = spawn(process.execPath, [`${ROOT}examples/acp-client/client.js`, prompt, ...agent]);
  const [printed] = await Promise.all([client.stdout.toArray(), once(client, "close")]);
  expect([printed.join(""), client.exitCode]).toEqual(["A secret\n", 0]);
  expect(readFileSync(file, "utf8")).not.toContain("secret");
  const report = await lint([file], { strict: true });
  expect([violated(report), report.verdict]).toEqual([[], "pass"]);
  expect(resultOf(report, "acp-client-request:permission").verdict).toBe("holds");
});

test("a banner before the first message is the agent's, and the keys of MCP servers are never recorded", async () => {
  const file = join(scratch(), "session.jsonl");
  const agent = [process.execPath, "-e", "console.log('Welcome'); process.stdin.pipe(process.stderr)"];
  const { child, done } = launch(["tap", "-o", file, "--", ...agent], { input: null });
  await once(child.stdout, "data");
  const mcpServers = [{ type: "http", name: "a", url: "u", headers: [{ name: "Authorization", value: "hush" }] }];
  child.stdin.end(`${JSON.stringify({ jsonrpc: "2.0", id: 0, method: "session/new", params: { mcpServers } })}\n`);
  expect((await done).stderr).toContain("hush");
  expect(recordsIn(file).map(({ from }) => from)).toEqual([undefined, "os", "agent", "client", "os", "os"]);
  expect(readFileSync(file, "utf8")).not.toContain("hush");
});
