import { expect, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { ROOT, TURNWIRE, turnwire } from "../support/turnwire.js";

const check = (flags, command) =>
  turnwire(["check", "acp-client", "--strict", "--seed", "1", ...flags, "--", ...command], { cwd: scratch() });

test("the example on the official SDK passes --strict", async () => {
  const example = [process.execPath, `${ROOT}examples/acp-client/client.js`, "{prompt}", "{agent}"];
  const { status, stdout, stderr } = await check(["--runs", "5", "--require", "acp-client-cancel:crossing-*"], example);
  expect(status, stdout + stderr).toBe(0);
});

test("the bridge passes --strict under a real host", async () => {
  const bridge = [...TURNWIRE, "worker", "acp", "--", "{agent}"];
  const run = [...TURNWIRE, "run", "--state-dir", "{state_dir}", "{prompt}", "--", ...bridge];
  const { status, stdout, stderr } = await check(["--runs", "0", "--require", "acp-client-cancel:*"], run);
  expect(status, stdout + stderr).toBe(0);
});
