// The Python SDK against the kit and the real host. Its own tests are in sdks/python/tests.
import { checkWorker, formatReport } from "@turnwire/conformance";
import { openHost } from "@turnwire/runtime";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { samples } from "../docs/samples.js";
import { capabilityRules, hasPython, PYTHON, SDK_ENV, sdkWorker } from "./support.js";

const program = (source, more = {}) => ({ command: [PYTHON, "-c", source], env: SDK_ENV, ...more });

async function hostWith(agents, options = {}) {
  const host = await openHost({ stateDir: scratch(), agents, ...options });
  onTestFinished(() => host.close());
  return host;
}

const outcomeOf = async (agent, prompt, options) => (await agent.send(prompt, options)).result;

describe.skipIf(!hasPython())("the Python SDK (skipped without Python 3.10)", () => {
  test.each(["stdio", "inbox"])("passes in strict mode on %s, with every capability required", async (transport) => {
    const options = { transport, require: capabilityRules(transport), strict: true, seed: 1, runs: 30 };
    const report = await checkWorker({ ...sdkWorker(), ...options, scripts: "scripted" });
    expect(report.verdict, formatReport(report)).toBe("pass");
  });

  test("does a task for a TypeScript lead, and hands back a dataclass", async () => {
    const counter = program(`
from dataclasses import dataclass
from turnwire import serve

@dataclass
class Count:
    words: int

def handle(turn):
    turn.say("Counted.")
    return Count(len(turn.prompt.split()))

serve(handle)`);
    const handler = async (turn) => {
      const { output, value } = await (await turn.spawn("counter", turn.prompt)).wait();
      return `${output} ${value.words}`;
    };
    const host = await hostWith({ lead: { handler, delegates: ["counter"] }, counter });
    expect(await outcomeOf(await host.spawn("lead"), "a b c")).toMatchObject({ output: "Counted. 3" });
  });

  describe("the guide's sample", () => {
    const sources = samples("docs/python.md", "python");
    const critic = { handler: (turn) => ({ approved: true, notes: [turn.prompt] }) };
    const attachments = [{ name: "a.txt", mediaType: "text/plain", data: Buffer.from("hi") }];
    const reviewer = { handler: (turn) => `${turn.prompt} Fine.` };
    /** Text that only this sample has, what it needs of the host, and each prompt with its outcome. */
    const CASES = [
      ["upper()", {}, { "Review the diff": { output: "REVIEW THE DIFF" } }],
      ["def handle(turn: SyncTurn)", {}, { "a b": { output: "a b " } }],
      ["turn.state.set", {}, { a: { output: "That was prompt 1." }, b: { output: "That was prompt 2." } }],
      ["take_steers", {}, { a: { output: "Working on: a\n" } }],
      ["turn.tools(", { deniedTools: ["weather"] }, { Oslo: { output: "I can't look that up." } }],
      ["turn.tools(", {}, { Oslo: { output: "It is sunny in Oslo.", usage: { inputTokens: 20, outputTokens: 5 } } }],
      ["await turn.wait()", { delegates: ["reviewer"] }, { "a.py": { output: "succeeded: Review a.py. Fine.\n" } }],
      ["output_type=", { delegates: ["critic"] }, { "a.py": { value: { approved: true, notes: ["a.py"] } } }],
      ["turn.attachments", {}, { Look: { output: "a.txt is text/plain, and has 2 bytes." } }],
      ["turn.step(", {}, { cats: { output: "All about cats." } }],
      ["turn.ask(", {}, { staging: { output: "Deployed to staging." } }],
    ];

    test("is never left out here", () => {
      expect(sources.filter((source) => !CASES.some(([text]) => source.includes(text)))).toEqual([]);
    });

    test.each(CASES)("with %s runs under %j", async (text, definition, turns) => {
      const source = sources.find((sample) => sample.includes(text));
      const onApproval = () => ({ action: "approve_tools" });
      const host = await hostWith({ sample: program(source, definition), reviewer, critic }, { onApproval });
      const agent = await host.spawn("sample");
      const options = text === "turn.attachments" ? { attachments } : {};
      for (const [prompt, outcome] of Object.entries(turns))
        expect(await outcomeOf(agent, prompt, options)).toMatchObject({ status: "succeeded", ...outcome });
    });
  });
});
