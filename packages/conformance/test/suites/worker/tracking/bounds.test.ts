// The judge's memory doesn't grow with a transcript.
import { describe, expect, test } from "vitest";
import { parseObject } from "../../../../src/base/json.js";
import { contentOf, fingerprintOf, SeenIds } from "../../../../src/suites/wire/seen-ids.js";
import { AgentMemories } from "../../../../src/suites/worker/tracking/agent-memory.js";
import { Sequence } from "../../../../src/suites/worker/tracking/entities.js";
import { effectOf, MAX_COMPARED, shapeOf } from "../../../../src/suites/worker/tracking/script-text.js";

describe("the ids that were seen", () => {
  test("keep their line and fingerprint as the table grows", () => {
    const ids = new SeenIds();
    const numbers = Array.from({ length: 300 }, (_, n) => n + 1);
    for (const n of numbers) ids.add(1, `m${n}`, n, -n);
    expect(numbers.map((n) => ids.find(1, `m${n}`))).toEqual(numbers.map((n) => ({ lineNumber: n, fingerprint: -n })));
    expect(numbers.filter((n) => ids.find(2, `m${n}`) ?? ids.find(1, `n${n}`))).toEqual([]);
  });

  test("tell apart values that only look alike", () => {
    const values = [1, "1", null, "null", {}, { a: 1 }, { b: 1 }, { a: 2 }, true, false];
    expect(new Set(values.map(fingerprintOf)).size).toBe(values.length);
  });

  test("take a message with a new timestamp and seq for the same", () => {
    const message = { type: "task.list", turn_id: "t", payload: {} };
    expect(contentOf({ ...message, seq: 9, timestamp: "later" })).toBe(contentOf(message));
  });
});

test("an agent is remembered until 256 others have come since its last process", () => {
  const memories = new AgentMemories();
  const others = (from, count) => Array.from({ length: count }, (_, n) => memories.of(`n${from + n}`, "d"));
  const memory = memories.of("a", "d");
  others(0, 255);
  expect(memories.of("a", "d")).toBe(memory);
  others(255, 255);
  expect(memories.of("a", "d")).toBe(memory);
  others(510, 256);
  expect(memories.of("a", "d")).not.toBe(memory);
});

test("an event that comes again is compared with its first copy for 1,024 events", () => {
  const sequence = new Sequence();
  for (const seq of [1, 2, 1025]) sequence.differs(seq, seq);
  expect([1, 2, 1025].map((seq) => sequence.differs(seq, 0))).toEqual([false, true, true]);
});

describe("a script's text", () => {
  test("is counted whole, and kept only as far as it is compared", () => {
    const plot = effectOf([
      { say: "x" },
      { say: "", times: 5 },
      { say: "éé\n", times: 1_000_000_000 },
      { say: "more" },
    ]);
    expect(plot).toMatchObject({ bytes: 5_000_000_005, lines: 1_000_000_000, ending: "succeeds" });
    expect(plot.text).toBe(`x${"éé\n".repeat(3000)}`.slice(0, MAX_COMPARED));
  });

  test("has a shape of the widths of its characters, without white space", () => {
    expect(shapeOf("a é\t€\r\n😀")).toBe(shapeOf("zß→🙂"));
    expect(new Set(["a", "é", "€", "😀", "...[output truncated]"].map(shapeOf)).size).toBe(5);
    expect(shapeOf("...[output truncated]")).toBe(shapeOf("x".repeat(20)));
  });

  test("has a shape that ends before a character that the limit would split", () => {
    expect(shapeOf(`${" ".repeat(MAX_COMPARED - 3)}😀😀 more`)).toBe(shapeOf("😀"));
  });
});

test.each([
  ['{"a":1}', { a: 1 }],
  ["[1]", undefined],
  ["{half", undefined],
])("the object of the text %s is %j", (text, expected) => {
  expect(parseObject(text)).toEqual(expected);
});
