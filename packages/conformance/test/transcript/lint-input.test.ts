import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatReport, InputError, lint } from "../../src/index.js";
import { lintBytes, scratch, Transcript, violated } from "../support.js";

const good = new Transcript().turn("a").raw("host", "junk").worker("error", { message: "no" }).turn("b").close();
const faulty = new Transcript().start("é").started("é").result("é").result("é").idle("é").close();
const verdicts = (report) => report.rules.map(({ id, verdict }) => [id, verdict]);

describe.each([
  ["a transcript", String(faulty)],
  ["a bare log", faulty.toBareLog()],
])("%s gives the same verdicts", (_kind, text) => {
  test.each([
    ["with a BOM", `\ufeff${text}`],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with blank lines", `\n${text.replaceAll("\n", "\n \n")}`],
    ["without its last LF", text.trimEnd()],
    ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["as big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["joined to a copy of itself", `\ufeff${text}\ufeff${text}`],
  ])("%s", async (_name, variant) => {
    const clean = await lintBytes(text);
    expect(violated(clean)).toEqual(["turn:one-result"]);
    expect(verdicts(await lintBytes(variant))).toEqual(verdicts(clean));
  });

  test("but not as UTF-16 without a BOM, which is refused with the cause", async () => {
    await expect(lintBytes(Buffer.from(text, "utf16le"))).rejects.toThrow("UTF-16 without a BOM");
  });

  test("up to a cut in its last line, with a warning", async () => {
    const report = await lintBytes(text.slice(0, -10));
    expect([violated(report), report.warnings]).toEqual([["turn:one-result"], [expect.stringContaining("cut off")]]);
  });
});

describe("a bare log", () => {
  test.each([undefined, "worker"])("of a good worker passes (side: %s)", async (side) => {
    const report = await lintBytes(good.toBareLog(side), { strict: true });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });

  test("shows a banner on standard output", async () => {
    expect(violated(await lintBytes(`Starting up\n${good.toBareLog("worker")}`))).toEqual(["frame:json-lines"]);
  });
});

test.each([
  ["nothing", "", /is empty/],
  ["white space", "\ufeff\r\n \n", /is empty/],
  ["a header alone", '{"format":"turnwire-transcript","version":1}\n', /has no records/],
  ["prose", "Dear reader,\n".repeat(1000), /is not a transcript/],
  ["a package.json", '{"name":"x","version":"1.0.0","type":"module"}\n', /is not a transcript/],
  ["binary", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]), /is not a transcript/],
  ["a newer format", '{"format":"turnwire-transcript","version":2}\n', /version 2. Upgrade/],
  ["a damaged line", String(good).replace('{"from":"host"', '{"from:"host"'), /line 4: it is not a JSON object/],
  ["a record without its time", '{"from":"host","line":""}\n', /line 1: at is missing/],
])("%s is refused with its cause", async (_name, content, message) => {
  const error = await lintBytes(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a stream that never ends a line is refused at the limit", async () => {
  async function* endless() {
    for (const block = Buffer.alloc(2 ** 20, "x"); ; ) yield block;
  }
  await expect(lint([{ name: "endless", stream: endless() }])).rejects.toThrow("longer than 96 MiB");
});

test("a folder is judged file by file, and a file that shows nothing fails it", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "deep"));
  writeFileSync(join(folder, "good.jsonl"), String(good));
  writeFileSync(join(folder, "notes.md"), "not a transcript");
  expect((await lint([folder])).verdict).toBe("pass");
  writeFileSync(join(folder, "deep", "blank.jsonl"), '{"from":"os","at":0,"event":"spawn"}');
  const report = await lint([folder]);
  expect([report.verdict, report.files.map(({ verdict }) => verdict)]).toEqual(["fail", ["fail", "pass"]]);
});

test("a subject's control characters stay text in the report", async () => {
  const text = formatReport(
    await lintBytes(String(new Transcript().raw("worker", "\u001b[2J\u009b\r\u202e::error::").close())),
  );
  expect(text).toContain("\\u001b[2J\\u009b\\u000d\\u202e::error::");
});
