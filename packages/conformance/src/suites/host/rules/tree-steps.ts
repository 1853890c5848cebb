// The steps that the scenarios of the tree rules are made of. Their agents hold their turns, to be told what to do.
import type { HostStep } from "@turnwire/protocol/files";
import { spawn } from "./steps.js";

type Options<Kind> = Partial<HostStep & { do: Kind }>;

export function root(options: Options<"spawn"> = {}): HostStep {
  return spawn({ act: "hold", ...options });
}

export function task(parent: string, agent: string, options: Options<"delegate"> = {}): HostStep {
  return { do: "delegate", parent, agent, act: "hold", ...options };
}

/** A task that succeeds at once. */
export function quickTask(parent: string, agent: string, options: Options<"delegate"> = {}): HostStep {
  return { do: "delegate", parent, agent, ...options };
}

export function ask(
  agent: string,
  type: "send" | "wait" | "cancel" | "list",
  about?: string,
  options: Options<"request"> = {},
): HostStep {
  return { do: "request", agent, type: `task.${type}`, ...(about && { task: about }), ...options };
}

export function on(agent: string, action: "release" | "fail" | "crash" | "cancel"): HostStep {
  return { do: action, agent };
}

export function spend(agent: string, tokens: number): HostStep {
  return { do: "spend", agent, tokens };
}

export const ROOT = root();
