// The rules of policy, delegate and approve, for agents that meet scripts only through the loopback model.
import { checkWorker, formatReport } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { violated, withVerdict } from "../../packages/conformance/test/support.js";
import { modelCommand } from "../bridges/canned-model.js";
import { ROOT } from "../support/turnwire.js";

const only = ["policy:*", "delegate:*", "approve:*"];
const check = (options) => checkWorker({ only, scripts: "model", seed: 1, runs: 0, ...options });

test("every one holds for the model worker", async () => {
  const report = await check({ command: modelCommand("{model_url}"), transport: "inbox", require: only });
  expect(report.verdict, formatReport(report)).toBe("pass");
});

/** One model call and no tools, on an SDK that lists all three unless it is told not to. */
function chatAgent(options) {
  const source = `import { serve } from "@turnwire/runtime/worker";
    serve(async ({ prompt, signal }) => {
      const messages = [{ role: "system", content: "Be brief." }, { role: "user", content: prompt }];
      const body = JSON.stringify({ model: "m", messages });
      const response = await fetch(process.env.URL + "/chat/completions", { method: "POST", body, signal });
      return (await response.json()).choices[0].message.content;
    }, ${JSON.stringify(options)});`;
  return { command: [process.execPath, "--input-type=module", "-e", source], cwd: ROOT, env: { URL: "{model_url}" } };
}

test("an agent that lists policy, and hides its model from the turn, is caught", async () => {
  const report = await check({ ...chatAgent({}), only: ["policy:*"] });
  expect(violated(report), formatReport(report)).toEqual(["policy:persona", "policy:budget-stops"]);
  // Its usage is wrong for the same reason, and one fault gives one finding.
  expect(withVerdict(report, "unknown")).toContain("policy:usage-reported");
});

test("an agent that offers its model no coordinator tool is blamed for nothing, and credited with little", async () => {
  const report = await check({ ...chatAgent({ without: ["policy"] }), runs: 5 });
  expect([violated(report), withVerdict(report, "holds")]).toEqual([
    [],
    ["delegate:stray-reply", "approve:stray-reply"],
  ]);
});
