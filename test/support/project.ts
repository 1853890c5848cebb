import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratch } from "../host/support.js";
import { launch, turnwire } from "./turnwire.js";

/** A project folder, with a config if one is given. */
export function project(config) {
  const cwd = scratch();
  if (config !== undefined)
    writeFileSync(join(cwd, "turnwire.config.json"), config.constructor === Object ? JSON.stringify(config) : config);
  const tw = (...args) => turnwire(args, { cwd });
  const json = async (command, ...args) => JSON.parse((await tw(command, "--format", "json", ...args)).stdout);
  /** Starts a command that goes on, and waits until it has printed the text. */
  const start = async (text, ...args) => {
    const running = launch(args, { cwd });
    onTestFinished(async () => {
      running.child.kill("SIGTERM");
      await running.done;
    });
    const printed = (more) =>
      vi.waitUntil(() => (running.seen.stdout + running.seen.stderr).includes(more), { timeout: 60_000 });
    await printed(text);
    return { ...running, printed };
  };
  return { cwd, tw, json, start };
}
