import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { formatReport, lint } from "@turnwire/conformance";
import { validateFile } from "@turnwire/protocol/files";
import { describe, expect, test } from "vitest";
import { testHost } from "../../packages/conformance/test/hosts/index.js";
import { subject } from "../../packages/conformance/test/subjects/index.js";
import { resultOf, Transcript } from "../../packages/conformance/test/support.js";
import { REFERENCE, ROOT, turnwire } from "../support/turnwire.js";
import { baseline, folderWith, good, noisy } from "./support.js";

const KNOWN = { "frame:json-lines": { reason: "A banner." } };
const STORED = readFileSync(join(ROOT, "test/upgrade/v1/baseline.json"), "utf8");

function judge(transcript, content, options = {}) {
  const folder = folderWith({ "t.jsonl": transcript, ...(content !== undefined && { "b.json": content }) });
  const file = join(folder, "b.json");
  const report = lint([join(folder, "t.jsonl")], { baseline: file, ...options });
  return Object.assign(report, { text: () => readFileSync(file, "utf8") });
}

describe("a baseline", () => {
  test("excuses what it lists, and the rule stays violated", async () => {
    const report = await judge(noisy(), baseline(KNOWN));
    expect([report.verdict, report.files[0].verdict, validateFile("report", report).ok]).toEqual([
      "pass",
      "pass",
      true,
    ]);
    expect(resultOf(report, "frame:json-lines")).toMatchObject({
      verdict: "violated",
      baseline: { reason: "A banner." },
    });
    expect(formatReport(report)).toMatch(/baseline excuses it\n {2}A banner\..*0 violated, 1 excused/s);
  });

  test.each([
    ["a new failure", noisy().worker("agent.idle"), KNOWN, /^Violated MUST: (?!frame)/],
    ["an entry that now holds", good(), KNOWN, /^In the baseline, but holds now: frame:json-lines/],
    ["an entry that names no rule", good(), { "frame:json": { reason: "x" } }, /names no rule: frame:json\./],
    ["a glob", good(), { "frame:*": { reason: "x", flaky: true } }, /names no rule: frame:\*/],
    ["a name that every object has", good(), { constructor: { reason: "x" } }, /names no rule: constructor/],
  ])("fails on %s", async (_name, transcript, rules, reason) => {
    expect(await judge(transcript, baseline(rules))).toMatchObject({
      verdict: "fail",
      reasons: [expect.stringMatching(reason)],
    });
  });

  test("lets an entry be if its rule is unknown, left out, or for the other side", async () => {
    const rules = { ...KNOWN, "cancel:early": { reason: "x" }, "stop:origin": { reason: "x" } };
    expect(await judge(good(), baseline(rules), { skip: ["frame:*"] })).toMatchObject({
      verdict: "pass",
      warnings: ["In the baseline, but unknown in this run: cancel:early."],
    });
  });

  test("can't make a pass of a run in which nothing held", async () => {
    const dead = `${JSON.stringify(new Transcript().records[0])}\n{"from":"os","at":0,"event":"spawn"}\n{"from":"os","at":1,"event":"exit","code":1}\n`;
    const text = baseline({ "ready:first": { reason: "x" } });
    expect((await judge(dead, text)).reasons).toEqual(["No rule held, so nothing was shown to work."]);
    const update = judge(dead, baseline(KNOWN), { updateBaseline: true });
    expect([(await update).verdict, update.text()]).toEqual(["fail", baseline(KNOWN)]);
  });

  test.each([
    ["as version 1 stored it", STORED],
    ["with a BOM and CRLF", `\ufeff${STORED.replaceAll("\n", "\r\n\r\n")}`],
    ["as UTF-16", Buffer.from(`\ufeff${STORED}`, "utf16le")],
    ["with a comment and a trailing comma", `// ours\n${STORED.replace("true", "true,")}`],
  ])("is read %s", async (_name, content) => {
    const report = await judge(noisy(), content);
    expect(report.verdict).toBe("pass");
    expect(
      report.rules.filter((rule) => rule.baseline).map(({ id, verdict, baseline }) => [id, verdict, baseline]),
    ).toEqual([
      ["frame:json-lines", "violated", { reason: "The logger writes its banner to standard output." }],
      ["turn:one-result", "holds", { reason: expect.stringContaining("races"), flaky: true }],
    ]);
  });

  test.each([
    [undefined, /doesn't exist\. Add --update-baseline/],
    ["", /is empty/],
    ["{", /b\.json:1:2: this is not JSON/],
    ["[]", /is not a baseline/],
    [STORED.replace('"version": 1', '"version": 2'), /version 2\. Upgrade/],
    [STORED.replace('"version": 1', '"version": "1"'), /version must be of type number\.$/],
    [STORED.replace("turn:one-result", "frame:json-lines"), /is there twice/],
    [STORED.replace("flaky", "flakey"), /can't have the key "flakey"/],
    [baseline({ "ping:answered": { reason: " " } }), /reason.*An entry looks like/],
    [baseline({ "ping:answered": "why" }), /An entry looks like/],
  ])("is refused with its cause: %#", async (content, message) => {
    await expect(judge(good(), content)).rejects.toThrow(message);
  });
});

describe("an update", () => {
  test("adds what is violated, drops what is stale, and keeps the reasons of the rest", async () => {
    const rules = { "cancel:early": { reason: "Mine." }, "ready:first": { reason: "x" }, typo: { reason: "Wanted." } };
    const update = judge(noisy(), baseline(rules), { updateBaseline: true });
    expect(await update).toMatchObject({
      verdict: "pass",
      baseline: { updated: { added: ["frame:json-lines"], removed: ["ready:first", "typo"] } },
      warnings: expect.arrayContaining([expect.stringContaining("Wanted.")]),
    });
    expect(JSON.parse(update.text()).rules).toEqual({
      "cancel:early": { reason: "Mine." },
      "frame:json-lines": { reason: expect.stringMatching(/^TODO/) },
    });
  });

  test("doesn't touch a file that is right", async () => {
    const update = judge(noisy(), baseline(KNOWN), { updateBaseline: true });
    expect([(await update).verdict, update.text()]).toEqual(["pass", baseline(KNOWN)]);
  });

  test.each([
    [`// ours\n${STORED}`, /has comments/],
    ['{"name":"my-package"}', /is not a baseline/],
  ])("refuses to lose what a file holds: %#", async (content, message) => {
    const update = judge(good(), content, { updateBaseline: true });
    await expect(update).rejects.toThrow(message);
    expect(update.text()).toBe(content);
  });

  test("writes through a link, and keeps the file's mode", async () => {
    const folder = folderWith({ "t.jsonl": noisy(), real: baseline({}) });
    const [real, link] = [join(folder, "real"), join(folder, "link")];
    chmodSync(real, 0o640);
    symlinkSync("real", link);
    await lint([join(folder, "t.jsonl")], { baseline: link, updateBaseline: true });
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect([readFileSync(real, "utf8").includes("json-lines"), readdirSync(folder).length]).toEqual([true, 3]);
  });
});

test.each([
  ["worker", "budget:new-run", subject("ignores-new-run").command, REFERENCE],
  ["host", "delivery:new-run", testHost("drops-new-run").command, testHost().command],
])("check %s adopts a fault, passes with it, and fails once it is fixed", async (side, rule, faulty, fixed) => {
  const cwd = folderWith({
    "turnwire.config.json": JSON.stringify({ subjects: { [side]: { baseline: "ci/known.json" } } }),
  });
  const check = (command, ...flags) =>
    turnwire(["check", side, "--runs=0", "--strict", `--only=${rule}`, ...flags, "--", ...command], { cwd });
  expect(await check(faulty, "--update-baseline")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Added ${rule}`),
  });
  expect(await check(faulty)).toMatchObject({ status: 0, stdout: expect.stringContaining("1 excused") });
  expect(await check(fixed)).toMatchObject({ status: 1, stdout: expect.stringContaining("a stale entry") });
});
