import { expect, test } from "vitest";
import { LineSplitter } from "../../src/framing/line-splitter.js";

const BOM = "\ufeff";

function linesOf(reads, limit) {
  const splitter = new LineSplitter(limit);
  return [...reads.flatMap((read) => splitter.push(Buffer.from(read))), ...splitter.end()];
}

test.each([
  ["a last line without LF is marked", ["a\nb"], [{ text: "a" }, { text: "b", unterminated: true }]],
  ["a BOM is text after the first line", [`${BOM}a\n${BOM}b\n`], [{ text: "a" }, { text: `${BOM}b` }]],
  ["a BOM alone is a blank line", [`${BOM}\n`], [{ text: "" }]],
  ["only one CR belongs to the line's end", ["a\r\r\n\n"], [{ text: "a\r" }, { text: "" }]],
  [
    "bad bytes spoil only their own line",
    [[0x61, 0x0a, 0xff, 0x0a]],
    [{ text: "a" }, { text: "\ufffd", fault: "not-utf8" }],
  ],
  ["a BOM and a CR don't count towards the limit", [`${BOM}1234\r`, "\n"], [{ text: "1234" }]],
  ["one byte more is too long", ["12345\n1234\n"], [{ text: "12345", fault: "too-long" }, { text: "1234" }]],
])("%s", (_, reads, frames) => {
  expect(linesOf(reads, 4)).toEqual(frames);
});

test.each([
  ["in one read", [`${"x".repeat(400)}\n`]],
  ["over several reads", ["x".repeat(250), "x".repeat(250), "\n"]],
  ["that the stream ends in", ["x".repeat(400)]],
])("only the first 200 bytes are kept of a long line %s", (_, reads) => {
  expect(linesOf(reads, 300)).toEqual([{ text: "x".repeat(200), fault: "too-long" }]);
});
