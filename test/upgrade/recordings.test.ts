// v1/ holds files as an earlier turnwire wrote them. Never write them again: add a folder for a new version.
import { fileURLToPath } from "node:url";
import { lint, replay } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { testHost } from "../../packages/conformance/test/hosts/index.js";
import { subject } from "../../packages/conformance/test/subjects/index.js";
import { resultOf, violated } from "../../packages/conformance/test/support.js";

const sample = (name) => fileURLToPath(new URL(`v1/${name}`, import.meta.url));

test("a version 1 transcript is read to its end, and its one fault is found", async () => {
  const report = await lint([sample("transcript.jsonl")]);
  expect([violated(report), report.warnings]).toEqual([["budget:idle-after-reject"], []]);
  expect(resultOf(report, "exit:last-word")?.verdict).toBe("holds");
});

test.each([
  ["replay.json", "budget:idle-after-reject", subject, "no-idle-after-refusal"],
  ["host-replay.json", "delivery:new-run", testHost, "drops-new-run"],
])("a version 1 %s still tells a subject that breaks %s from one that doesn't", async (file, rule, make, fault) => {
  const [faulty, fixed] = await Promise.all([fault, ""].map((switches) => replay(sample(file), make(switches))));
  expect([violated(faulty), violated(fixed), resultOf(fixed, rule).verdict]).toEqual([[rule], [], "holds"]);
});
