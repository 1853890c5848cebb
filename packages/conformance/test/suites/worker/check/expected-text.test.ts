import { expect, test } from "vitest";
import { ExpectedText } from "../../../../src/suites/worker/check/production/expected-text.js";

const TEXT = `It's "é" <b> & 😀\n\n  the_second line`;

test.each([
  ["as it is", TEXT],
  ["as JSON in ASCII", `{"task": "It's \\"\\u00e9\\" <b> & \\ud83d\\ude00\\n\\n  the_second line"}`],
  ["as XML", "<task>It&#x27;s &quot;&#233;&quot; &lt;b&gt; &amp; 😀\r\nthe_second line</task>"],
  ["as Markdown", `> It's "e\u0301" \\<b\\> & 😀\n>\n> the\\_second line`],
  ["on one line", TEXT.replace(/\s+/g, " ")],
])("a text arrives whole %s", (_, request) => {
  expect(new ExpectedText(TEXT).missingAfter(request)).toEqual([]);
});

test("a text may arrive in several requests, and a changed line doesn't count", () => {
  const expected = new ExpectedText(TEXT);
  expect(expected.missingAfter(TEXT.replace("é", "e"))).toEqual([1]);
  expect(expected.missingAfter(TEXT.split("\n")[0])).toEqual([]);
});
