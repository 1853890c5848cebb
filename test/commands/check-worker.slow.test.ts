import { spawnSync } from "node:child_process";
import { checkWorker, formatReport, rules } from "@turnwire/conformance";
import { describe, expect, test } from "vitest";
import { REFERENCE, ROOT } from "../support/turnwire.js";

const hasPython = spawnSync("python3", ["--version"]).status === 0;
const RUNS = [
  ["stdio", 1],
  ["stdio", 2],
  ["inbox", 3],
];

describe.each([
  ["the reference worker", REFERENCE, true, true],
  [
    "the Python example (skipped without python3)",
    ["python3", `${ROOT}examples/python-worker/worker.py`],
    hasPython,
    false,
  ],
])("%s", (_name, command, available, capable) => {
  test.skipIf(!available).each(RUNS)("passes in strict mode on %s with seed %i", async (transport, seed) => {
    const onInbox = (id) => id.startsWith("replay:") || id.endsWith(":resent");
    const require = rules
      .filter(({ side }) => side === "worker")
      .filter(
        ({ id, capability, needsModel }) =>
          capable && capability !== undefined && !needsModel && (transport === "inbox" || !onInbox(id)),
      )
      .map(({ id }) => id)
      .filter((id) => !/^(resume|attachments):/.test(id));
    const report = await checkWorker({
      command,
      transport,
      seed,
      runs: 40,
      strict: true,
      require,
      scripts: "scripted",
    });
    expect(report.verdict, formatReport(report)).toBe("pass");
    expect(report.scenarios.generated).toBe(40);
  });
});

test("a resumable worker on the SDK that takes attachments passes in strict mode", async () => {
  const source = `import { serve } from "@turnwire/runtime/worker";
    serve(({ prompt }) => prompt, { resumable: true, attachments: true });`;
  const command = [process.execPath, "--input-type=module", "-e", source];
  const require = ["resume:*", "typed:*", "attachments:*"];
  const report = await checkWorker({
    command,
    cwd: ROOT,
    seed: 1,
    runs: 20,
    strict: true,
    require,
    scripts: "scripted",
  });
  expect(report.verdict, formatReport(report)).toBe("pass");
});
