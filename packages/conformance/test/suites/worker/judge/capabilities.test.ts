import { describe, expect, test } from "vitest";
import { formatReport } from "../../../../src/index.js";
import { redact } from "../../../../src/suites/wire/redact.js";
import { lintBytes, Transcript, violated, withVerdict } from "../../../support.js";

const LOST = { status: "failed", error: { code: "worker_lost", message: "died" } };

/** The file of a host that is killed now and then. */
class HostFile extends Transcript {
  /** The next host comes a minute later, and only then puts the end of the last one on record. */
  hostDies(order = ["commands", "events"]) {
    this.wait(60_000);
    for (const channel of order) this.os("disconnect", { channel });
    return this;
  }

  attach(after) {
    return this.wait(50).os("connect").host("agent.attach", { after });
  }

  duplicate(id, result, turnId = `t-${id}`) {
    const payload = { command_id: id, turn_id: turnId, result: result && { turn_id: turnId, ...result } };
    return this.worker("turn.duplicate", payload);
  }

  settle(id, settled) {
    return this.host("turn.start", { prompt: "hello", settled }, { message_id: id }).started(id).result(id).idle(id);
  }

  steer(id) {
    return this.host("turn.steer", { text: "shorter" }, { message_id: id });
  }
}

const inbox = (capabilities = ["dedupe", "replay", "steer"]) =>
  new HostFile({ transport: "inbox", state_dir: "d", orphan_ms: 600_000 }, capabilities).os("connect");
const stdio = (capabilities = ["dedupe", "steer"]) => new HostFile({ state_dir: "d" }, capabilities);
const SUCCEEDED = { status: "succeeded" };

async function judge(transcript) {
  const report = await lintBytes(String(transcript), { strict: true });
  transcript.records = transcript.records.map(redact);
  const redacted = await lintBytes(String(transcript), { strict: true });
  expect(redacted.rules.map(({ verdict }) => verdict)).toEqual(report.rules.map(({ verdict }) => verdict));
  return report;
}

describe("a worker is not blamed when its host is killed", () => {
  test.each([
    [
      "events that are on file come again",
      inbox().turn("a").host("agent.ack", { seq: 2 }).hostDies().attach(2).resend(2).settle("b", ["a"]).close(),
      [
        "replay:resends",
        "replay:same-message",
        "replay:keeps-unacked",
        "replay:outlives-host",
        "replay:attach-channel",
      ],
    ],
    ["agent.ready comes again", inbox().turn("a").hostDies().attach(0).resend(0).turn("b").close(), ["replay:resends"]],
    ...[
      ["commands", "events"],
      ["events", "commands"],
    ].map((order) => [
      `a start is sent again before the replay reaches its answer, ${order[0]} closed first`,
      inbox()
        .start("a")
        .hostDies(order)
        .attach(1)
        .start("a")
        .started("a")
        .result("a")
        .idle("a")
        .duplicate("a", SUCCEEDED)
        .close(),
      ["dedupe:same-result", "turn:answered"],
    ]),
    [
      "a start is sent again whose answer is on file, and was not stored",
      inbox()
        .start("a")
        .started("a")
        .hostDies()
        .attach(1)
        .start("a")
        .resend(1)
        .duplicate("a")
        .result("a")
        .idle("a")
        .close(),
      ["dedupe:answered", "dedupe:same-turn"],
    ],
    [
      "the same, to a worker without dedupe",
      inbox(["replay"]).start("a").hostDies().attach(1).start("a").started("a").result("a").idle("a").turn("b").close(),
      ["turn:answered"],
    ],
    [
      "both copies of a start are read, and the first was refused",
      inbox()
        .start("a")
        .started("a")
        .start("b")
        .hostDies()
        .attach(2)
        .start("b")
        .refuse("b", "busy")
        .result("a")
        .idle("a")
        .started("b")
        .result("b")
        .idle("b")
        .close(),
      [],
    ],
    [
      "twice",
      inbox()
        .turn("a")
        .hostDies()
        .attach(3)
        .resend(3)
        .start("b")
        .hostDies()
        .attach(3)
        .resend(3)
        .started("b")
        .result("b")
        .idle("b")
        .close(),
      [],
    ],
    [
      "a cancel, a steer and a ping are lost with it",
      inbox()
        .start("a")
        .started("a")
        .host("turn.cancel")
        .steer("s")
        .host("agent.ping")
        .hostDies()
        .attach(2)
        .result("a")
        .idle("a")
        .turn("b")
        .wait(6000)
        .close(),
      [],
    ],
    [
      "a shutdown is lost with it",
      inbox().host("agent.shutdown", { origin: "process" }).hostDies().attach(1).turn("a").close(),
      ["shutdown:exits"],
    ],
    [
      "the worker has dropped events for room",
      inbox().start("a").started("a").result("a").lose(2).hostDies().attach(1).idle("a").turn("b").close(),
      [],
    ],
    [
      "nobody learns how the worker ended",
      stdio()
        .start("a")
        .started("a")
        .host("agent.ping")
        .hostDies()
        .wait(30_000)
        .spawn()
        .start("a")
        .duplicate("a", LOST)
        .settle("b", ["a"])
        .close(),
      ["dedupe:survives-restart", "dedupe:worker-lost", "dedupe:no-effect"],
    ],
    [
      "the worker wrote down a result that nobody read",
      stdio().start("a").started("a").hostDies().spawn().start("a").duplicate("a", { status: "canceled" }).close(),
      ["dedupe:survives-restart"],
    ],
    [
      "an unanswered start had been read",
      stdio().start("a").hostDies().spawn().start("a").duplicate("a", LOST).close(),
      [],
    ],
    ["an unanswered start had not been read", stdio().start("a").hostDies().spawn().turn("a").close(), []],
    ["a shutdown was under way", stdio().host("agent.shutdown").hostDies().spawn().close(), []],
    [
      "the worker has no capability",
      stdio([]).turn("a").settle("b", ["a"]).start("c").hostDies().spawn().turn("c").close(),
      [],
    ],
    [
      "the orphan has gone by the time that a host connects",
      inbox().hostDies().wait(700_000).os("connect", { error: "ENOENT" }).spawn().os("connect").close(),
      [],
    ],
  ])("%s", async (_name, transcript, held) => {
    const report = await judge(transcript);
    expect(report.verdict, formatReport(report)).toBe("pass");
    expect(withVerdict(report, "holds")).toEqual(expect.arrayContaining(held));
  });
});

describe("a worker is not blamed for", () => {
  test.each(
    Object.entries({
      "a duplicate from before the recording": stdio().start("a").duplicate("a", SUCCEEDED).turn("b").close(),
      "answering the second copy of a start before the first": stdio()
        .start("a")
        .start("a")
        .duplicate("a")
        .started("a")
        .result("a")
        .idle("a")
        .wait(6000)
        .close(),
      "running an id that was settled": stdio().turn("a").settle("b", ["a"]).close().spawn().turn("a").close(),
      "a steer that crosses the result": stdio()
        .start("a")
        .started("a")
        .steer("s")
        .result("a")
        .idle("a")
        .worker("error", { message: "late", code: "steer_rejected", command_id: "s" })
        .close(),
      "answering both copies of a steer": stdio()
        .start("a")
        .started("a")
        .steer("s")
        .steer("s")
        .worker("turn.steered", { command_id: "s" })
        .worker("turn.steered", { command_id: "s" })
        .result("a")
        .idle("a")
        .close(),
    }),
  )("%s", async (_name, transcript) => {
    const report = await judge(transcript);
    expect(report.verdict, formatReport(report)).toBe("pass");
  });

  test("an id of another agent, or of another transcript", async () => {
    const [header, ...records] = stdio().turn("a").close().records;
    const other = records.map((record) => ({ ...record, agent: "other" }));
    const text = [header, ...records, ...other, header, ...records].map((record) => JSON.stringify(record)).join("\n");
    expect(violated(await lintBytes(text))).toEqual([]);
  });

  test("ignoring settled, seq or after, which test nothing about unknown fields", async () => {
    const report = await judge(inbox().host("agent.ack", { seq: 1 }).attach(1).settle("a", ["z"]).close());
    expect(withVerdict(report, "unknown")).toContain("envelope:unknown-fields");
  });
});

describe("a host's file still shows", () => {
  test.each([
    [
      "dedupe:survives-restart",
      "a prompt that ran twice",
      stdio().start("a").started("a").hostDies().spawn().turn("a").close(),
    ],
    [
      "dedupe:same-turn",
      "another turn id",
      stdio().turn("a").hostDies().spawn().start("a").duplicate("a", SUCCEEDED, "t-new").close(),
    ],
    [
      "dedupe:same-result",
      "a result that was forgotten",
      stdio().turn("a").hostDies().spawn().start("a").duplicate("a", LOST).close(),
    ],
    [
      "dedupe:worker-lost",
      "a dead turn without a result",
      stdio().start("a").started("a").hostDies().spawn().start("a").duplicate("a").close(),
    ],
    [
      "replay:same-message",
      "another event under an old seq",
      inbox().turn("a").hostDies().attach(3).worker("agent.heartbeat", {}, { seq: 4 }),
    ],
    [
      "turn:answered",
      "a start that goes unanswered after the attach",
      inbox().hostDies().attach(1).start("a").wait(6000).close(),
    ],
    [
      "turn:answered",
      "a start that the dead host had given up on",
      stdio().start("a").wait(6000).worker("agent.heartbeat").hostDies(),
    ],
    [
      "turn:one-result",
      "a second result after the attach",
      inbox().turn("a").hostDies().attach(2).resend(2).result("a").close(),
    ],
    [
      "dedupe:no-effect",
      "a result for an old duplicate, which crosses the next start",
      stdio()
        .turn("a")
        .hostDies()
        .spawn()
        .start("a")
        .duplicate("a", SUCCEEDED)
        .start("b")
        .result("a")
        .started("b")
        .result("b")
        .idle("b")
        .close(),
    ],
  ])("%s for %s", async (rule, _name, transcript) => {
    expect(violated(await judge(transcript))).toEqual([rule]);
  });
});
