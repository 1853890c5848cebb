import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatReport, rules } from "@turnwire/conformance";
import MarkdownIt from "markdown-it";
import { beforeAll, describe, expect, test } from "vitest";
import { lintBytes, Transcript } from "../../packages/conformance/test/support.js";
import { TURNWIRE, turnwire } from "../support/turnwire.js";
import { baseline, commandsIn, folderWith, good, HOSTILE, hostileReport, noisy, worstReport } from "./support.js";

const FORMATS = ["text", "json", "junit", "html", "github", "markdown", "badge"];
const hasPython = spawnSync("python3", ["-V"]).status === 0;

/** Every element, as a strict parser reads it. */
function elementsOf(xml) {
  const script = `import json, sys, xml.etree.ElementTree as E
print(json.dumps([{**e.attrib, "tag": e.tag.split("}")[-1], "text": e.text, "child": e[0].tag if len(e) else None} for e in E.parse(sys.stdin.buffer).iter()]))`;
  const { stdout, stderr } = spawnSync("python3", ["-c", script], { input: xml, encoding: "utf8" });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

describe("a subject's text", () => {
  let report: unknown;
  beforeAll(async () => {
    report = await hostileReport();
  });

  test.each(FORMATS)("can't command a terminal or a CI runner from %s", (format) => {
    // Each width wraps the text in another place.
    for (let columns = 60; columns <= 140; columns++) {
      const output = formatReport(report, { format, columns });
      expect(output).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      const kinds = commandsIn(output).map((line) => /^::(\w+) title=[^:]*::(?!.*##\[)/.exec(line)?.[1]);
      expect(kinds).toEqual(format === "github" ? ["error", "error", "warning", "notice"] : []);
    }
  });

  test("is unchanged in JSON", () => {
    expect(JSON.parse(formatReport(report, { format: "json" }))).toEqual(report);
  });

  test.skipIf(!hasPython)("makes no element in JUnit", () => {
    const elements = elementsOf(formatReport(report, { format: "junit" }));
    expect([...new Set(elements.map(({ tag }) => tag))].sort().join()).toBe(
      "failure,skipped,system-out,testcase,testsuite,testsuites",
    );
    expect(elements.find(({ tag }) => tag === "failure").text).toContain("</pre></script><script>");
    expect(elements.find(({ message }) => message?.startsWith("Excused")).message).toContain(`]]>"'&amp;<!--`);
  });

  test("makes no element, link or emphasis in Markdown", () => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(formatReport(report, { format: "markdown" }));
    const tags = new Set([...html.matchAll(/<([\w!-]+)/g)].map(([, tag]) => tag));
    expect([...tags].sort().join()).toBe("code,details,h2,h3,li,p,pre,strong,summary,table,tbody,td,th,thead,tr,ul");
    expect([html.match(/<strong>/g).length, html.match(/<code/g).length]).toEqual([1, 1]);
    expect(html).toMatch(/<li>.*&lt;script&gt;.*\[link\]\(http:\/\/127\.0\.0\.1\/\) \*\*bold\*\*/);
  });
});

describe.skipIf(!hasPython)("XML", () => {
  test("JUnit has a case for each rule: it passes only if the rule holds, and the totals add up", async () => {
    const report = await lintBytes(String(noisy()));
    const [, suite, ...elements] = elementsOf(formatReport(report, { format: "junit" }));
    const outcomes = { holds: null, unknown: "skipped", violated: "failure" };
    const cases = elements.filter(({ tag }) => tag === "testcase").map(({ name, child }) => [name, child]);
    expect(Object.fromEntries(cases)).toEqual(
      Object.fromEntries(report.rules.map(({ id, verdict }) => [id, outcomes[verdict]])),
    );
    const skipped = cases.filter(([, child]) => child === "skipped").length;
    expect(suite).toMatchObject({ tests: `${cases.length}`, failures: "1", skipped: `${skipped}` });
  });

  test.each([
    [{ require: ["cancel:early"] }, "cancel:early"],
    [{ only: ["cancel:early"] }, "verdict"],
  ])("JUnit fails when the run does, though nothing is violated: %o", async (options, name) => {
    const elements = elementsOf(formatReport(await lintBytes(String(good()), options), { format: "junit" }));
    expect(elements.filter(({ child }) => child === "failure")).toMatchObject([{ name }]);
  });

  test("the badge is green only if nothing is violated", async () => {
    const known = join(folderWith({ b: baseline({ "frame:json-lines": { reason: "x" } }) }), "b");
    const runs = [[good()], [noisy()], [noisy(), { baseline: known }]];
    const reports = await Promise.all(runs.map(([transcript, options]) => lintBytes(String(transcript), options)));
    expect(reports.map((report) => elementsOf(formatReport(report, { format: "badge" })).slice(1, 3))).toMatchObject([
      [{ text: expect.stringMatching(/^turnwire lint: passing, \d+ hold$/) }, { fill: "#1a7f37" }],
      [{ text: "turnwire lint: failing, 1 violated" }, { fill: "#c62f39" }],
      [{ text: expect.stringMatching(/passing, \d+ hold, 1 excused$/) }, { fill: "#8a6d00" }],
    ]);
  });
});

test.each(["turnwire", "ACP"])(
  "with every rule of %s violated at length, each format keeps within its limit",
  (wire) => {
    const own = rules.filter(({ side }) => side.startsWith("acp-") === (wire === "ACP"));
    const report = worstReport(own);
    const bytes = (format) => Buffer.byteLength(formatReport(report, { format }));
    expect(bytes("html")).toBeLessThan(2e6);
    expect(bytes("markdown")).toBeLessThan(3e5);
    const errors = commandsIn(formatReport(report, { format: "github" })).filter((line) => line.startsWith("::error"));
    expect([errors.length, errors.at(-1)]).toEqual([10, expect.stringContaining(`${own.length - 9} more`)]);
  },
);

test("a transcript's length doesn't reach the page", async () => {
  const sizeOf = async (turns) => {
    const transcript = new Transcript();
    for (let turn = 0; turn < turns; turn++) transcript.raw("worker", "noise").turn(`c${turn}`);
    return formatReport(await lintBytes(String(transcript)), { format: "html" }).length;
  };
  expect((await sizeOf(2000)) - (await sizeOf(20))).toBeLessThan(200);
});

describe("the command line", () => {
  test("annotates the line at fault from the repository's root, and adds to the job summary", async () => {
    const root = folderWith({ summary: "earlier\n" });
    const cwd = join(root, "logs");
    mkdirSync(cwd);
    writeFileSync(join(cwd, "a,b:c.jsonl"), String(noisy()));
    const env = { GITHUB_WORKSPACE: root, GITHUB_STEP_SUMMARY: join(root, "summary") };
    const { status, stdout } = await turnwire(["lint", "--format=github", "."], { cwd, env });
    expect([status, ...commandsIn(stdout)]).toEqual([
      1,
      expect.stringMatching(
        /^::error title=frame%3Ajson-lines \(MUST\),file=logs\/a%2Cb%3Ac\.jsonl,line=4::.*%0AFix: /,
      ),
    ]);
    expect(readFileSync(join(root, "summary"), "utf8")).toMatch(/^earlier\n## ❌ turnwire lint: FAIL/);
  });

  test("writes every format of a live check and of its replay, with the subject's standard error as text", async () => {
    const cwd = folderWith({ "worker.js": `console.error(${JSON.stringify(HOSTILE)})` });
    const run = (...args) => turnwire(args, { cwd, env: { GITHUB_STEP_SUMMARY: "" } });
    const flags = (folder) => ["--format=github", ...FORMATS.map((format) => `--report=${format}=${folder}/${format}`)];
    const check = await run("check", "worker", ...flags("check"), "--", process.execPath, "worker.js");
    const replay = await run("replay", ...flags("replay"), /Replay: turnwire replay (.*)/.exec(check.stdout)[1]);
    for (const [folder, { status, stdout, stderr }] of Object.entries({ check, replay })) {
      expect([status, commandsIn(stderr)]).toEqual([1, []]);
      expect(commandsIn(stdout)).toEqual([expect.stringMatching(/^::error title=ready%3Afirst /)]);
      for (const format of FORMATS)
        expect(readFileSync(join(cwd, folder, format), "utf8")).toContain(format === "badge" ? "failing" : "forged");
    }
  });

  test.each([
    [["--report=html=."], "it is a folder"],
    [["--report=html=file/report.html"], "a part of the path is not a folder"],
    [["--report=html=out", "--report=junit=./out"], "another report goes there"],
    [["--report=html=file", "--baseline=file"], "this command reads it"],
    [["--report=pdf=out"], "FORMAT is one of"],
    [["--baseline=file/known.json", "--update-baseline"], "Can't write the baseline"],
    [["--update-baseline"], "needs a file"],
  ])("refuses %o before the subject starts", async (flags, message) => {
    const cwd = folderWith({ file: "mine" });
    const run = await turnwire(["check", "worker", ...flags, "--", "touch", "started"], { cwd });
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect([existsSync(join(cwd, "started")), readFileSync(join(cwd, "file"), "utf8")]).toEqual([false, "mine"]);
  });

  test("says npx in the command to replay, where turnwire is a project's dependency", () => {
    const cwd = realpathSync(folderWith({}));
    const launcher = join(cwd, "node_modules/.bin/turnwire");
    mkdirSync(dirname(launcher), { recursive: true });
    symlinkSync(TURNWIRE[1], launcher);
    const args = [launcher, "check", "worker", "--", "echo", "hello"];
    expect(spawnSync(process.execPath, args, { cwd, encoding: "utf8" }).stdout).toContain(
      "Replay: npx turnwire replay",
    );
  });

  test("won't write a report over the subject's own source", async () => {
    const cwd = folderWith({ "worker.sh": "mine" });
    const run = await turnwire(["check", "worker", "--report=html=worker.sh", "--", "sh", "./worker.sh"], { cwd });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("this command reads it") });
    expect(readFileSync(join(cwd, "worker.sh"), "utf8")).toBe("mine");
  });

  test("won't write a report over a transcript, also one in a folder that it lints", async () => {
    const cwd = folderWith({ "t.jsonl": good() });
    for (const input of ["t.jsonl", "."]) {
      const { status } = await turnwire(["lint", "--report=json=t.jsonl", input], { cwd });
      expect([status, readFileSync(join(cwd, "t.jsonl"), "utf8")]).toEqual([2, String(good())]);
    }
  });

  test.skipIf(!existsSync("/dev/full"))("still writes the other reports when a disk fills", async () => {
    const cwd = folderWith({ "t.jsonl": good() });
    const run = await turnwire(["lint", "--report=html=/dev/full", "--report=junit=out", "t.jsonl"], { cwd });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("the disk is full") });
    expect([run.stdout.includes("PASS"), existsSync(join(cwd, "out"))]).toEqual([true, true]);
  });
});
