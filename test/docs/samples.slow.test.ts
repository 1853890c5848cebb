// The samples in the docs, compiled and run as a reader would.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, turnwire } from "../support/turnwire.js";
import { project, samples, shellIn } from "./samples.js";

test("the host's samples compile in strict mode, and print what their comments say", () => {
  const cwd = project();
  const sources = ["README.md", "docs/embedding-the-host.md", "docs/delegation.md", "docs/approvals.md"].flatMap(
    (page) => samples(page, "ts"),
  );
  const files = sources.map((_, index) => `sample-${index}.ts`);
  for (const [index, file] of files.entries()) writeFileSync(join(cwd, file), sources[index]);
  const flags = "--strict --module nodenext --target es2022 --lib esnext --types node".split(" ");
  const compiled = spawnSync(join(ROOT, "node_modules/.bin/tsc"), [...flags, ...files], { cwd, encoding: "utf8" });
  expect([compiled.stdout, compiled.status, sources.length > 4]).toEqual(["", 0, true]);
  for (const [index, source] of sources.entries()) {
    const [, promised] = /(?:console\.log|stdout\.write).*\/\/ (.*)/.exec(source);
    const { status, stdout, stderr } = spawnSync(process.execPath, [`sample-${index}.js`], { cwd, encoding: "utf8" });
    expect([status, stderr, stdout.replaceAll("\n", ", ")]).toEqual([0, "", expect.stringContaining(promised)]);
  }
});

test("the commands for running agents work when pasted", () => {
  const cwd = project();
  const env = shellIn(cwd);
  const { status, stdout } = spawnSync("sh", ["-ec", samples("docs/running-agents.md", "sh")[0]], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^Review the diff\nAnd the tests\nAGENT.*Removed 1 agent\.\n$/s),
  ]);
});

test("the sample config runs its agent", async () => {
  const cwd = project();
  writeFileSync(join(cwd, "turnwire.config.json"), samples("docs/running-agents.md", "jsonc")[0]);
  expect(await turnwire(["run", "reviewer", "Review the diff"], { cwd })).toMatchObject({
    status: 0,
    stdout: "REVIEW THE DIFF \n",
  });
});

test("the page on limits has every limit, and the guide every invariant", async () => {
  const { limitFields } = await import("@turnwire/runtime/internal");
  const { invariants } = await import("@turnwire/runtime");
  const missing = (page, names) =>
    names.filter((name) => !readFileSync(join(ROOT, page), "utf8").includes(`\`${name}\``));
  expect([
    ...missing("docs/limits.md", Object.keys(limitFields())),
    ...missing("docs/embedding-the-host.md", invariants.list()),
  ]).toEqual([]);
});
