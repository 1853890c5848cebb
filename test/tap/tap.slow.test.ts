import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkWorker, formatReport, lint } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { subject } from "../../packages/conformance/test/subjects/index.js";
import { scratch, violated } from "../../packages/conformance/test/support.js";
import { REFERENCE, TURNWIRE, turnwire } from "../support/turnwire.js";

test.each(["stdio", "inbox"])(
  "a worker behind the tap passes on %s, and so does each launch's transcript",
  async (transport) => {
    const folder = scratch();
    const launches = join(scratch(), "launches");
    const counting = ["sh", "-c", 'echo >> "$0"; exec "$@"', launches];
    const command = [...counting, ...TURNWIRE, "tap", "-o", folder, "--", ...REFERENCE];
    const require = ["dedupe:*", "steer:*", ...(transport === "inbox" ? ["replay:*"] : [])];
    const live = await checkWorker({ command, transport, strict: true, require, seed: 1, runs: 5 });
    expect(live.verdict, formatReport(live)).toBe("pass");
    const recorded = await lint([folder], {
      strict: true,
      require: ["shutdown:*", "budget:*", "exit:host-gone", ...require.filter((area) => area === "replay:*")],
    });
    expect(recorded.verdict, formatReport(recorded)).toBe("pass");
    expect(readdirSync(folder).length).toBe(statSync(launches).size);
  },
);

test("a fault shows in the tap's transcript, redacted too", async () => {
  const folder = scratch();
  const command = [...TURNWIRE, "tap", "--redact", "-o", `${folder}/`, "--", ...subject("counts-twice").command];
  await checkWorker({ command, only: ["ready:first"], runs: 0 });
  expect(violated(await lint([folder]))).toEqual(["counter:step"]);
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "utf8")).not.toMatch(/hello|probe/);
});

test("bytes, standard error and the exit code pass through, and the file is private", async () => {
  const file = join(scratch(), "t.jsonl");
  writeFileSync(file, "an older recording", { mode: 0o644 });
  const input = "\ufeffone\r\n\nlast";
  const run = await turnwire(["tap", "-o", file, "--", "sh", "-c", "cat; echo oops >&2; exit 7"], { input });
  expect(run).toMatchObject({ status: 7, stdout: input, stderr: "oops\n" });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const records = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.filter(({ from }) => from === "worker").map(({ line }) => line)).toEqual(["one", "", "last"]);
  expect([records[0].format, records.at(-1).code]).toEqual(["turnwire-transcript", 7]);
});

test("the tap dies of the signal that its worker died of", async () => {
  const run = await turnwire(["tap", "-o", join(scratch(), "t.jsonl"), "--", "sh", "-c", "kill -TERM $$"]);
  expect(run.signal).toBe("SIGTERM");
});

test("a full disk ends the recording and not the worker", async () => {
  const run = await turnwire(["tap", "-o", "/dev/full", "--", "cat"], { input: "still here\n" });
  expect(run).toMatchObject({ status: 0, stdout: "still here\n", stderr: expect.stringContaining("the disk is full") });
});
