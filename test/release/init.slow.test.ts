import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workflow } from "../../packages/cli/src/init/languages.js";
import { scratch } from "../../packages/conformance/test/support.js";
import { ROOT, turnwire } from "../support/turnwire.js";
import { isInstalled, nextSteps, paste } from "./shell.js";

const ACTIONLINT = process.env.ACTIONLINT ?? "actionlint";
const init = (cwd, language, ...more) => turnwire(["init", "worker", "--lang", language, ...more], { cwd });

async function followSteps(cwd, language, ...folder) {
  const { status, stdout, stderr } = await init(cwd, language, ...folder);
  expect([status, stderr, stdout]).toEqual([0, "", expect.stringContaining("check worker --strict")]);
  // The check is the default one, which is slower with these certificates.
  expect(await paste(nextSteps(stdout), cwd, { NODE_EXTRA_CA_CERTS: "" })).toMatch(/Hello\n/);
  return stdout;
}

test.skipIf(!isInstalled("python3"))(
  "the Python worker passes by its printed steps, and a .gitignore is kept (skipped without python3)",
  async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, ".gitignore"), "mine\n");
    expect(await followSteps(cwd, "python")).toContain("Your .gitignore is unchanged");
    expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toBe("mine\n");
  },
);

test.skipIf(!isInstalled("go"))(
  "the Go example passes --strict by its printed steps, in a folder with an odd name (skipped without go)",
  async () => {
    const [cwd, folder] = [scratch(), "-it's $HOME"];
    await followSteps(cwd, "go", "--", folder);
    const example = join(ROOT, "examples/go-worker");
    for (const file of readdirSync(example).filter((name) => name.endsWith(".go")))
      expect(readFileSync(join(cwd, folder, file), "utf8")).toBe(readFileSync(join(example, file), "utf8"));
  },
);

// install.test.ts follows its printed steps, which need a registry for the compiler.
test("the TypeScript worker compiles and passes --strict", async () => {
  const cwd = scratch();
  expect(await init(cwd, "ts")).toMatchObject({ status: 0 });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  await paste("npm test", cwd, { NODE_EXTRA_CA_CERTS: "" });
});

test.skipIf(!isInstalled(ACTIONLINT)).each(["ts", "python", "go"])(
  "the %s workflow is valid (skipped without actionlint)",
  (language) => {
    const { status, stdout } = spawnSync(ACTIONLINT, ["-"], { input: workflow(language), encoding: "utf8" });
    expect([stdout, status]).toEqual(["", 0]);
  },
);

test("a file that is there is kept, and nothing is written", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "package.json"), "mine");
  symlinkSync("nowhere", join(cwd, "worker.ts"));
  const { status, stderr } = await init(cwd, "ts");
  expect([status, stderr]).toEqual([2, expect.stringMatching(/keep worker\.ts, package\.json\. Name another folder/)]);
  expect([readdirSync(cwd).sort(), readFileSync(join(cwd, "package.json"), "utf8")]).toEqual([
    ["package.json", "worker.ts"],
    "mine",
  ]);
});

test("a write that fails takes back the ones before it", async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, ".github"));
  writeFileSync(join(cwd, ".github/CODEOWNERS"), "");
  writeFileSync(join(cwd, "turnwire-packages"), "");
  const { status, stderr } = await init(cwd, "python");
  expect([status, stderr]).toEqual([2, expect.stringContaining("a file is in the way. Nothing was written.")]);
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([".github", ".github/CODEOWNERS", "turnwire-packages"]);
});

test.each([
  [["--lang", "go"], { PATH: "" }, /npm can't be started/],
  [["--lang", "rust"], {}, /ts, python, go/],
  [[], {}, /--lang/],
  [["--lang", "go", ""], {}, /name is empty/],
])("init worker %j with %j is refused", async (args, env, message) => {
  const cwd = scratch();
  const { status, stderr } = await turnwire(["init", "worker", ...args], { cwd, env });
  expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringMatching(message), []]);
});
