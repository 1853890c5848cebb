// Recordings of real work: no script says what a turn should do, so only the wire can show a fault.
import { expect, test } from "vitest";
import { redact } from "../../../../src/suites/wire/redact.js";
import { lintBytes, resultOf, Transcript, violated } from "../../../support.js";

const ALL = ["steer", "policy", "delegate", "approve"];
const OUTCOME = { task_id: "k", agent: "helper", status: "succeeded", output: "done" };
const usage = (tokens) => ({ usage: { input_tokens: 1, output_tokens: tokens - 1 } });

class Recording extends Transcript {
  constructor(policy, capabilities = ALL) {
    super({}, capabilities);
    this.os("connect").host("turn.start", { prompt: "work", policy }, { message_id: "a" }).started("a");
  }

  ask(id, type, payload = {}) {
    return this.worker(type, payload, { message_id: id, turn_id: "t-a" });
  }

  spawnTask(id, more) {
    return this.ask(id, "task.spawn", { agent: "helper", prompt: "part", ...more });
  }

  review(id) {
    return this.ask(id, "approval.request", { kind: "tool_review", calls: [{ id: "k1", name: "rm" }] });
  }

  reply(id, result = {}, more = {}) {
    return this.host("request.reply", { request_id: id, result, ...more });
  }

  notice(id) {
    return this.host("turn.steer", { text: "ended", outcomes: [OUTCOME] }, { message_id: id });
  }

  steered(id) {
    return this.worker("turn.steered", { command_id: id });
  }

  call(id, name) {
    return this.worker("tool.started", { id, name, args: {} });
  }

  done(id) {
    return this.worker("tool.finished", { id, is_error: false, content: "" });
  }

  end(status = "succeeded", more = {}) {
    return this.result("a", status, more).idle("a");
  }
}

const turn = (...args) => new Recording(...args);
const budgeted = () => turn({ token_budget: 100 });
const shrunk = () => budgeted().spawnTask("r", usage(20)).reply("r", { task_id: "k" }, { token_budget: 60 });
const waited = { outcomes: [OUTCOME], pending: [], delivered: [] };

async function judge(recording) {
  const report = await lintBytes(String(recording));
  recording.records = recording.records.map(redact);
  const verdicts = ({ rules }) => rules.map(({ id, verdict }) => [id, verdict]);
  expect(verdicts(await lintBytes(String(recording)))).toEqual(verdicts(report));
  return report;
}

test.each([
  ["policy:denied-tools", "a denied tool starts", turn({ denied_tools: ["rm"] }).call("1", "rm")],
  ["policy:concurrency", "two calls overlap", turn({ max_tool_concurrency: 1 }).call("1", "a").call("2", "b")],
  ["policy:budget-stops", "it succeeds past its budget", budgeted().end("succeeded", usage(101))],
  ["policy:budget-stops", "it spawns past its budget", budgeted().spawnTask("r", usage(101))],
  ["policy:budget-exact", "it stops at its budget", budgeted().end("canceled", { cause: "budget", ...usage(100) })],
  ["policy:usage-reported", "a result has no usage", budgeted().end()],
  ["delegate:budget-replaced", "it spends what it gave away", shrunk().end("succeeded", usage(61))],
  ["delegate:usage-sent", "a spawn has no usage", budgeted().spawnTask("r")],
  ["delegate:in-turn", "a request follows the result", turn().end().ask("r", "task.list")],
  [
    "delegate:outcomes-acked",
    "an ack precedes the reply",
    turn().ask("r", "task.wait").worker("request.ack", { request_id: "r" }),
  ],
  ["delegate:wait-withdraws", "a notice is taken in a wait", turn().ask("r", "task.wait").notice("n").steered("n")],
  ["delegate:stray-reply", "a late reply gets an error", turn().end().reply("r").worker("error", { message: "what" })],
  [
    "delegate:resent",
    "a request is not sent again",
    turn().ask("r", "task.list").os("connect").wait(6000).host("turn.cancel"),
  ],
  ["approve:waits", "a call starts under review", turn().review("r").call("k1", "rm")],
  [
    "approve:responsive",
    "a wait outlasts a cancel",
    turn().review("r").host("turn.cancel").wait(6000).host("turn.cancel"),
  ],
  ["envelope:payload", "a request has no prompt", turn().ask("r", "task.spawn", { agent: "helper" })],
  [
    "envelope:unique-id",
    "a copy has changed",
    turn().spawnTask("r").os("connect").spawnTask("r", { prompt: "other" }).wait(6000).host("turn.cancel"),
  ],
])("%s is violated when %s", async (rule, _when, recording) => {
  expect(violated(await judge(recording))).toEqual([rule]);
});

test.each([
  [
    "policy:denied-tools",
    "other tools run",
    turn({ denied_tools: ["rm"] })
      .call("1", "rmdir")
      .done("1")
      .end(),
  ],
  [
    "policy:concurrency",
    "calls take turns",
    turn({ max_tool_concurrency: 1 }).call("1", "a").done("1").call("2", "b").end(),
  ],
  ["policy:budget-stops", "it stops past its budget", budgeted().end("canceled", { cause: "budget", ...usage(120) })],
  [
    "policy:usage-reported",
    "it stops at a limit of its own",
    budgeted().end("canceled", { cause: "budget", ...usage(50) }),
  ],
  ["policy:usage-reported", "the call that overshot failed", budgeted().end("failed", usage(120))],
  [
    "delegate:usage-sent",
    "the reply crosses the result",
    budgeted().spawnTask("r", usage(70)).reply("r", {}, { token_budget: 60 }).end("succeeded", usage(70)),
  ],
  [
    "delegate:budget-replaced",
    "it stops past the new budget",
    shrunk().end("canceled", { cause: "budget", ...usage(61) }),
  ],
  ["delegate:waits", "it no longer wants the outcomes", turn().ask("r", "task.wait").reply("r", waited).end()],
  [
    "turn:answered",
    "a turn at work has an error after a stray reply",
    turn().reply("r").worker("error", { message: "no model" }),
  ],
  ["delegate:in-turn", "it ends with a request open", turn().ask("r", "task.list").end()],
  [
    "delegate:in-turn",
    "a notice follows the wait's reply",
    turn().ask("r", "task.wait").reply("r", waited).notice("n").steered("n"),
  ],
  ["delegate:in-turn", "a notice was taken before the wait", turn().notice("n").steered("n").ask("r", "task.wait")],
  [
    "delegate:resent",
    "the copy is on record before its connection",
    turn().ask("r", "task.list").ask("r", "task.list").os("connect"),
  ],
  [
    "delegate:resent",
    "the copy has a new seq",
    turn(undefined, [...ALL, "replay"])
      .ask("r", "task.list")
      .os("connect")
      .ask("r", "task.list"),
  ],
  [
    "approve:waits",
    "a call was announced before its review",
    turn().call("k1", "rm").review("r").wait(20_000).reply("r").done("k1").end(),
  ],
  [
    "turn:one-result",
    "it lists nothing, and is refused",
    turn({ denied_tools: ["rm"] }, [])
      .call("1", "rm")
      .ask("r", "task.list")
      .reply("r")
      .wait(6000)
      .end()
      .close(),
  ],
])("%s holds, and nothing is violated, when %s", async (rule, _when, recording) => {
  const report = await judge(recording);
  expect([violated(report), resultOf(report, rule).verdict]).toEqual([[], "holds"]);
});

test("a log of the worker alone doesn't show that a reply was missing", async () => {
  const recording = turn().review("r").reply("r").call("k1", "rm").ask("w", "task.wait").reply("w", waited);
  recording.worker("request.ack", { request_id: "w" }).end();
  expect(violated(await lintBytes(recording.toBareLog("worker")))).toEqual([]);
});
