import { spawnSync } from "node:child_process";
import { checkHost, formatReport } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { testHost } from "../../packages/conformance/test/hosts/index.js";
import { scratch, withVerdict } from "../../packages/conformance/test/support.js";
import { ROOT, TURNWIRE, turnwire } from "../support/turnwire.js";

const hasPython = spawnSync("python3", ["--version"]).status === 0;

test("the reference host passes in strict mode, and every rule holds", async () => {
  const report = await checkHost({
    command: [...TURNWIRE, "reference", "host"],
    seed: 1,
    runs: 8,
    strict: true,
    require: ["*"],
  });
  expect(report.verdict, formatReport(report)).toBe("pass");
  expect(report.host).toEqual({
    features: [
      "durable",
      "sessions",
      "deadline",
      "delegate",
      "dedupe",
      "meter",
      "resume",
      "typed",
      "attachments",
      "replay",
    ],
    transports: ["stdio", "inbox"],
  });
});

test.skipIf(!hasPython)("the Python example passes what it declares (skipped without python3)", async () => {
  const report = await checkHost({
    command: ["python3", `${ROOT}examples/python-host/driver.py`],
    seed: 1,
    runs: 8,
    strict: true,
  });
  expect(report.verdict, formatReport(report)).toBe("pass");
  const needsNoFeature = (id) => !/^(recovery:|tree:|delivery:(duplicate-counted|value-checked|attachments))/.test(id);
  expect(withVerdict(report, "unknown").filter(needsNoFeature)).toEqual([]);
});

test("a host's fault exits with 1, shows its exchange, and names a replay that exits with 1 too", async () => {
  const cwd = scratch();
  const flags = ["--only", "delivery:new-run", "--runs", "0", "--transport", "stdio", "--seed", "7"];
  const { status, stdout } = await turnwire(["check", "host", ...flags, "--", ...testHost("drops-new-run").command], {
    cwd,
  });
  expect(status, stdout).toBe(1);
  expect(stdout).toMatch(/^Checking the host with seed 7.*✗ delivery:new-run.*asked to send.*✗ \d+ turn.start/s);
  const [, file] = /Replay: turnwire replay (.*)/.exec(stdout);
  expect((await turnwire(["replay", file], { cwd })).status).toBe(1);
});

test("a driver that doesn't start exits with 2, and one line that says so", async () => {
  const { status, stdout, stderr } = await turnwire(["check", "host", "--", "no-such-driver"]);
  expect([status, stdout, stderr]).toEqual([
    2,
    "",
    expect.stringMatching(/^turnwire: Can't start "no-such-driver".*\n$/),
  ]);
});
