import { describe, expect, test } from "vitest";
import { formatReport } from "../../../../src/index.js";
import { fingerprintOf, SeenIds } from "../../../../src/suites/wire/seen-ids.js";
import { lintBytes, resultOf, Transcript, violated } from "../../../support.js";

const t = (launch) => new Transcript(launch);
const HOLD = 'turnwire:[{"hold":true}]';

describe("a worker is not blamed for what it could not have seen", () => {
  test.each(
    Object.entries({
      "a cancel that crosses the result": t()
        .start("a")
        .started("a")
        .host("turn.cancel")
        .result("a")
        .idle("a")
        .turn("b")
        .close(),
      "a start that crosses the result, and is admitted": t()
        .start("a")
        .started("a")
        .start("b")
        .result("a")
        .idle("a")
        .started("b")
        .result("b")
        .idle("b")
        .close(),
      "a start that crosses the idle, and is refused": t()
        .start("a")
        .started("a")
        .result("a")
        .start("b")
        .refuse("b", "busy")
        .idle("a")
        .close(),
      "an idle that trails the next acknowledgement": t()
        .start("a")
        .started("a")
        .result("a")
        .start("b")
        .started("b")
        .idle("a", { lifetime_turns: 1, current_run_turns: 1 })
        .result("b")
        .idle("b")
        .close(),
      "a cancel for one turn that hits the next": t()
        .start("a")
        .started("a")
        .start("b")
        .host("turn.cancel")
        .result("a")
        .idle("a")
        .started("b")
        .result("b", "canceled")
        .idle("b")
        .close(),
      "two copies of a start on their way at once": t()
        .start("a")
        .start("a")
        .started("a")
        .result("a")
        .idle("a")
        .close(),
      "two copies of a start that are both refused": t()
        .start("a")
        .started("a")
        .start("b")
        .start("b")
        .refuse("b", "busy")
        .refuse("b", "busy")
        .result("a")
        .idle("a")
        .close(),
      "a shutdown that crosses the idle": t().start("a").started("a").result("a").close(),
      "a start that a shutdown overtakes": t().start("a").close(),
      "a duplicate that is refused while stopping": t()
        .turn("a")
        .host("agent.shutdown")
        .start("a")
        .refuse("a", "busy")
        .exit(),
      "a launch task that is acknowledged after a refusal": t()
        .start("a")
        .refuse("a", "busy")
        .started("")
        .result("")
        .idle("")
        .close(),
      "a start that was lost with its connection": t({ transport: "inbox" })
        .os("connect")
        .start("a")
        .os("disconnect")
        .os("connect")
        .wait(9000)
        .turn("a")
        .close(),
      "a slow answer that does come": t()
        .start("a")
        .wait(8000)
        .started("a")
        .wait(20_000)
        .result("a")
        .wait(8000)
        .idle("a")
        .close(),
      "a turn that its worker cancels for a cause of its own": t()
        .host("turn.cancel")
        .start("a")
        .started("a")
        .result("a", "canceled", { cause: "hook" })
        .idle("a")
        .close(),
      "a recording of its output alone": t().started("a").result("a").idle("a").exit(),
      "SIGKILL in the middle of a turn": t().start("a").started("a").os("exit", { signal: "SIGKILL" }),
      "output that is recorded after the exit": t()
        .host("agent.shutdown")
        .os("exit", { code: 0 })
        .worker("agent.exited", { reason: "shutdown" }),
      "a recording that ends in the middle of a turn": t().start("a").started("a").host("agent.ping"),
    }),
  )("%s", async (_name, transcript) => {
    const report = await lintBytes(String(transcript), { strict: true });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });
});

describe("a recording shows", () => {
  test.each([
    ["turn:answered", "a start that the host gave up on", t().start("a").wait(5000).close()],
    [
      "turn:answered",
      "a hang, once",
      t()
        .start("a")
        .host("agent.ping")
        .raw("host", "junk")
        .wait(9000)
        .host("agent.shutdown")
        .wait(10_000)
        .os("signal", { signal: "SIGKILL" }),
    ],
    [
      "ping:answered",
      "a ping that only the next ping's answer follows",
      t().host("agent.ping").wait(5000).host("agent.ping").worker("agent.heartbeat").close(),
    ],
    [
      "turn:idle-after-result",
      "a missing idle, by order alone",
      t().start("a").started("a").result("a").turn("b").close(),
    ],
    ["turn:idle-means-idle", "a ready worker that is busy for no reason", t().start("a").refuse("a", "busy").close()],
    ["turn:one-result", "a crash in the middle of a turn", t().start("a").started("a").os("exit", { code: 0 })],
    [
      "turn:busy-rejected",
      "a start that was queued",
      t()
        .start("a")
        .started("a")
        .start("b")
        .wait(6000)
        .result("a")
        .idle("a")
        .started("b")
        .result("b")
        .idle("b")
        .close(),
    ],
    [
      "cancel:ends-turn",
      "a turn that runs on after its cancel",
      t().start("a", HOLD).started("a").host("turn.cancel").wait(6000).result("a").idle("a").close(),
    ],
    [
      "heartbeat:periodic",
      "a silence that ended",
      t({ heartbeat_ms: 1000 }).wait(6000).worker("agent.heartbeat").close(),
    ],
    ["exit:last-word", "an idle worker that just exits", t().turn("a").os("exit", { code: 1 })],
    ["shutdown:exits", "an exit after the grace", t().host("agent.shutdown").wait(11_000).exit()],
    ["envelope:complete", "a null payload", t().worker("agent.heartbeat", {}, { payload: null }).close()],
  ])("%s for %s", async (rule, _name, transcript) => {
    expect(violated(await lintBytes(String(transcript)))).toEqual([rule]);
  });

  test("later faults too, after the judge has taken up the worker's own state", async () => {
    const transcript = t().raw("worker", "Loading...").start("a").started("a").result("a").result("a").idle("a");
    transcript.start("b").started("b").result("b").idle("b", { lifetime_turns: 9, current_run_turns: 9 });
    transcript.host("agent.shutdown", { origin: "session" }).exit();
    expect(violated(await lintBytes(String(transcript)))).toEqual([
      "frame:json-lines",
      "turn:one-result",
      "counter:step",
      "shutdown:origin-echoed",
    ]);
  });

  test("which flag raises a time limit, and that flag does", async () => {
    const text = String(t().start("a").wait(6000).close());
    expect(resultOf(await lintBytes(text), "turn:answered").detail).toMatch(/within 5 s.*--timeout/);
    expect(violated(await lintBytes(text, { timeoutMs: 7000 }))).toEqual([]);
  });

  test("each agent and each launch by itself", async () => {
    const [one, two] = [t().turn("a").close(), t().turn("a").close()].map(({ records }, agent) =>
      records.slice(1).map((record) => ({ ...record, agent: `${agent}` })),
    );
    const mixed = one.flatMap((record, index) => [record, two[index]]);
    const report = await lintBytes([...mixed, ...mixed].map((record) => JSON.stringify(record)).join("\n"), {
      strict: true,
    });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });

  test("no pass where nothing held", async () => {
    const report = await lintBytes('{"from":"os","at":0,"event":"spawn"}\n');
    expect(report).toMatchObject({ verdict: "fail", reasons: [expect.stringContaining("No rule held")] });
  });
});

describe("the memory of ids", () => {
  test("keeps the last 131,072, and mistakes none for another", () => {
    const ids = new SeenIds();
    let mistaken = 0;
    for (let id = 0; id < 800_000; id++) {
      if (ids.find(1, `m${id}`) !== undefined) mistaken++;
      ids.add(1, `m${id}`, id + 1, -id);
    }
    expect(mistaken).toBe(0);
    expect(ids.find(1, `m${800_000 - 131_072}`)).toEqual({ lineNumber: 668_929, fingerprint: -668_928 });
    expect(ids.find(2, "m799999")).toBeUndefined();
  });

  test("takes a message with its keys in another order for the same", () => {
    expect(fingerprintOf({ a: 1, b: [2, 3] })).toBe(fingerprintOf({ b: [2, 3], a: 1 }));
    expect(fingerprintOf({ a: 1, b: [2, 3] })).not.toBe(fingerprintOf({ a: 1, b: [3, 2] }));
  });
});
