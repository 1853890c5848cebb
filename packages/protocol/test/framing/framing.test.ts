import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode, LineSplitter } from "../../src/index.js";

const SEEDED = { seed: 1, numRuns: 300 };

function split(bytes, cuts, limit) {
  const splitter = new LineSplitter(limit);
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return [
    ...edges.slice(1).flatMap((end, index) => splitter.push(bytes.subarray(edges[index], end))),
    ...splitter.end(),
  ];
}

test("messages survive encoding and any cutting into reads", () => {
  const payloads = fc.array(fc.record({ text: fc.string({ unit: "binary" }), more: fc.jsonValue() }));
  fc.assert(
    fc.property(payloads, fc.array(fc.nat()), (list, cuts) => {
      const messages = JSON.parse(JSON.stringify(list.map((payload) => ({ version: 1, type: "x", payload }))));
      const frames = split(Buffer.from(messages.map(encode).join("")), cuts);
      expect(frames.map((frame) => decode(frame).message)).toEqual(messages);
    }),
    SEEDED,
  );
});

test("any bytes give the same lines however they are cut, also around the limit", () => {
  const bytes = fc.array(fc.constantFrom(0x0a, 0x0d, 0x61, 0x61, 0x61, 0x7b, 0xef, 0xbb, 0xbf, 0xff), {
    size: "medium",
  });
  const meaning = (frames) => frames.map(({ text, fault }) => (fault === "too-long" ? fault : [text, fault]));
  fc.assert(
    fc.property(bytes, fc.array(fc.nat()), (list, cuts) => {
      expect(meaning(split(Buffer.from(list), cuts, 8))).toEqual(meaning(split(Buffer.from(list), [], 8)));
    }),
    SEEDED,
  );
});

test("a line past the limit is reported before it ends, and only once", () => {
  const splitter = new LineSplitter(10);
  expect(splitter.push(Buffer.alloc(100, "x"))).toMatchObject([{ fault: "too-long" }]);
  expect(splitter.push(Buffer.alloc(100, "x"))).toEqual([]);
  expect(splitter.push(Buffer.from("x\nnext\n"))).toEqual([{ text: "next" }]);
});

test("the writer escapes U+2028 and U+2029", () => {
  expect(encode({ text: "a\u2028b\u2029" })).toBe('{"text":"a\\u2028b\\u2029"}\n');
});
