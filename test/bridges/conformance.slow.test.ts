import { checkWorker, formatReport } from "@turnwire/conformance";
import { expect, test } from "vitest";
import { ROOT, TURNWIRE } from "../support/turnwire.js";
import { modelCommand } from "./canned-model.js";

test.each([
  ["openai", "stdio"],
  ["anthropic", "inbox"],
])(
  "the model worker passes in strict mode through the loopback model, in the %s style on %s",
  async (api, transport) => {
    const command = modelCommand("{model_url}", "--api", api);
    const report = await checkWorker({ command, transport, seed: 1, runs: 5, strict: true, scripts: "model" });
    expect(report.verdict, formatReport(report)).toBe("pass");
  },
);

test("exec passes in strict mode around a command that acts out scripts", async () => {
  const command = [...TURNWIRE, "worker", "exec", "--", process.execPath, `${ROOT}test/bridges/actor.mjs`];
  const report = await checkWorker({ command, seed: 1, runs: 5, strict: true, scripts: "scripted" });
  expect(report.verdict, formatReport(report)).toBe("pass");
});
