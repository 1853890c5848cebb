import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { redact } from "../../src/suites/wire/redact.js";
import { lintBytes, resultOf, violated } from "../support.js";

// Recordings of zut, an independent worker. They are not ours to ship, so they lie beside the checkout.
const FOLDER = process.env.TURNWIRE_RECORDINGS ?? fileURLToPath(new URL("../../../../../shared/zut", import.meta.url));
const present = existsSync(FOLDER);
const names = present ? readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".jsonl")) : [];

const VIOLATED = {
  "before-d422b10/max-turns.jsonl": ["budget:idle-after-reject"],
  "bbbf486/sigterm-idle.jsonl": ["exit:sigterm"],
  "bbbf486/sigterm-mid-turn.jsonl": ["exit:sigterm"],
  "bbbf486/cancel-stale-turn-id.jsonl": ["cancel:fenced"],
  "bbbf486/turn-start-no-prompt.jsonl": ["turn:invalid-rejected"],
};

describe.skipIf(!present)("recordings of zut (skipped where they are absent)", () => {
  test.each(names)("%s gets its verdicts, redacted or not", async (name) => {
    const report = await lint([join(FOLDER, name)]);
    expect(violated(report)).toEqual(VIOLATED[name] ?? []);
    expect(report.verdict).toBe(name === "before-d422b10/max-turns.jsonl" ? "fail" : "pass");

    const lines = readFileSync(join(FOLDER, name), "utf8").trim().split("\n");
    const redacted = lines.map((line) => JSON.stringify(redact(JSON.parse(line)))).join("\n");
    const verdicts = ({ rules }) => rules.map(({ id, verdict }) => [id, verdict]);
    expect(verdicts(await lintBytes(redacted))).toEqual(verdicts(report));
    expect(redacted).not.toMatch(/Hello|working|note\.txt|from a file|refused/);
  });

  test.each([
    ["max-turns", "budget:idle-after-reject"],
    ["shutdown-session", "shutdown:origin-echoed"],
    ["split-input", "frame:split-input"],
    ["busy-rejected-then-retry", "turn:rejected-retry"],
    ["duplicate-command", "turn:duplicate-ignored"],
    ["output-truncated-bytes", "output:bounded"],
  ])("the pass of %s is earned: %s holds", async (name, rule) => {
    expect(resultOf(await lint([join(FOLDER, "bbbf486", `${name}.jsonl`)]), rule).verdict).toBe("holds");
  });

  test("all of them were found", () => {
    expect(names).toEqual(expect.arrayContaining(Object.keys(VIOLATED)));
  });
});
