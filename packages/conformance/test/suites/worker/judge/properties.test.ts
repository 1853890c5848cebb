import { validateFile } from "@turnwire/protocol/files";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatReport } from "../../../../src/index.js";
import { redact } from "../../../../src/suites/wire/redact.js";
import { lintBytes, Transcript } from "../../../support.js";

const HOST = [
  "turn.start",
  "turn.start",
  "turn.cancel",
  "turn.steer",
  "agent.ping",
  "agent.shutdown",
  "x.new",
  "agent.ack",
  "agent.attach",
  "request.reply",
  "request.reply",
];
const WORKER = `agent.ready agent.heartbeat turn.started turn.started message.delta tool.started turn.result turn.result
  turn.failed turn.duplicate turn.steered agent.idle error agent.exited x.new tool.finished task.spawn task.wait
  task.cancel approval.request plan.step request.ack`.split(/\s+/);

/** Mostly what the field should hold, so that the judge gets far, and now and then anything at all. */
const field = (...likely) => {
  const nonsense = fc.constantFrom(null, -1, 1.5, true, "", "é😀\n", [], ["a"], { toString: 1 }, { message: 1 });
  return fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...likely) }, { weight: 1, arbitrary: nonsense });
};
const text = field("hello", "a\u2028b", " ", "cut here...[output truncated]", "two\nlines", "x".repeat(100));
const outcome = { task_id: "é", agent: "helper", status: "failed", output: "€", error: { message: "no" } };
const payload = fc.record(
  {
    prompt: field(
      "hi",
      " ",
      'turnwire:[{"tool":"rm","args":{"a":1}},{"use_tokens":2},{"say_persona":true}]',
      'turnwire:[{"spawn":{"agent":"helper","prompt":"hi"}},{"await_tasks":true},{"ask":{"kind":"tool_review"}}]',
      ...['{"say":"hello"}', '{"hold":true}', '{"fail":"no"}', '{"await_steer":true}', '{"say":1,"sleep":1}'].map(
        (step) => `turnwire:[${step}]`,
      ),
    ),
    new_run: field(true, false),
    policy: field(
      { denied_tools: ["rm"], persona: "é" },
      { token_budget: 1, max_tool_concurrency: 1 },
      { token_budget: -1 },
    ),
    outcomes: field([outcome], [{ ...outcome, status: "odd" }]),
    request_id: field("a", "b"),
    token_budget: field(0, 5),
    usage: field({ input_tokens: 0, output_tokens: 1 }, { input_tokens: 2, output_tokens: 2 }),
    id: field("k"),
    name: field("rm", "ls"),
    agent: field("helper"),
    task_id: field("é"),
    timeout_ms: field(1),
    kind: field("tool_review", "plan_approval", "iteration_checkpoint"),
    calls: field([{ id: "k", name: "rm", input: { path: "a" } }]),
    steps: field([{ id: "s", description: "do", order: 1 }], [{ id: "s", description: " " }]),
    turn_id: field("t1", "t2"),
    command_id: field("a", "b"),
    step: field(1),
    lifetime_turns: field(0, 1, 2),
    current_run_turns: field(0, 1, 2),
    max_turns: field(0, 1),
    capabilities: field(["dedupe", "steer"], ["replay"]),
    status: field("succeeded", "failed", "canceled"),
    code: field("turn_rejected", "steer_rejected"),
    reason: field("busy", "max_turns", "invalid_payload", "shutdown", "cancelled"),
    origin: field("session", "process", "eclipse"),
    settled: field(["a"], ["b"]),
    seq: field(1, 2),
    after: field(0, 1, 2),
    replay_bytes: field(10, 1_000_000),
    result: field(
      { turn_id: "t1", status: "succeeded", output: "hello" },
      { status: "failed", error: { code: "worker_lost" } },
      { task_id: "é", action: "continue", outcomes: [outcome] },
    ),
    text,
    error: field(null, { message: "no" }),
    message: text,
    delta: text,
    output: text,
    summary: text,
  },
  { requiredKeys: [] },
);
const envelope = fc.record(
  { message_id: field("a", "b"), turn_id: field("t1"), version: field(1), seq: field(1, 2, 3) },
  { requiredKeys: [] },
);
const move = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant("host"), fc.constantFrom(...HOST), payload, envelope) },
  { weight: 8, arbitrary: fc.tuple(fc.constant("worker"), fc.constantFrom(...WORKER), payload, envelope) },
  {
    weight: 1,
    arbitrary: fc.tuple(
      fc.constant("raw"),
      fc.constantFrom("host", "worker"),
      fc.constantFrom("", "junk", "{}", "\u00a0", "[]"),
    ),
  },
  { weight: 1, arbitrary: fc.tuple(fc.constant("wait"), fc.constantFrom(10, 20_000)) },
  {
    weight: 1,
    arbitrary: fc.tuple(
      fc.constant("os"),
      fc.constantFrom("spawn", "connect", "disconnect", "signal", "exit"),
      fc.constantFrom({ code: 0 }, { signal: "SIGTERM" }),
    ),
  },
);

test("any transcript gets a valid report, and the same verdicts once it is redacted", async () => {
  const verdicts = ({ rules }) => rules.map(({ id, verdict }) => `${id} ${verdict}`);
  const property = fc.asyncProperty(
    fc.array(move, { maxLength: 30, size: "max" }),
    fc.boolean(),
    fc.subarray(["dedupe", "replay", "steer", "policy", "delegate", "approve"]),
    async (moves, scripted, capabilities) => {
      const transcript = new Transcript({ max_turns: 1, max_output_bytes: 64 }, capabilities);
      if (scripted) transcript.records[0].check = { timeout_ms: 5000, scripts: "scripted" };
      for (const [method, ...rest] of moves) transcript[method](...rest);
      const report = await lintBytes(String(transcript));
      expect(validateFile("report", JSON.parse(JSON.stringify(report))).ok).toBe(true);
      expect(formatReport(report)).toContain(report.verdict.toUpperCase());
      transcript.records = transcript.records.map(redact);
      expect(verdicts(await lintBytes(String(transcript)))).toEqual(verdicts(report));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.JUDGE_RUNS ?? 500) });
});
