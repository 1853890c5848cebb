import { describe, expect, test } from "vitest";
import { ALL_RULES } from "../../src/suites/index.js";
import { HOSTS } from "./hosts.js";
import { ABOUT_THE_KIT, NO_DEMAND } from "./no-demand.js";
import { sentencesOf, specification } from "./sentences.js";
import { WORKERS } from "./workers.js";

const HOW_TO_ADD = `Each of these sentences of the specification needs a row in packages/conformance/test/spec-coverage/.
If it demands something of a worker or a host, add it to workers.ts or hosts.ts (or both) as
  "The sentence.": ["area:rule"],
or, if no check can see it, as
  "The sentence.": { unobservable: "Why not." },
If it only defines, explains or allows something, add it to NO_DEMAND in no-demand.ts`;

const sentences = specification().filter(({ section }) => !ABOUT_THE_KIT.some((part) => section.startsWith(part)));
const listed = [...Object.keys(WORKERS), ...Object.keys(HOSTS), ...NO_DEMAND];

test("every sentence of the specification has a rule, or a reason to have none", () => {
  const missing = sentences.filter(({ text }) => !listed.includes(text));
  const rows = missing.map(({ section, text }) => `  ${JSON.stringify(text)}: [], // ${section}`);
  expect(rows.length, `${HOW_TO_ADD}.\n\n${rows.join("\n")}\n\n`).toBe(0);
});

test("every row is for a sentence that the specification has", () => {
  const stale = listed.filter((row) => !sentences.some(({ text }) => text === row));
  expect(stale, "Give these rows their new wording and see that their rules still cover it, or delete them").toEqual(
    [],
  );
});

describe.each([
  ["worker", WORKERS],
  ["host", HOSTS],
])("the table for a %s", (side, table) => {
  test("names at least one rule of that side in each list, and no other", () => {
    const ids = ALL_RULES.filter((rule) => rule.side === side).map(({ id }) => id);
    const wrong = (rules) =>
      Array.isArray(rules) ? rules.length === 0 || rules.some((id) => !ids.includes(id)) : !rules.unobservable;
    expect(Object.entries(table).filter(([, rules]) => wrong(rules))).toEqual([]);
  });
});

test("sentences are found in paragraphs, lists and table rows, and not in examples or table heads", () => {
  const page =
    "# A\n\nOne [link](x.md). `two` too.\n\n```\nNo.\n```\n\n- **Three.**\n\n| H | I |\n|---|---|\n| k | Four. Five |\n";
  expect(sentencesOf("p.md", page)).toEqual(
    ["One link.", "`two` too.", "Three.", "k | Four.", "Five"].map((text) => ({ section: "p.md#A", text })),
  );
});
