import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateFile } from "@turnwire/protocol/files";
import { afterEach, describe, expect, test, vi } from "vitest";
import { checkWorker, formatReport, replay } from "../../../../src/index.js";
import { subject } from "../../../subjects/index.js";
import { resultOf, scratch, violated, withVerdict } from "../../../support.js";

const OWN_RULES = { only: ["prompt:*", "model:*"], runs: 0 };
const FORMATS = ["text", "json", "junit", "html", "github", "markdown"];

afterEach(() => vi.unstubAllEnvs());

/** The test worker, after some lines of JavaScript. */
function workerAfter(folder, source, switches = "") {
  const [node, worker, ...rest] = subject(switches).command;
  writeFileSync(
    join(folder, "w.mjs"),
    `import fs from "node:fs";\n${source}\nawait import(${JSON.stringify(worker)});`,
  );
  return [node, join(folder, "w.mjs"), ...rest];
}

describe("the ordinary prompts", () => {
  test("reach an agent, its model and its tool, and every format says so", async () => {
    const options = subject("policy agent has-tool wraps-in-xml makes-a-title");
    const report = await checkWorker({ ...options, ...OWN_RULES, strict: true, prompts: ["My own prompt."] });
    expect(withVerdict(report, "holds"), formatReport(report)).toHaveLength(7);
    expect(report).toMatchObject({
      verdict: "pass",
      scripts: "scripted",
      production: { turns: 11, succeeded: 9, canceled: 2, tool: { name: "clock", result: "It is noon." } },
    });
    expect(validateFile("report", JSON.parse(JSON.stringify(report)))).toMatchObject({ ok: true });
    expect(formatReport(report)).toMatch(/^11 turns reached the worker's own code, with no test mode: 9 succeeded/);
    for (const format of FORMATS.filter((name) => name !== "json"))
      expect(formatReport(report, { format }), format).toContain("11 turns reached");
  });

  test("fail a check if none succeeds, with the worker's error, whichever rules are chosen", async () => {
    const report = await checkWorker({ ...subject("needs-a-key"), only: ["ready:first"], runs: 0 });
    expect(report).toMatchObject({ verdict: "fail", production: { succeeded: 0 } });
    expect(report.reasons.join()).toMatch(/No ordinary prompt succeeded.*"no API key"/);
    expect(report.warnings.join()).toMatch(/probe's script: its turn failed with "no API key"/);
  });

  test("name a tool that the agent doesn't offer, and a path that the model doesn't serve", async () => {
    const report = await checkWorker({ ...subject("agent has-tool embeds"), ...OWN_RULES, callTool: { name: "clok" } });
    expect(report.reasons).toEqual(["--call-tool names clok, but the worker offers its model clock."]);
    expect(report.warnings.join()).toContain("POST /v1/embeddings");
  });
});

describe("a worker's environment", () => {
  test("has no real key, no real base URL and, for the ordinary prompts, no test mode", async () => {
    const folder = scratch();
    const own = { OPENAI_API_KEY: "made-up-1", OPENAI_BASE_URL: "made-up-2", OTHER_TOKEN: "made-up-3" };
    const settings = { NAMED_KEY: "made-up-4", MAX_TOKENS: "100000", GIT_AUTHOR_NAME: "An Author" };
    for (const [name, value] of Object.entries({ ...own, ...settings, TURNWIRE_TEST: "1" })) vi.stubEnv(name, value);
    const command = workerAfter(folder, 'fs.appendFileSync("seen", JSON.stringify(process.env) + "\\n");');
    await checkWorker({ command, cwd: folder, passEnv: ["NAMED_KEY"], ...OWN_RULES });
    const seen = readFileSync(join(folder, "seen"), "utf8").trim().split("\n").map(JSON.parse);
    expect(seen.map((env) => env.TURNWIRE_TEST)).toEqual(["1", undefined]);
    for (const env of seen) {
      expect(env).toMatchObject({ ...settings, OPENAI_API_KEY: "turnwire-placeholder" });
      expect(JSON.stringify(env)).not.toMatch(/made-up-[123]/);
      for (const name of ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"])
        expect(env[name]).toMatch(/^http:\/\/127\.0\.0\.1:\d+/);
    }
  });
});

test("no report and no replay file holds a secret that the worker printed", async () => {
  const folder = scratch();
  vi.stubEnv("PASSED_TOKEN", "inherited-0123456789");
  const print = `const { A_KEY, DB, PASSED_TOKEN } = process.env;
    const line = [A_KEY, DB, new URL(DB).password, PASSED_TOKEN, ...process.argv.slice(2)].join(" ");
    console.log(line); console.error(line);`;
  const report = await checkWorker({
    command: [...workerAfter(folder, print), "--api-key", "argument-0123456789"],
    env: { A_KEY: 'given"0123456789', DB: "postgres://me:hunter2@db/main" },
    passEnv: ["PASSED_TOKEN"],
    only: ["frame:json-lines"],
    runs: 0,
    replayDir: folder,
  });
  const { replay: file } = resultOf(report, "frame:json-lines");
  for (const text of [readFileSync(file, "utf8"), ...FORMATS.map((format) => formatReport(report, { format }))])
    expect(text).not.toMatch(/0123456789|hunter2/);
  expect(formatReport(report)).toContain("postgres://me:[masked]@db/main");
  await expect(replay(file)).rejects.toThrow(/held a secret/);
});

test("a failure of an ordinary prompt replays from another folder, until the worker's file is gone", async () => {
  const [project, elsewhere] = [scratch(), scratch()];
  mkdirSync(join(project, "app"));
  const [node, , ...switches] = workerAfter(join(project, "app"), "", "agent fails-on-long-prompt");
  const home = process.cwd();
  try {
    process.chdir(project);
    const command = [node, "w.mjs", ...switches];
    const report = await checkWorker({ command, cwd: "app", ...OWN_RULES, replayDir: "out" });
    cpSync(resultOf(report, "prompt:succeeds").replay, join(elsewhere, "saved.json"));
    process.chdir(elsewhere);
    expect(violated(await replay("saved.json"))).toEqual(["prompt:succeeds"]);
    rmSync(join(project, "app/w.mjs"));
    await expect(replay("saved.json")).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining("w.mjs, which is not"),
    });
  } finally {
    process.chdir(home);
  }
});
