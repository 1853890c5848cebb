import { Secrets } from "../../base/secrets.js";
import { GRACE_MS } from "../../processes/process-tree.js";
import { serve } from "../../worker/serve.js";
import { checkCommand } from "./command.js";
import { runCommand } from "./run.js";

/**
 * Makes this process a worker that runs `command` once for each turn, without a shell. The prompt is its standard
 * input, or takes the place of an argument `{prompt}`.
 */
export function serveCommand(command: readonly string[]): void {
  checkCommand(command);
  const secrets = Secrets.fromEnvironment();
  serve((turn) => runCommand(turn, command, secrets), {
    // The bridge sees nothing of the command's model calls and tools, so it can enforce nothing about them.
    without: ["steer", "policy", "delegate", "approve", "typed"],
    // A conformance check is about the command, so the kit's scripts go to the command.
    scripts: false,
    cleanupMs: 3 * GRACE_MS,
  });
}
