import { describe, expect, test } from "vitest";
import { Findings } from "../../../../src/engine/findings.js";
import { Judge } from "../../../../src/engine/judge.js";
import { workerSuite } from "../../../../src/suites/worker/suite.js";
import { exchange } from "../rules/exchange.js";
import { accused, judging } from "../rules/harness.js";

const judged = (texts, options) =>
  judging(
    [texts].flat().map((text) => exchange(text)),
    options,
  );
const accusedIn = (texts, options) => accused(judged(texts, options).finish());
const times = (count, step) => Array.from({ length: count }, (_, n) => step(n)).join("; ");

describe("the judge", () => {
  test.each([
    ["5 s", undefined, undefined, "within 5 s"],
    ["the transcript's timeout", 1234, undefined, "within 1.23 s"],
    ["the user's timeout over the transcript's", 1234, 2000, "within 2 s"],
  ])("allows an answer %s", (_name, recorded, timeoutMs, detail) => {
    const transcript = exchange("ping; silence 5000");
    if (recorded) transcript.header.check = { timeout_ms: recorded };
    const { violated } = judging([transcript], { timeoutMs }).finish().blame();
    expect(violated.get("ping:answered").detail).toContain(detail);
  });

  test.each([
    [undefined, true, false],
    ["host", false, true],
    ["both", true, true],
  ])("of the side %s judges the worker: %s, and the host: %s", (side, worker, host) => {
    const held = [...judged("turn a; turn b; close", { side }).finish().held];
    expect([held.includes("turn:answered"), held.some((id) => id.startsWith("delivery:"))]).toEqual([worker, host]);
  });

  test("takes no record of a check of a host for one of a worker", () => {
    expect(accusedIn("ping; wait 5000; os waited")).toEqual([]);
  });

  test("keeps what each of several transcripts has shown, and the settings of each to itself", () => {
    const findings = judged(["kit; pong; start a; silence 5000", "log; turn a; quit SIGKILL"]).finish();
    expect(accused(findings)).toEqual(["turn:answered"]);
    expect([...findings.held]).toEqual(expect.arrayContaining(["ping:answered", "turn:one-result"]));
  });

  test.each([
    ["agents", "#agent=b"],
    ["processes of one agent", "#process=2"],
  ])("follows two %s apart", (_name, other) => {
    expect(accusedIn(`ping; spawn ${other}; ready ${other}; heartbeat ${other}; silence 5000`)).toEqual([
      "ping:answered",
    ]);
  });

  test("shows a live check the newest process of each agent", () => {
    const judge = judged("restart; spawn #agent=b");
    const spawned = [undefined, "b", "c"].map(
      (agent) => judge.judgeOf(workerSuite).current(agent)?.state.spawned.number,
    );
    expect(spawned).toEqual([5, 7, undefined]);
  });

  test.each([
    [31, false],
    [32, true],
  ])("after an exit and %i more, has stopped waiting for the last output: %s", (more, stopped) => {
    const exits = times(more, (n) => `connect #agent=n${n}; quit #agent=n${n}`);
    expect(accusedIn(`shutdown; quit; ${exits}; exited`).includes("exit:last-word")).toBe(stopped);
  });

  test("keeps a new process open however many have exited before it", () => {
    const exits = times(33, (n) => `quit #agent=n${n}`);
    expect(accusedIn(`restart; ping; ${exits}; silence 5000`)).toEqual(["ping:answered"]);
  });

  test("learns from a recording that a worker acts out scripts", () => {
    const after = (first) => accusedIn(`${first}; idle z; run a hold; cancel; result a`);
    expect(after("run z say:é€; result z output=é€")).toEqual(["cancel:ends-turn"]);
    expect(after("run z say:é€; delta é€; result z; idle z; run y say:é; result y; idle y")).toEqual([
      "cancel:ends-turn",
    ]);
    expect(after("run z say:é€; result z output=€é")).toEqual([]);
    expect(after("run z say:é€; result z failed output=é€")).toEqual([]);
    expect(after("run z sleep:1; result z")).toEqual([]);
    expect(after("unscripted; run z say:é€; result z output=é€")).toEqual([]);
  });

  test("judges nothing else of a program that never got ready", () => {
    const findings = judged("spawn; raw worker Usage; heartbeat @timestamp=-").finish();
    expect([accused(findings), [...findings.held]]).toEqual([["ready:first"], []]);
  });
});

describe("evidence", () => {
  const shown = (line, more, options = {}) =>
    new Judge([workerSuite], options).push({ from: "worker", at: 0, line, ...more }, 7);

  test("is the record with its line number", () => {
    const line = "é".repeat(2000);
    expect(shown(line)).toEqual({ number: 7, record: { from: "worker", at: 0, line } });
  });

  test("has the first 2,000 characters of a longer line, and its true size", () => {
    expect(shown("é".repeat(2001)).record).toEqual({ from: "worker", at: 0, line: "é".repeat(2000), bytes: 4002 });
    expect(shown("é".repeat(2001), { bytes: 9000 }).record.bytes).toBe(9000);
  });

  test("is redacted on request", () => {
    expect(shown("secret", {}, { redact: true }).record.line).not.toContain("secret");
  });
});

describe("a live check waits", () => {
  const OF_A_TURN = ["shutdown:settles-turn", "shutdown:exits", "cancel:ends-turn", "turn:one-result"];
  const awaited = (since, limitMs, ...suspects) => ({ suspects, since, limitMs });

  test.each([
    ["for an answer, from the time of its command", "wait 70; ping", [awaited(70, 5000, "ping:answered")]],
    [
      "for the rule that a command puts to the test",
      "ping #split=true",
      [awaited(0, 5000, "frame:split-input", "ping:answered")],
    ],
    ["for nothing that has come", "pong; turn a", []],
    ["for no turn that holds", "run a hold", []],
    ["for the running turn before the exit", "run a; ping; shutdown", [awaited(0, 10_000, ...OF_A_TURN)]],
    ["for nothing after a crash", "ping; quit", []],
  ])("%s", (_name, steps, expected) => {
    const { state, ledger } = judged(`kit; ${steps}`).judgeOf(workerSuite).launched;
    const { at } = state.last.record;
    const waits = ledger
      .waits(at)
      .map(({ suspects, waitedMs, limitMs }) => ({ suspects, since: at - waitedMs, limitMs }));
    expect(waits).toEqual(expected);
  });
});

describe("a crash", () => {
  test.each(
    [
      [
        "is blamed on the oldest open command",
        "run a; ping; junk; quit 1",
        ["ping:answered", "turn:one-result", "frame:survives-garbage"],
      ],
      [
        "is blamed on the newest obligation if no command is open",
        "run a; result a; run b; quit 1",
        ["turn:one-result", "turn:idle-after-result"],
      ],
      ["is blamed on a stress that the worker never got past", 'raw host ""; quit 1', ["frame:survives-garbage"]],
      [
        "is blamed on a SHOULD where it could be either",
        "ping #unterminated=true #split=true; quit 1",
        ["frame:lenient-input", "frame:split-input", "ping:answered"],
      ],
    ].map(([name, steps, suspects]) => [name, steps, [...suspects, "exit:last-word"]]),
  )("%s", (_name, steps, suspects) => {
    const found = [...judged(`kit; ${steps}`).finish().found.values()];
    expect(found.map((finding) => finding.suspects.toSorted())).toEqual([suspects.toSorted()]);
  });

  test("is a second fault beside an answer that was already overdue", () => {
    expect(accusedIn("kit; ping; wait 5000; quit 1")).toEqual(["exit:last-word", "ping:answered"]);
  });
});

describe("a worker that hangs", () => {
  test.each([
    [
      "has one fault, however many heartbeats it still sends",
      "log heartbeat_ms=2000; start a; heartbeat; junk; silence 5000",
      ["turn:answered"],
    ],
    [
      "has a second if it worked in between",
      "kit; ping; wait 5000; turn a; start b; silence 5000",
      ["ping:answered", "turn:answered"],
    ],
    [
      "has a second if it answered a ping in between",
      "kit; start a prompt=7; wait 5000; pong; junk; silence 5000",
      ["frame:survives-garbage", "turn:invalid-rejected"],
    ],
  ])("%s", (_name, steps, found) => {
    expect(accusedIn(steps)).toEqual(found);
  });
});

describe("blame", () => {
  const finding = (suspects, detail = "") => ({ suspects: suspects.split(" "), detail });
  const blamed = (...lists) => {
    const findings = new Findings();
    for (const suspects of lists) findings.add(finding(suspects));
    const { violated, blockedBy } = findings.blame();
    return [[...violated.keys()], Object.fromEntries(blockedBy)];
  };

  test.each([
    ["goes to the first suspect", ["b a"], [["b"], {}]],
    ["goes to the plainer case, which excuses the other", ["a z", "z"], [["z"], { a: "z" }]],
    ["goes to the plainer case when that came first", ["z", "a z"], [["z"], { a: "z" }]],
    ["excuses no rule that is violated by itself", ["a z", "z", "a"], [["a", "z"], {}]],
    ["doesn't depend on which of two equals came first", ["b a", "a b"], [["a"], { b: "a" }]],
    ["is the same for those two in the other order", ["a b", "b a"], [["a"], { b: "a" }]],
  ])("%s", (_name, lists, expected) => {
    expect(blamed(...lists)).toEqual(expected);
  });

  test("keeps the first finding of a kind, unless a later one is better", () => {
    const findings = new Findings();
    const kept = () => findings.blame().violated.get("a").detail;
    findings.add(finding("a", "first"));
    findings.add(finding("a", "second"));
    findings.add(finding("a", "worse"), () => false);
    expect(kept()).toBe("first");
    findings.add(finding("a", "better"), ({ detail }) => detail === "first");
    expect(kept()).toBe("better");
  });
});
