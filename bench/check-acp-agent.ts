import { fileURLToPath } from "node:url";
import { type Options, type Row, runTurnwire, spread, TURNWIRE } from "./measure.js";

const SDK_AGENT = fileURLToPath(new URL("../packages/conformance/test/acp-agents/sdk-agent.mjs", import.meta.url));

/** The default check of the reference ACP agent, and of one on the official SDK with a model, a tool and both versions. */
export function benchCheckAcpAgent({ rounds }: Options): Row[] {
  const row = (what: string, flags: string[], agent: string[], targetSeconds: number): Row => {
    const seconds = Array.from({ length: rounds }, (_, seed) => {
      const args = ["check", "acp-agent", "--strict", "--seed", `${seed}`, ...flags, "--", process.execPath, ...agent];
      return runTurnwire(args).seconds;
    });
    return {
      what: `${what}, seconds`,
      measured: spread(seconds, 1),
      target: `${targetSeconds} at most`,
      met: Math.max(...seconds) <= targetSeconds,
    };
  };
  return [
    row("check acp-agent", ["--no-model"], [TURNWIRE, "reference", "acp-agent", "--state-dir", "{state_dir}"], 20),
    row("check acp-agent with a model, in two versions", ["--env", "AGENT_STORE={state_dir}"], [SDK_AGENT], 20),
  ];
}
