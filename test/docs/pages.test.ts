import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { RULES_FOLDER, rulePages } from "../../scripts/rule-pages.js";
import { ROOT } from "../support/turnwire.js";

test("the rule pages are what the rules generate (fix: npm run generate)", () => {
  const committed = readdirSync(RULES_FOLDER).map((name) => [name, readFileSync(new URL(name, RULES_FOLDER), "utf8")]);
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(rulePages()));
});

test("every link between pages leads somewhere", () => {
  const pages = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { cwd: ROOT, encoding: "utf8" })
    .trim()
    .split("\n");
  const anchors = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$|<a id="(.*?)">/gm)].map(
      ([, title, id]) =>
        id ??
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
    );
  const withoutCode = (page) => readFileSync(join(ROOT, page), "utf8").replace(/```.*?```|`[^`\n]*`/gs, "");
  const broken = pages.flatMap((page) =>
    [...withoutCode(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path === "" ? join(ROOT, page) : join(ROOT, dirname(page), path);
      return existsSync(target) && (anchor === "" || anchors(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test.each([
  ["conformance", "@turnwire/runtime/worker"],
  ["runtime", "@turnwire/conformance"],
  ["runtime", "../conformance/src/index.js"],
  ["protocol", "@turnwire/runtime/worker"],
])("the linter doesn't let %s import %s", (name, other) => {
  const file = join(ROOT, "packages", name, "forbidden-import.ts");
  writeFileSync(file, `export * from "${other}";\n`);
  onTestFinished(() => rmSync(file));
  const { status, stdout, stderr } = spawnSync(join(ROOT, "node_modules/.bin/biome"), ["lint", file], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("noRestrictedImports")]);
});

test("the SDK's sample passes the library's sample, under Node's own test runner", () => {
  const cwd = scratch();
  const sample = (page) => /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs", page), "utf8"))[1];
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "package.json"), '{"type":"module"}');
  writeFileSync(join(cwd, "worker.js"), sample("worker-sdk.md"));
  writeFileSync(join(cwd, "conforms.js"), sample("checking-a-worker.md"));
  const { status, stdout } = spawnSync(process.execPath, ["--test", "conforms.js"], { cwd, encoding: "utf8" });
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(/pass 1/);
});
