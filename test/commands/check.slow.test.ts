import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { subject } from "../../packages/conformance/test/subjects/index.js";
import { processesWith, scratch, Transcript } from "../../packages/conformance/test/support.js";
import { launch, REFERENCE, turnwire } from "../support/turnwire.js";

const QUICK = ["--runs", "0", "--only", "budget:*"];

describe("check worker", () => {
  test("exits 0 for a pass, and leaves no file, also where TMPDIR is too long for a socket", async () => {
    const cwd = scratch();
    const long = join(cwd, "t".repeat(120));
    mkdirSync(long);
    const run = await turnwire(
      ["check", "worker", ...QUICK, "--transport", "inbox", "--seed", "5", "--", ...REFERENCE],
      { cwd, env: { TMPDIR: long } },
    );
    expect(run).toMatchObject({
      status: 0,
      stderr: "",
      stdout: expect.stringMatching(
        /^Checking the worker with seed 5\.\n\n6 turns reached the worker's own code.*\n.*\n\nPASS/,
      ),
    });
    expect(readdirSync(cwd, { recursive: true })).toHaveLength(1);
  });

  test("exits 1 with the rule, the exchange, the fix and a replay command that works", async () => {
    const cwd = scratch();
    const args = [
      "check",
      "worker",
      ...QUICK,
      "--report",
      "json=out/report.json",
      "--",
      ...subject("ignores-new-run").command,
    ];
    const { status, stdout } = await turnwire(args, { cwd });
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /✗ budget:new-run \(MUST\).*host +│ worker.*turn\.start c2 +→.*✗ \d+ +← error.*Fix: .*FAIL/s,
    );
    expect(JSON.parse(readFileSync(join(cwd, "out/report.json"), "utf8")).verdict).toBe("fail");

    const again = /Replay: turnwire (.*)/.exec(stdout)[1].split(" ");
    expect(await turnwire(again, { cwd })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("✗ budget:new-run"),
    });
    expect((await turnwire([...again, "--", ...REFERENCE], { cwd })).status).toBe(0);
  });

  test("fills placeholders without a shell, and passes the worker its own flags", async () => {
    const cwd = scratch();
    const script = 'printf "%s|%s|%s" "$1" "$2" "$GIVEN" > seen';
    await turnwire(
      [
        "check",
        "worker",
        "--env",
        "GIVEN=a={epoch}",
        "--",
        "sh",
        "-c",
        script,
        "sh",
        "$(id) {transport} {other}",
        "--help",
      ],
      { cwd },
    );
    expect(readFileSync(join(cwd, "seen"), "utf8")).toBe("$(id) stdio {other}|--help|a=1");
  });

  test.each(["SIGINT", "SIGTERM"])(
    "after %s, has printed the seed and a partial report, and left nothing",
    async (signal) => {
      const cwd = scratch();
      const temp = scratch();
      const mark = randomUUID();
      const args = [
        "check",
        "worker",
        "--runs",
        "100000",
        "--seed",
        "9",
        "--format",
        "json",
        "--report",
        "text=report.txt",
        "--env",
        `MARK=${mark}`,
      ];
      const run = launch([...args, "--", ...subject("slow tidy-child ignores-sigterm").command], {
        cwd,
        env: { TMPDIR: temp },
      });
      await expect.poll(() => readdirSync(temp).length, { timeout: 60_000 }).toBeGreaterThan(2);
      expect(run.seen.stderr).toContain("seed 9");
      run.child.kill(signal);
      const { status, stdout } = await run.done;
      expect(status).toBe(130);
      expect(JSON.parse(stdout)).toMatchObject({ verdict: "fail", interrupted: true, seed: 9 });
      expect(JSON.parse(stdout).rules).toContainEqual(expect.objectContaining({ id: "ready:first", verdict: "holds" }));
      expect(readFileSync(join(cwd, "report.txt"), "utf8")).toContain("partial");
      expect([processesWith(mark), readdirSync(temp)]).toEqual([[], []]);
    },
  );

  test("refuses a report that it can't write before it starts the worker", async () => {
    const cwd = scratch();
    const run = await turnwire(
      ["check", "worker", "--report", "json=/dev/null/report.json", "--", "touch", "started"],
      { cwd },
    );
    expect([run.status, existsSync(join(cwd, "started"))]).toEqual([2, false]);
  });
});

describe("what can't be judged exits 2 with one line", () => {
  test.concurrent.for([
    ["check worker", "No command to check"],
    ["check worker -- no-such-program", 'Can\'t start "no-such-program"'],
    ["check worker --format json -- ./empty", "permission denied"],
    ["check worker --stric -- true", "Did you mean --strict?"],
    ["check worker --timeout 5 -- true", "with its unit"],
    ["check worker --seed -1 -- true", "whole number"],
    ["check worker --seed 99999999999 -- true", "The seed must be"],
    ["check worker --env NAME -- true", "NAME=VALUE"],
    ["check worker --transport tcp -- true", "stdio, inbox"],
    ["check worker --report pdf=x -- true", "FORMAT=FILE"],
    ["check worker --only nothing -- true", "matches no rule"],
    ["lint", "missing required argument"],
    ["lint missing.jsonl", "Can't read missing.jsonl"],
    ["lint empty", "empty is empty"],
    ["lint prose", "prose is not a transcript"],
    ["lint -", "standard input is empty"],
    ["lint .", "has no .jsonl"],
    ["replay prose", "prose is not a replay file"],
    ["replay missing.json", "Can't read missing.json"],
    ["tap -- true", "--output"],
    ["tap -o prose -- no-such-program", "Can't start"],
    ["tap -o prose/x -- true", "Can't write the transcript"],
    ["rules turn:nothing", "no rule or area"],
    ["schema ../package", "There is no schema"],
    ["chekc", "Did you mean check?"],
  ])("%s", async ([line, message], { onTestFinished }) => {
    const cwd = scratch(onTestFinished);
    writeFileSync(join(cwd, "empty"), "");
    writeFileSync(join(cwd, "prose"), "Dear reader,\n");
    const run = await turnwire(line.split(" "), { cwd });
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/^turnwire: [^\n]+\n$/) });
    expect(run.stderr).toContain(message);
    expect([readdirSync(cwd), readFileSync(join(cwd, "prose"), "utf8")]).toEqual([
      ["empty", "prose"],
      "Dear reader,\n",
    ]);
  });
});

test("lint reads standard input, and fails a SHOULD only with --strict", async () => {
  const input = String(new Transcript().os("signal", { signal: "SIGTERM" }).os("exit", { signal: "SIGTERM" }));
  const plain = await turnwire(["lint", "-", "--format", "json"], { input });
  expect([plain.status, JSON.parse(plain.stdout).files]).toEqual([
    0,
    [{ file: "standard input", verdict: "pass", violated: ["exit:sigterm"] }],
  ]);
  expect((await turnwire(["lint", "--strict", "-"], { input })).status).toBe(1);
});

test("rules lists and explains", async () => {
  expect((await turnwire(["rules"])).stdout).toMatch(/^cancel:fenced +SHOULD /m);
  expect((await turnwire(["rules", "budget:new-run"])).stdout).toMatch(/^budget:new-run \(MUST, worker\)\n.*Fix: /s);
  const area = JSON.parse((await turnwire(["rules", "budget", "--format", "json"])).stdout);
  expect(area.map(({ id }) => id)).toEqual(["budget:enforced", "budget:idle-after-reject", "budget:new-run"]);
});

test("schema lists and prints", async () => {
  expect((await turnwire(["schema"])).stdout.split("\n")).toEqual(
    expect.arrayContaining(["envelope", "launch", "report", "turn.result"]),
  );
  expect(JSON.parse((await turnwire(["schema", "counters"])).stdout).required).toEqual([
    "current_run_turns",
    "lifetime_turns",
  ]);
});

test("the help that the build rendered is the parser's own", async () => {
  const [rendered, parsed] = await Promise.all([turnwire(["--help"]), turnwire(["-h"])]);
  expect([rendered, parsed.stdout]).toEqual([parsed, expect.stringContaining("Commands:")]);
});
