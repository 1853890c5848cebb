import { formatScript } from "@turnwire/protocol";
import { expect, test } from "vitest";
import { checkWorker } from "../../../src/index.js";
import { redact } from "../../../src/suites/wire/redact.js";
import { openContext } from "../../../src/suites/worker/check/options.js";
import { runScenario } from "../../../src/suites/worker/check/run-scenario.js";
import { WORKER_RULES } from "../../../src/suites/worker/rules/index.js";
import { subject } from "../../subjects/index.js";
import { lintBytes, Transcript, violated } from "../../support.js";

const verdicts = ({ rules }) => rules.map(({ id, verdict }) => [id, verdict]);
const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

const SECRETS = { SECRET: { name: "SECRET", order: 31337 } };
const SPAWN = { agent: "a", prompt: "SECRET", persona: "SECRET", base: "SECRET", scope: { tenant: "SECRET" } };

test("no free text survives, wherever it stands", () => {
  const transcript = new Transcript({ config: { SECRET: "SECRET" } })
    .start("a", "SECRET")
    .start("b", 'turnwire:[{"say":"SECRET","note":"SECRET"},{"fail":"SECRET"}]')
    .host("turn.cancel", { reason: "SECRET" })
    .raw("worker", "log: SECRET")
    .worker("message.delta", { delta: "SECRET" }, { x_trace: "SECRET" })
    .worker("tool.started", { id: "1", name: "read", args: { SECRET: ["SECRET", 31337] } })
    .worker("tool.finished", { id: "1", is_error: false, content: "SECRET" })
    .worker("turn.progress", { name: "SECRET", status: "SECRET" })
    .worker("user_message", { id: "SECRET", content: [{ text: "SECRET" }] })
    .host("turn.steer", { text: "SECRET" })
    .worker("turn.duplicate", {
      command_id: "a",
      result: { output: "SECRET", error: { message: "SECRET" }, x: "SECRET" },
    })
    .worker("turn.progress", { result: { id: "SECRET" }, after: 31337 })
    .start(
      "c",
      formatScript([{ tool: "t", args: SECRETS }, { spawn: SPAWN }, { ask: { question: "SECRET", ...SECRETS } }]),
    )
    .host("turn.start", { policy: { persona: "SECRET" }, delegates: [{ name: "a", description: "SECRET" }] })
    .host("turn.steer", { outcomes: [{ output: "SECRET", patch: { path: "SECRET" }, ...SECRETS }] })
    .worker("task.spawn", SPAWN)
    .worker("task.send", { task_id: "t", text: "SECRET" })
    .worker("task.cancel", { task_id: "t", reason: "SECRET" })
    .worker("approval.request", { title: "SECRET", options: ["SECRET"], steps: [{ description: "SECRET" }] })
    .worker("approval.request", { calls: [{ id: "1", name: "t", input: { name: "SECRET", order: 31337 } }] })
    .host("request.reply", {
      result: { feedback: "SECRET", selected: ["SECRET"], modifications: [{ input: SECRETS }] },
    })
    .host("request.reply", { error: { code: "not_in_roster", message: "SECRET" } })
    .result("a", "failed", { output: "SECRET", summary: "SECRET", error: { message: "SECRET" } });
  expect(jsonLines(transcript.records.map(redact))).not.toMatch(/SECRET|31337/);
});

test.concurrent.each([
  ["frame:split-input", "decodes-each-read"],
  ["frame:survives-garbage", "crashes-on-garbage"],
  ["turn:quiet-after-result", "leaks-into-next-turn"],
  ["turn:failure-reported", "swallows-failure"],
  ["cancel:keeps-output", "drops-partial-output"],
  ["output:bounded", "cuts-mid-character"],
  ["output:bounded", "no-marker"],
  ["output:bounded", "no-line-cap"],
  ["dedupe:same-result", "dedupe duplicate-has-no-output"],
  ["dedupe:keeps-unsettled", "dedupe forgets-older-ids"],
  ["replay:resends", "inbox:replay resends-all"],
  ["replay:same-message", "inbox:replay resends-without-output"],
  ["replay:keeps-unacked", "inbox:replay ack-off-by-one"],
  ["steer:reaches-turn", "steer loses-steer-text"],
  ["steer:taken-once", "steer takes-repeats"],
  ["policy:denied-tools", "policy ignores-denies"],
  ["policy:persona", "policy ignores-persona"],
  ["policy:one-turn", "policy keeps-persona"],
  ["policy:budget-stops", "policy checks-budget-at-end"],
  ["delegate:sent", "delegate drops-child-denies"],
  ["delegate:outcomes-acked", "delegate acks-after-use"],
  ["delegate:budget-replaced", "delegate policy ignores-reply-budget"],
  ["delegate:wait-withdraws", "delegate steer takes-notice-in-wait"],
  ["approve:takes-reply", "approve loses-result"],
])("%s, which looks at text, still catches %s, and nothing else changes", async (rule, mutant) => {
  const records = [{ format: "turnwire-transcript", version: 1, check: { timeout_ms: 5000, scripts: "scripted" } }];
  const { context } = await openContext(subject(mutant), "scripted");
  await runScenario(
    { ...context, onRecord: (record) => records.push(record) },
    WORKER_RULES.find(({ id }) => id === rule).scenarios[0],
  );
  const plain = await lintBytes(jsonLines(records));
  expect(violated(plain)).toEqual([rule]);
  expect(verdicts(await lintBytes(jsonLines(records.map(redact))))).toEqual(verdicts(plain));
});

test("a redacted report has neither output nor standard error", async () => {
  const report = await checkWorker({ ...subject("chatty unfenced"), only: ["cancel:fenced"], runs: 0, redact: true });
  expect(violated(report)).toEqual(["cancel:fenced"]);
  expect(JSON.stringify(report)).not.toMatch(/hello|working|sent turn/);
});

test("two messages that share an id are told apart when they look the same", async () => {
  const delta = (text) => ["message.delta", { delta: text }, { message_id: "same" }];
  const { records } = new Transcript()
    .start("a")
    .started("a")
    .worker(...delta("one"))
    .worker(...delta("two"));
  expect(violated(await lintBytes(jsonLines(records.map(redact))))).toEqual(["envelope:unique-id"]);
});

test("a field that belongs to another kind of record is masked, whatever it holds", () => {
  const records = [
    { from: "os", event: "spawn", at: 0, line: { SECRET: 31337 } },
    { from: "os", event: "spawn", at: 0, line: "SECRET" },
    { from: "worker", line: "", at: 0, task: ["SECRET"], launch: null },
    { from: "worker", line: "", at: 0, task: 31337, launch: { config: "SECRET" } },
  ];
  expect(jsonLines(records.map(redact))).not.toMatch(/SECRET|31337/);
});

const DEEP = `${"[".repeat(20_000)}"SECRET"${"]".repeat(20_000)}`;

test("a driver's answer that nests too deep is masked as text", () => {
  expect(redact({ from: "driver", at: 0, line: `{"id":1,"x":${DEEP}}` }).line).not.toContain("SECRET");
});

test("a record that nests too deep is refused", async () => {
  const record = `{"from":"os","event":"spawn","at":0,"launch":{"config":{"x":${DEEP}}}}`;
  await expect(lintBytes(`${jsonLines(new Transcript().records)}\n${record}\n`, { redact: true })).rejects.toThrow(
    "line 4: it is not a JSON object, or nests deeper than 512",
  );
});
