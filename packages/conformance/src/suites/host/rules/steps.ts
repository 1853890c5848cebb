import type { Act, HostScenario, HostStep } from "@turnwire/protocol/files";

/** The steps that the rules' scenarios are made of. */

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

/** What the kit asks for where it lets a timeout run out. If that proves too short for the machine, it tries longer. */
export const SHORT = { grace_ms: 400, drain_ms: 1000, limit_ms: 1000 };

/** The first prompt goes well, because some hosts pass it at launch. The act is that of the second. */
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
