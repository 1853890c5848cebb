import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { checkWorker, formatReport, InputError } from "../../../../src/index.js";
import { subject } from "../../../subjects/index.js";
import { processesWith, resultOf, violated, withVerdict } from "../../../support.js";

const READY = `const say = (type, payload) => console.log(JSON.stringify({ version: 1, type, message_id: String(Math.random()),
  agent_id: JSON.parse(process.env.TURNWIRE_LAUNCH).agent_id, timestamp: new Date(), payload }));
  say("agent.ready", { lifetime_turns: 0, current_run_turns: 0, max_turns: 0 });`;
const DEAF = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);";
const flood = (stream, text) =>
  `const block = ${text}.repeat(4096); const more = () => process.${stream}.write(block, () => setImmediate(more)); more();`;

async function check(command, options = {}) {
  const mark = randomUUID();
  const report = await checkWorker({ command, env: { MARK: mark }, runs: 0, timeoutMs: 500, ...options });
  expect(processesWith(mark)).toEqual([]);
  return report;
}
const node = (source) => [process.execPath, "-e", source];

describe("a program that never becomes ready breaks ready:first, and nothing else is judged", () => {
  test.concurrent.each([
    ["exits at once", ["true"]],
    ["prints nothing", ["sleep", "600"]],
    ["echoes its input", ["cat"]],
    ["prints a greeting", ["echo", "hello"]],
    ["floods standard output", ["yes"]],
    ["never ends a line", ["cat", "/dev/zero"]],
    ["floods standard error", ["sh", "-c", "yes >&2"]],
    ["spins and ignores SIGTERM", node("process.on('SIGTERM', () => {}); for (;;);")],
    ["closes its output", ["sh", "-c", "exec >&-; sleep 600"]],
  ])("one that %s", async (_name, command) => {
    const report = await check(command);
    expect([report.verdict, violated(report), withVerdict(report, "holds")]).toEqual(["fail", ["ready:first"], []]);
  });

  test("and the report shows the end of its standard error, as text", async () => {
    const report = await check(
      node("console.error('x'.repeat(1e6) + '\\n\\x1b[2Jno module named openai'); process.exitCode = 3"),
    );
    expect(resultOf(report, "ready:first").detail).toContain("exited with code 3");
    expect(formatReport(report)).toContain("\\u001b[2Jno module named openai");
    expect(JSON.stringify(report).length).toBeLessThan(30_000);
  });
});

describe("a worker that gets ready and then misbehaves fails", () => {
  const only = ["turn:answered", "frame:json-lines", "shutdown:exits"];

  test.concurrent.each([
    ["never answers", `${READY} ${DEAF}`, "turn:answered"],
    ["echoes its input", `${READY} process.stdin.pipe(process.stdout);`, "turn:answered"],
    ["floods standard output with text", `${READY} ${DEAF} ${flood("stdout", "'text\\n'")}`, "frame:json-lines"],
    [
      "never ends a line",
      `${READY} ${DEAF} ${flood("stdout", "'0123456789abcdef'")}`,
      "frame:json-lines|turn:answered",
    ],
    ["floods standard error", `${READY} ${DEAF} ${flood("stderr", "'noise'")}`, "turn:answered"],
    [
      "floods heartbeats",
      `${READY} ${DEAF} setInterval(() => { for (let i = 0; i < 100; i++) say("agent.heartbeat", {}); });`,
      "turn:answered",
    ],
  ])("one that %s", async (_name, source, rule) => {
    const report = await check(node(source), { only });
    expect(report.verdict).toBe("fail");
    expect(violated(report).join()).toMatch(new RegExp(rule));
  });
});

test("a child that left the process group is ended too", async () => {
  const report = await check(subject("leaves-daemon").command, { only: ["exit:no-orphans"], timeoutMs: 2000 });
  expect(violated(report)).toEqual(["exit:no-orphans"]);
});

test("a worker behind a shell is not blamed for the shell's death", async () => {
  const command = ["sh", "-c", '"$@"; exit $?', "sh", ...subject("slow").command];
  const report = await check(command, { only: ["exit:*"], strict: true, timeoutMs: 5000 });
  expect(report.verdict, formatReport(report)).toBe("pass");
});

test.each([
  [{ command: ["no-such-program-anywhere"] }, /Can't start "no-such-program-anywhere": no such file/],
  [{ command: [] }, /No command/],
  [{ command: ["true"], cwd: "/no/such/folder" }, /is not a folder/],
  [{ command: ["true", "{inbox}"] }, /--transport inbox/],
  [{ command: ["true"], only: ["cancle:*"] }, /matches no rule/],
  [{ command: ["true"], require: ["exit:sigterm"], skip: ["exit:*"] }, /leaves out/],
  [{ command: ["true"], jobs: 0 }, /number of jobs/],
])("%o can't be judged", async (options, message) => {
  const error = await checkWorker(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
