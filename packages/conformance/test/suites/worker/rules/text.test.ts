import { expect, test } from "vitest";
import { exchange } from "./exchange.js";
import { cut, judging, rule } from "./harness.js";

const OTHER_CAUSES = "frame:utf8-input frame:split-input output:bounded";

rule("frame:utf8-input", "kit", {
  violated: {
    "the input is read as Latin-1": [
      "+start a say:café; started a; !result a output=cafÃ©",
      'Expected "café", but got "cafÃ©".',
    ],
    "characters are replaced": ["+start a say:café; started a; !result a output=caf??", 'but got "caf??"'],
  },
  holds: { "the text comes back": "run a say:café; result a output=café" },
  unknown: { "the text is ASCII": "run a say:cafe; result a output=cafe" },
});

rule("output:text", "kit", {
  violated: {
    "a word is changed": [
      "+start a say:One; started a; !result a output=one",
      'Expected "One", but got "one".',
      OTHER_CAUSES,
    ],
    "a cut keeps the end": [
      `kit max_output_bytes=24; +start a say:x*30 say:end; started a; !result a output=${cut("end")}`,
      "is not what the script says",
      OTHER_CAUSES,
    ],
  },
  holds: { "an agent adds words to its model's": "model; run a say:One; result a output=Answer:One" },
  unknown: { "the turn is canceled": "run a say:One hold; cancel; result a canceled output=On" },
});

rule("output:deltas", "kit", {
  violated: {
    "each delta repeats the text so far": [
      "+start a say:x say:y; started a; +delta x; delta xy; !result a output=xy",
      'Expected "xy", but got "xxy".',
      OTHER_CAUSES,
    ],
  },
  holds: {
    "they add up": "run a say:x say:y; delta x; delta y; result a output=xy",
    "there are none": "run a say:x; result a output=x",
  },
});

rule("output:deltas-add-up", "log", {
  violated: {
    "the last piece is not streamed": [
      "run a; +delta x; !result a output=xy",
      'Expected "xy", but got "x".',
      "output:deltas output:text output:bounded turn:quiet-after-result",
    ],
  },
  holds: { "they add up": "run a; delta x; delta y; result a output=xy" },
  unknown: { "the turn called a tool": "run a; delta x; call rm; result a output=y" },
});

test("a redacted report quotes neither text", () => {
  const findings = judging([exchange("run a; delta private; result a output=hidden", "log")], {
    redact: true,
  }).finish();
  expect(findings.blame().violated.get("output:deltas-add-up").detail).toContain(
    'Expected "xxxxxx", but got "xxxxxxx".',
  );
});

test("a process that is left when the host goes is named, and blamed on exit:no-orphans alone", () => {
  const transcript = exchange("disconnect; exited inbox-closed", "kit");
  transcript.records.push({ from: "os", at: 0, event: "exit", code: 0, orphans: 1, orphan_names: ["sleep (pid 7)"] });
  expect([...judging([transcript]).finish().found.values()]).toMatchObject([
    { suspects: ["exit:no-orphans"], detail: expect.stringContaining("sleep (pid 7)") },
  ]);
});
