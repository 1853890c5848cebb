import { expect, test } from "vitest";
import { formatReport } from "../../../../src/index.js";
import { lintBytes, Transcript, violated, withVerdict } from "../../../support.js";

const judge = (transcript, options) => lintBytes(String(transcript), { side: "host", ...options });
const stopping = () => new Transcript().turn("c1").host("agent.shutdown", { origin: "targeted" });

test.each([
  ["delivery:well-formed", "a blank prompt", new Transcript().start("c1", " ")],
  ["delivery:well-formed", "a line that is no message", new Transcript().raw("host", "hello")],
  ["delivery:only-when-idle", "a start in mid-turn", new Transcript().start("c1").started("c1").start("c2")],
  [
    "delivery:only-when-idle",
    "a start after the result",
    new Transcript().start("c1").started("c1").result("c1").start("c2"),
  ],
  ["delivery:only-when-idle", "two starts at once", new Transcript().start("c1").start("c2")],
  [
    "delivery:in-order",
    "a start that is overtaken",
    new Transcript().start("c1").refuse("c1", "busy").turn("c2").start("c1"),
  ],
  ["delivery:same-id", "one id for two prompts", new Transcript().turn("c1").start("c1", "another prompt")],
  ["stop:origin", "an undefined origin", new Transcript().host("agent.shutdown", { origin: "user" })],
  ["stop:grace", "an early kill", stopping().wait(2000).os("signal", { signal: "SIGKILL" })],
  ["stop:escalates", "no kill", stopping().wait(20_000).worker("agent.heartbeat")],
])("a recording violates %s by %s, redacted or not", async (rule, _, transcript) => {
  for (const redact of [false, true]) expect(violated(await judge(transcript, { redact }))).toEqual([rule]);
});

test.each([
  ["a start that is repeated", new Transcript().start("c1").start("c1").started("c1").start("c1")],
  ["a retry after busy", new Transcript().start("c1").refuse("c1", "busy").turn("c1").turn("c2")],
  ["moving on from an unanswered start", new Transcript().start("c1").wait(30_000).turn("c2")],
  [
    "a start after a refusal for the budget",
    new Transcript().start("c1").refuse("c1", "max_turns").result("c1", "failed").idle("c1").turn("c2"),
  ],
  [
    "a restart in mid-turn",
    new Transcript().start("c1").started("c1").os("exit", { code: 1 }).os("spawn").worker("agent.ready").turn("c2"),
  ],
  [
    "a start by a host that took over",
    new Transcript().start("c1").started("c1").os("disconnect").os("disconnect", { channel: "events" }).turn("c2"),
  ],
  ["a kill after the grace", stopping().wait(10_000).os("signal", { signal: "SIGKILL" })],
  ["a kill by someone else", stopping().os("exit", { signal: "SIGKILL" })],
  ["a log of commands alone", new Transcript().turn("c1").turn("c2").toBareLog("host")],
])("%s is no fault of the host", async (_, transcript) => {
  const report = await judge(transcript);
  expect([report.verdict, violated(report)], formatReport(report)).toEqual(["pass", []]);
});

test("what a recording doesn't show stays unknown", async () => {
  const report = await judge(
    new Transcript().turn("c1").turn("c2").host("agent.shutdown", { origin: "process" }).exit(),
  );
  expect(withVerdict(report, "holds")).toEqual(["delivery:well-formed", "delivery:only-when-idle", "stop:origin"]);
});

test("the side chooses whom to judge, and the worker is the default", async () => {
  const both = new Transcript().start("c1").started("c1").start("c2").refuse("c2", "busy").raw("worker", "oops");
  expect(violated(await judge(both, { side: undefined }))).toEqual(["frame:json-lines"]);
  expect(violated(await judge(both))).toEqual(["delivery:only-when-idle"]);
  expect(violated(await judge(both, { side: "both" }))).toEqual(["frame:json-lines", "delivery:only-when-idle"]);
  await expect(judge(both, { only: ["frame:*"] })).rejects.toThrow("matches only rules for workers");
});
