import type { Transport } from "@turnwire/protocol";
import type { DriverGreeting, HostScenario, HostTimeouts, TimeoutName } from "@turnwire/protocol/files";
import { seconds } from "../../../base/wording.js";
import { GIVE_UP_TIMEOUTS } from "../tracking/giving-up.js";
import { DEFAULT_GRACE_MS } from "../tracking/state.js";
import { isSpawnStep, isTree, OPTIONAL_CAPABILITIES } from "./scenario.js";

/** The kit doesn't wait for a host's timeout that is longer than this. */
const MAX_WAIT_MS = 30_000;
/** The value for a timeout that is not being tested. It should not run out, however busy the machine is. */
const UNREACHABLE_MS = 120_000;
const QUICK_RESTART_MS = 50;

/** What a driver's greeting lets the kit do. */
export class Abilities {
  readonly features: readonly string[];
  readonly transports: readonly Transport[];
  readonly #declared: HostTimeouts;
  readonly #adjustable: readonly string[];

  constructor({ features = [], transports = ["stdio"], timeouts = {}, adjustable = [] }: DriverGreeting) {
    this.features = features;
    this.transports = [...new Set(transports)];
    this.#declared = { grace_ms: DEFAULT_GRACE_MS, ...timeouts };
    this.#adjustable = adjustable;
  }

  /** The timeouts to send in `open`, for a scenario that lets the `wanted` ones run out. */
  settings(wanted: HostTimeouts = {}): HostTimeouts {
    const adjustable = entriesOf(this.#declared).filter(([name]) => this.#adjustable.includes(name));
    return Object.fromEntries(adjustable.map(([name, declared]) => [name, wanted[name] ?? untested(name, declared)]));
  }

  /** The timeouts that the host has once it is opened with `settings(wanted)`. */
  inForce(wanted: HostTimeouts | undefined): HostTimeouts {
    return { ...this.#declared, ...this.settings(wanted) };
  }

  /** Why this host can't be put through a scenario, if it can't. */
  obstacle(scenario: HostScenario): string | undefined {
    const { steps, transport, timeouts = {}, limits = {} } = scenario;
    const traits = steps.filter(isSpawnStep).flatMap((step) => step.traits ?? []);
    const needs = {
      delegate: isTree(scenario),
      durable: steps.some((step) => step.do === "kill"),
      sessions: steps.some((step) => step.do === "stop_session"),
      deadline: timeouts.deadline_ms !== undefined,
      ...Object.fromEntries(OPTIONAL_CAPABILITIES.map((name) => [name, traits.includes(name)])),
      typed: traits.includes("typed") || steps.some((step) => "schema" in step),
      attachments: traits.includes("attachments") || steps.some((step) => step.do === "send" && step.attach),
    };
    const [feature] = Object.entries(needs).find(([name, needed]) => needed && !this.features.includes(name)) ?? [];
    if (feature !== undefined) return `The driver doesn't declare the feature ${feature}.`;
    if (transport && !this.transports.includes(transport))
      return `The driver doesn't declare the transport ${transport}.`;
    const fixed = Object.keys(limits).find((name) => !this.#adjustable.includes(name));
    if (fixed !== undefined) return `The driver doesn't list the limit ${fixed} as adjustable.`;
    const inForce = this.inForce(timeouts);
    for (const [name] of entriesOf(timeouts)) {
      // A host that declares no time for draining must do it within the kit's own timeout.
      const ms = inForce[name] ?? (name === "drain_ms" ? 0 : undefined);
      if (ms === undefined) return `The driver doesn't declare the timeout ${name}.`;
      if (ms > MAX_WAIT_MS) return `The host's ${name} is ${seconds(ms)}, too long to wait for. Make it adjustable.`;
    }
    return undefined;
  }
}

export function entriesOf(timeouts: HostTimeouts): [TimeoutName, number][] {
  return Object.entries(timeouts).filter(([, ms]) => typeof ms === "number") as [TimeoutName, number][];
}

function untested(name: TimeoutName, declared: number): number {
  if (name === "restart_ms") return Math.min(declared, QUICK_RESTART_MS);
  const endsWork = name === "idle_ms" || GIVE_UP_TIMEOUTS.some((known) => known === name);
  return endsWork ? Math.max(declared, UNREACHABLE_MS) : declared;
}
