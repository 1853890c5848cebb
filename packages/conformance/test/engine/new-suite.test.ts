import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/engine/check.js";
import { FactDispatcher } from "../../src/engine/dispatcher.js";
import { Ledger } from "../../src/engine/ledger.js";
import { runContextOf } from "../../src/engine/options.js";
import { Recorder } from "../../src/engine/recorder.js";
import { replayWith } from "../../src/engine/replay.js";
import { rulesFor } from "../../src/engine/rule.js";
import { fewerSteps } from "../../src/engine/shrink.js";
import { formatWith } from "../../src/report/format.js";
import { scratch } from "../support.js";

// This is a whole suite for a made-up protocol, in which the subject must repeat each line. It uses only the engine.
const rules = rulesFor("worker")(
  {
    id: "echo:answered",
    level: "MUST",
    text: "The subject repeats each line.",
    hint: "Write the line back.",
    unseen: "No line was sent.",
    scenarios: [{ steps: ["hello"] }],
    check: (c) => ({
      sent: ({ line, text }) => c.expect({ from: line, expected: "an echo", met: () => c.state.echoed.has(text) }),
    }),
  },
  {
    id: "echo:exact",
    level: "MUST",
    text: "The subject writes only what it was sent.",
    hint: "Add nothing to a line.",
    unseen: "Nothing was written.",
    scenarios: [],
    check(c) {
      const sent = new Set();
      return {
        sent: ({ text }) => sent.add(text),
        echoed: ({ line, text }) => (sent.has(text) ? c.hold() : c.violate("Expected a line that was sent.", line)),
      };
    },
  },
);

function createJudge({ timeoutMs }) {
  const state = { timeoutMs, echoed: new Set() };
  const ledger = new Ledger(state);
  const facts = new FactDispatcher();
  for (const rule of rules) facts.add(rule.check(ledger.checkerFor(rule)));
  return {
    push(line, record) {
      if (record.from === "worker") state.echoed.add(record.line);
      if (record.from === "os") ledger.giveUp(record.at);
      else facts.emit(record.from === "host" ? "sent" : "echoed", { line, text: record.line });
      ledger.closeMet();
    },
    finish: () => ledger.findings,
  };
}

const describeRecord = (evidence) => ({
  ...evidence,
  label: "says",
  body: evidence.record.line,
  actor: "host",
  owner: "",
});
const contextOf = (options) => ({ ...runContextOf(options, "check echo"), ignored: options.command[1] });

const suite = {
  name: "echo",
  rules,
  wire: { describe: ({ exchange = [] }) => exchange.map(describeRecord) },
  createJudge,
  defaults: { runs: 1, jobs: 1, shrinkMs: 60_000 },
  replayFormat: "echo-replay",
  validateReplay: (value) => ({ ok: true, value }),
  endsAtFault: false,
  simplify: ({ steps }) => [...fewerSteps(steps)].map((fewer) => ({ steps: fewer })),
  linesLeadingTo: () => [],
  async run({ timeoutMs, ignored }, scenario) {
    const recorder = new Recorder(suite, { timeout_ms: timeoutMs, scripts: "none" }, false);
    for (const line of scenario.steps) {
      recorder.record({ from: "host", at: 0, line });
      if (line !== ignored) recorder.record({ from: "worker", at: 0, line });
    }
    recorder.record({ from: "os", event: "waited", at: timeoutMs });
    return { scenario, findings: recorder.finish(), lines: recorder.lines, stderr: "" };
  },
  async check(options, { explore }) {
    const directed = rules.flatMap(({ scenarios }) => scenarios);
    const generated = [{ steps: ["red", "green", "blue"] }];
    await explore(contextOf(options), { directed: () => directed.splice(0), generated });
    return { warnings: [], reasons: [] };
  },
  async replay({ scenario }, options, attempt) {
    await attempt(contextOf(options), scenario);
    return {};
  },
};

test("a new suite gets shrinking, reports, replay and baselines from the engine", async () => {
  const folder = scratch();
  const faulty = { command: ["echo", "green"], replayDir: folder };
  expect((await check(suite, rules, { command: ["echo"] })).verdict).toBe("pass");

  const report = await check(suite, rules, faulty);
  const [result] = report.rules;
  expect(result).toMatchObject({ verdict: "violated", source: "generated sequence 1, shrunk" });
  expect(formatWith([suite], report, { format: "markdown" })).toMatch(/check echo: FAIL.*repeats each line.*green/s);

  expect((await replayWith([suite], result.replay, {})).verdict).toBe("fail");
  expect((await replayWith([suite], result.replay, { command: ["echo"] })).verdict).toBe("pass");

  const baseline = join(folder, "baseline.json");
  const updated = await check(suite, rules, { ...faulty, baseline, updateBaseline: true });
  expect(updated.baseline.updated.added).toEqual(["echo:answered"]);
});
