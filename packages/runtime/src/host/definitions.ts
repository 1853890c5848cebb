import { resolve } from "node:path";
import type { AgentSpec, Policy } from "../agent/state.js";
import type { AgentDefinition } from "../api/definitions.js";
import { HostError, quote } from "../api/errors.js";
import { type Limits, resolveLimits } from "../api/limits.js";
import { parseDefinition } from "../api/schemas.js";
import type { Delegate } from "../delegation/values.js";
import { FLEET } from "../launchers/fleet.js";

/** The definitions that one host knows, and what they mean for each agent. */
export class Definitions {
  readonly #limits: Limits;
  readonly #named = new Map<string, AgentDefinition>();
  readonly #policies = new WeakMap<AgentDefinition, Policy>();
  readonly #passive: boolean;
  readonly #fleet: boolean;

  /** A passive host launches nothing. */
  constructor(agents: Record<string, unknown>, limits: Limits, passive: boolean, fleet = false) {
    this.#limits = limits;
    this.#passive = passive;
    this.#fleet = fleet;
    for (const [name, given] of Object.entries(agents)) this.#named.set(name, namedDefinition(name, given));
    for (const [name, { delegates = [] }] of this.#named) this.rosterOf(delegates, `The definition ${quote(name)}`);
  }

  of({ name, definition }: Pick<AgentSpec, "name" | "definition">): AgentDefinition | undefined {
    return definition ?? this.#named.get(name ?? "");
  }

  /** The names of those that run on the fleet. */
  onFleet(): string[] {
    return [...this.#named].flatMap(([name, definition]) =>
      launcherOf(definition, this.#fleet) === FLEET ? name : [],
    );
  }

  /** Where the agent works if nobody has chosen a directory for it. */
  directoryOf(spec: AgentSpec): string {
    const definition = this.of(spec);
    return (definition !== undefined && "command" in definition && definition.cwd) || process.cwd();
  }

  /** Throws if a name has no definition. `owner` is what the message calls the roster's owner. */
  rosterOf(names: string[], owner: string): Delegate[] {
    const unknown = this.#passive ? undefined : names.find((name) => !this.#named.has(name));
    if (unknown === undefined) return this.#known(names);
    throw new HostError("unknown_definition", `${owner}: delegates: ${this.#lacks(unknown)}`);
  }

  /** Throws if the agent needs a definition that this host doesn't have. */
  require(spec: Pick<AgentSpec, "name" | "definition">): void {
    if (this.#passive || this.of(spec) !== undefined) return;
    throw new HostError("unknown_definition", this.#lacks(spec.name ?? ""));
  }

  policyOf(spec: AgentSpec): Policy {
    const definition = this.of(spec);
    if (definition === undefined) {
      // Its own definition may allow more time and turns than this host's limits do.
      const limits = { ...this.#limits, maxTurns: 0, runMs: Number.MAX_SAFE_INTEGER, stallMs: Number.MAX_SAFE_INTEGER };
      return { limits, launcher: undefined, requires: [], retries: 0 };
    }
    const policy = this.#policies.get(definition) ?? {
      limits: definition.limits === undefined ? this.#limits : resolveLimits(this.#limits, definition.limits),
      launcher: this.#passive ? undefined : launcherOf(definition, this.#fleet),
      requires: definition.requires ?? [],
      retries: definition.retries ?? 0,
      delegates: definition.allowDelegation === false ? [] : definition.delegates && this.#known(definition.delegates),
      deniedTools: definition.deniedTools,
      disabledTools: definition.toolOverrides && Object.keys(definition.toolOverrides),
      persona: definition.persona,
      maxToolConcurrency: definition.maxToolConcurrency,
      tokenBudget: definition.tokenBudget,
      siblingFailurePolicy: definition.siblingFailurePolicy,
      workspace: definition.workspace,
    };
    this.#policies.set(definition, policy);
    return policy;
  }

  /** A command that was stored with its roster may outlive one of those definitions. */
  #known(names: string[]): Delegate[] {
    return [...new Set(names)]
      .filter((name) => this.#passive || this.#named.has(name))
      .map((name) => ({ name, description: this.#named.get(name)?.description }));
  }

  #lacks(name: string): string {
    const known = [...this.#named.keys()].map(quote).join(", ");
    return `This host has no definition ${quote(name)}. ${known === "" ? "It has none." : `It has: ${known}.`}`;
  }
}

/** Checks a definition, and makes its paths absolute: a later chdir must not change what they mean. */
export function namedDefinition(name: string, given: unknown): AgentDefinition {
  const definition = parseDefinition(given, `The definition ${quote(name)}`);
  if ("command" in definition) definition.cwd = resolve(definition.cwd ?? ".");
  if ("thread" in definition && typeof definition.thread === "string") {
    definition.thread = definition.thread.startsWith("file:") ? new URL(definition.thread) : resolve(definition.thread);
  }
  return definition;
}

function launcherOf(definition: AgentDefinition, fleet: boolean): string {
  if (!("command" in definition || "thread" in definition)) return "in-process";
  if (fleet) return FLEET;
  return "command" in definition ? "subprocess" : "thread";
}
