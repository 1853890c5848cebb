// Starts a process as the shell tools of coding agents do: in a session of its own, and without a parent.
import { execFileSync } from "node:child_process";

export const startDaemon = (env) =>
  execFileSync("sh", ["-c", "setsid sleep 600 >/dev/null 2>&1 & echo $!"], { env, encoding: "utf8" });

if (process.env.TURNWIRE_LAUNCH !== undefined) {
  const { serve } = await import("@turnwire/runtime/worker");
  serve((turn) => (turn.prompt === "die" ? process.exit(1) : startDaemon(process.env)));
}
