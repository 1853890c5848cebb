import { expect, test } from "vitest";
import { LongResults } from "../../../src/bridges/mcp/long-results.js";

const outcomes = (count, output) => ({
  outcomes: Array.from({ length: count }, (_, n) => ({ n, output: output + n })),
});

test.each([
  ["one long text", outcomes(1, "😀".repeat(100_000))],
  ["texts that JSON makes six times as long", outcomes(3, "\u0001".repeat(30_000))],
  ["many texts", outcomes(60, "x".repeat(5000))],
  ["too many entries", outcomes(10_000, "x")],
])("a result with %s fits, and can be put together again", (_, result) => {
  const results = new LongResults();
  const sent = [results.fit(result)];
  const { cut, rest, ...shown } = JSON.parse(sent[0]);
  let whole = shown;
  for (const { path, text_id, offset: start } of cut) {
    let text = "";
    for (let offset = start; offset !== undefined; ) {
      sent.push(results.read({ text_id, offset }));
      const page = JSON.parse(sent.at(-1));
      expect(page.text.isWellFormed()).toBe(true);
      text += page.text;
      offset = page.next_offset;
    }
    if (path === "") whole = JSON.parse(text);
    else whole.outcomes[path.split("/")[2]].output += text;
  }
  expect(rest).toContain("read_result");
  expect(Math.max(...sent.map(({ length }) => length))).toBeLessThanOrEqual(80_000);
  expect(JSON.stringify(whole) === JSON.stringify(result)).toBe(true);
});
