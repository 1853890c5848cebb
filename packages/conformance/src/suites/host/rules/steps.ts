// The steps that the rules' scenarios are made of.
import type { Act, HostScenario, HostStep } from "@turnwire/protocol/files";

type Options<Kind> = Partial<HostStep & { do: Kind }>;

export function spawn(options: Options<"spawn"> = {}): HostStep {
  return { do: "spawn", agent: "a1", ...options };
}

export function send(options: Options<"send"> = {}): HostStep {
  return { do: "send", agent: "a1", ...options };
}

export const SPAWN = spawn();
export const SEND = send();
export const SAME_RUN = send({ new_run: false });
export const HOLD = send({ act: "hold" });
export const RELEASE: HostStep = { do: "release", agent: "a1" };
export const CRASH: HostStep = { do: "crash", agent: "a1" };
export const STOP: HostStep = { do: "stop", agent: "a1" };
export const PAUSE: HostStep = { do: "pause" };
export const KILL: HostStep = { do: "kill" };

/** The timeouts that a scenario lets run out. If they prove too short for the machine, it tries longer ones. */
export const SHORT = { grace_ms: 400, drain_ms: 1000, limit_ms: 1000 };

/**
 * A scenario whose second prompt has an act, which tells the puppet how to misbehave. The first prompt has none,
 * because some hosts pass it at launch.
 */
export function followUp(act: Act, ...then: HostStep[]): HostScenario {
  return { steps: [SPAWN, send({ act }), ...then] };
}

export const TWO_TURNS: HostScenario = { steps: [SPAWN, SEND] };
export const QUEUE: HostScenario = { steps: [SPAWN, HOLD, SEND, SEND, RELEASE] };
export const FORCED_STOP: HostScenario = {
  timeouts: { grace_ms: SHORT.grace_ms },
  steps: [spawn({ traits: ["stubborn"] }), HOLD, STOP],
};
export const FORCED_DEADLINE: HostScenario = {
  timeouts: { deadline_ms: SHORT.limit_ms, grace_ms: SHORT.grace_ms },
  steps: [spawn({ traits: ["stubborn"], act: "hold" })],
};

// The agents of a tree hold their turns, so that later steps can have them make requests.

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
