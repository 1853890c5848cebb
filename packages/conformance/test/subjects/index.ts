import { fileURLToPath } from "node:url";
import type { CheckWorkerOptions } from "../../src/index.js";

export { MUTANTS } from "./mutants.js";
export { ODDITIES, ONLY_THE_MUSTS } from "./oddities.js";

const WORKER = fileURLToPath(new URL("worker.mjs", import.meta.url));

/** The options that check worker.mjs with some switches, such as "slow chatty" or "inbox:slow". */
export function subject(switches = ""): Pick<CheckWorkerOptions, "command" | "transport" | "callTool"> {
  const inbox = switches.startsWith("inbox:");
  const names = switches
    .replace(/^inbox:/, "")
    .split(" ")
    .filter(Boolean);
  return {
    command: [process.execPath, WORKER, ...names],
    transport: inbox ? "inbox" : "stdio",
    ...(names.includes("has-tool") && { callTool: { name: "clock" } }),
  };
}
