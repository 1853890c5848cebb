import { readdirSync, readFileSync } from "node:fs";
import { validateFile } from "@turnwire/protocol/files";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkHost, formatReport, replay } from "../../../src/index.js";
import { Abilities } from "../../../src/suites/host/check/abilities.js";
import { generateHostScenarios } from "../../../src/suites/host/check/generate/index.js";
import { testHost } from "../../hosts/index.js";
import { lintBytes, processesWith, resultOf, scratch, violated, withVerdict } from "../../support.js";

describe.concurrent("no false alarm", () => {
  test("a rule that needs an undeclared feature or timeout is unknown, and only the timeout fails --strict", async () => {
    const only = ["recovery:*", "stop:*-session", "liveness:never-ready", "delivery:new-run", "tree:*"];
    const report = await checkHost({ ...testHost("bare"), only, runs: 0, strict: true });
    expect(resultOf(report, "recovery:queue-survives").detail).toContain("doesn't declare the feature durable");
    expect(resultOf(report, "liveness:never-ready").detail).toContain("doesn't declare the timeout ready_ms");
    expect(resultOf(report, "tree:depth").detail).toContain("doesn't declare the feature delegate");
    expect(withVerdict(report, "holds")).toEqual(["delivery:new-run"]);
    expect(report.reasons).toEqual(["Unknown, which --strict doesn't allow: liveness:never-ready."]);
  });

  test("the time in which a killed host starts again is not held against its queue", async () => {
    const report = await checkHost({
      ...testHost("recovers-slowly"),
      only: ["recovery:queue-survives"],
      runs: 0,
      transport: "stdio",
      timeoutMs: 1000,
    });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });

  test("a harmless fault that is skipped hides no other", async () => {
    const host = testHost("no-timestamp takes-nested-ack");
    const report = await checkHost({ ...host, only: ["delivery:nested-ignored"], runs: 0, transport: "stdio" });
    expect(violated(report)).toEqual(["delivery:nested-ignored"]);
  });
});

describe("generated sequences", () => {
  const generate = (features, seed) => [...generateHostScenarios(new Abilities({ features }), ["stdio"], seed, 100)];
  const kinds = (scenarios) => new Set(scenarios.flatMap(({ steps }) => steps.map((step) => step.do)));

  test("follow from the seed, and use only the features that are declared", () => {
    expect(generate([], 1)).toEqual(generate([], 1));
    expect(generate([], 1)).not.toEqual(generate([], 2));
    const plain = kinds(generate([], 1));
    const extra = [...kinds(generate(["durable", "sessions"], 1))].filter((kind) => !plain.has(kind));
    expect(extra.sort()).toEqual(["kill", "stop_session"]);
    const ofTrees = [...kinds(generate(["delegate"], 1))].filter((kind) => !plain.has(kind));
    expect(ofTrees.sort()).toEqual(["delegate", "fail", "request", "spend"]);
    expect(generate(["delegate"], 1).filter(({ limits }) => limits)).toEqual([]);
  });

  test("let each timeout run out and run into each limit within the default 40", () => {
    const timeouts = ["ready_ms", "ack_ms", "silence_ms", "stall_ms", "idle_ms", "deadline_ms", "grace_ms"];
    const limits = ["max_depth", "max_children", "max_tree_size"];
    const abilities = new Abilities({
      features: ["deadline", "delegate"],
      timeouts: Object.fromEntries(timeouts.map((name) => [name, 60_000])),
      adjustable: [...timeouts, ...limits],
    });
    for (const seed of [1, 2, 3]) {
      const scenarios = [...generateHostScenarios(abilities, ["stdio"], seed, 40)];
      const met = scenarios.flatMap((scenario) => Object.keys({ ...scenario.timeouts, ...scenario.limits }));
      expect(met).toEqual(expect.arrayContaining([...timeouts, ...limits]));
    }
  });

  test("find a fault that no directed scenario shows, which is shrunk, saved, replayed and linted", async () => {
    const rule = "delivery:not-lost";
    // This seed's sequence shows it with a rule that is not selected as the first suspect.
    const options = { only: [rule], transport: "stdio", timeoutMs: 1000, seed: 16, runs: 1, replayDir: scratch() };
    const result = resultOf(await checkHost({ ...testHost("fails-fifth-prompt"), ...options }), rule);
    expect([result.verdict, result.source]).toEqual(["violated", expect.stringMatching(/^generated .*shrunk$/)]);
    const saved = JSON.parse(readFileSync(result.replay, "utf8"));
    expect(validateFile("host-replay", saved).ok).toBe(true);
    expect(saved.scenario.steps.map((step) => step.do)).toEqual(["spawn", "send", "send", "send", "send"]);

    expect(violated(await replay(result.replay))).toEqual([rule]);
    expect((await replay(result.replay, testHost())).verdict).toBe("pass");
    const lines = saved.transcript.map((record) => JSON.stringify(record)).join("\n");
    expect(violated(await lintBytes(`${lines}\n`, { side: "host" }))).toEqual([rule]);
  });
});

test("the failure of a tree is saved with its limits, replayed and linted", async () => {
  const rule = "tree:depth";
  const options = { only: [rule], transport: "stdio", runs: 0, replayDir: scratch() };
  const { replay: file } = resultOf(await checkHost({ ...testHost("one-level-too-deep"), ...options }), rule);
  expect(violated(await replay(file))).toEqual([rule]);
  expect((await replay(file, testHost())).verdict).toBe("pass");
  const lines = JSON.parse(readFileSync(file, "utf8")).transcript.map((record) => `${JSON.stringify(record)}\n`);
  expect(violated(await lintBytes(lines.join(""), { side: "host" }))).toEqual([rule]);
});

describe.concurrent("a broken driver", () => {
  const GREET = 'console.log(JSON.stringify({ format: "turnwire-driver", version: 1, ...more }));';
  /** A driver that greets, and gives each request to `answer`. */
  const driver = (answer, more = {}) => ({
    command: [
      process.execPath,
      "-e",
      `const more = ${JSON.stringify(more)}; ${GREET}
       require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
         const { id, op, turns } = JSON.parse(line);
         const said = (${answer})(op, turns);
         if (said) console.log(typeof said === "string" ? said : JSON.stringify({ id, ...said }));
       });`,
    ],
    timeoutMs: 500,
  });
  const script = (code) => ({ command: [process.execPath, "-e", code], timeoutMs: 500 });
  const quick = { timeouts: { grace_ms: 1 } };

  test.each([
    ["doesn't exist", { command: ["no-such-driver"] }, /Can't start "no-such-driver"/],
    ["dies at once", script('console.error("no module"); process.exit(3)'), /code 3, and did not greet.*no module/],
    ["never greets", script("process.stdin.resume()"), /did not greet within 1 s.*greeting first/],
    [
      "logs to its output",
      script('console.log("Starting")'),
      /"Starting" in place of its greeting.*mistake in the driver/,
    ],
    ["is a worker", script('console.log(\'{"version":1,"type":"agent.ready"}\')'), /is a worker, not a driver/],
    ["is too new", driver("() => ({})", { version: 2 }), /version 2.*Upgrade/],
    [
      "has no deadline to go with the feature",
      driver("() => ({})", { features: ["deadline"] }),
      /no timeouts.deadline_ms/,
    ],
    ["lacks the transport", { ...driver("() => ({})"), transport: "inbox" }, /doesn't declare the transport inbox/],
    ["answers with another id", driver("() => ({ id: 9 })"), /its id is 9.*mistake in the driver/],
    ["leaves out a field", driver("() => ({})"), /wrong answer to spawn: agent is missing/],
    ["floods its output", driver('() => "x\\n".repeat(1e6)'), /wrote "x" in answer to open/],
    ["gives an error", driver('() => ({ error: "Not yet." })'), /could not carry out open: "Not yet."/],
    [
      "crashes on a request",
      driver('(op) => op === "open" ? {} : nothing'),
      /did not answer spawn. No worker had misbehaved/,
    ],
    [
      "hangs on a request",
      driver('(op) => op === "open" && {}', quick),
      /did not answer spawn within.*mistake in the driver/,
    ],
  ])("that %s gets no verdict", async (_, options, message) => {
    await expect(checkHost(options)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });

  const shows = (status) =>
    `(op, turns) => ({ agent: "a", turn: String(Math.random()), alive: true, turns: turns?.map(() => ({ status: "${status}" })) })`;
  test.each([
    ["for ever pending", shows("pending"), "The host never started a worker."],
    ["a success", shows("succeeded"), "The host never started a worker."],
    ["refused", '(op) => op === "spawn" ? { refused: "No." } : {}', "The host refused to spawn an agent."],
  ])(
    "whose host starts no worker and shows the prompt as %s fails, whatever is selected",
    async (_, answer, reason) => {
      const report = await checkHost({ ...driver(answer), only: ["stop:grace"] });
      expect([report.verdict, report.reasons]).toEqual(["fail", [reason]]);
    },
  );
});

test("a driver gets a placeholder for each secret that passEnv doesn't name", async () => {
  vi.stubEnv("WITHHELD_API_KEY", "the-withheld-value");
  vi.stubEnv("PASSED_API_KEY", "the-passed-value");
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = `${scratch()}/seen`;
  const code = `fs.writeFileSync(${JSON.stringify(file)}, [process.env.WITHHELD_API_KEY, process.env.PASSED_API_KEY].join())`;
  const check = checkHost({ command: [process.execPath, "-e", code], passEnv: ["PASSED_API_KEY"] });
  await expect(check).rejects.toThrow("did not greet");
  expect(readFileSync(file, "utf8")).toBe("turnwire-placeholder,the-passed-value");
});

test.each(["runs to its end", "is interrupted"])("a check that %s leaves no process or file behind", async (how) => {
  const folder = scratch();
  const before = process.env.TMPDIR;
  process.env.TMPDIR = folder;
  const interruption = new AbortController();
  try {
    const report = await checkHost({
      // It leaves workers and their children running, in groups of their own and with an empty environment.
      ...testHost("never-kills launches-by-flags"),
      env: { LEFT_BY: folder },
      only: ["stop:no-orphans"],
      transport: "stdio",
      runs: 0,
      timeoutMs: 500,
      signal: interruption.signal,
      onProgress: ({ finished }) => how === "is interrupted" && finished > 0 && interruption.abort(),
    });
    expect(report.interrupted ?? false).toBe(how === "is interrupted");
  } finally {
    if (before === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = before;
  }
  expect([...processesWith(folder), ...processesWith(folder, "cmdline"), ...readdirSync(folder)]).toEqual([]);
});
