import { LAUNCH_DEFAULTS } from "@turnwire/protocol";
import { workerRules } from "./rule.js";
import { SAY, start } from "./steps.js";

const ALL_BYTES = { say: "a".repeat(1000), times: LAUNCH_DEFAULTS.max_output_bytes / 1000 };
const ALL_LINES = [{ say: "a\n".repeat(LAUNCH_DEFAULTS.max_output_lines - 1) }, { say: "a" }];

export const launchRules = workerRules({
  id: "launch:defaults",
  level: "SHOULD",
  text: "A worker uses the default for each field that its launch leaves out, and for all of them if `TURNWIRE_LAUNCH` is not set.",
  hint: "Start from the defaults in the specification's table, and put the launch's fields over them.",
  unseen: "No worker got ready whose launch left out a field that has a default.",
  scenarios: [
    {
      omit: "defaults",
      steps: [
        start(ALL_BYTES),
        start(ALL_BYTES, { say: "a" }),
        start(...ALL_LINES),
        start(...ALL_LINES, { say: "\na" }),
      ],
    },
    { omit: "all", steps: [SAY] },
  ],
  check(c) {
    const { complete, spawned } = c.state;
    const launch = complete && spawned.record.from === "os" ? spawned.record.launch : undefined;
    const omitted = Object.keys(LAUNCH_DEFAULTS).filter((name) => launch !== undefined && !(name in launch));
    if (omitted.length === 0) return {};
    // The other rules hold the worker to the defaults, and what they find in this launch alone is blamed on this rule.
    c.mayExplainLaterFaults();
    return {
      ready({ line, payload }) {
        const counter = omitted.find((name) => name.endsWith("_turns") && name !== "max_turns" && payload[name] !== 0);
        if (counter === undefined) c.hold();
        else c.violate(`Expected ${counter} 0.`, line, [spawned], { also: ["counter:range", "envelope:payload"] });
      },
    };
  },
});
