import type { Transport } from "@turnwire/protocol";
import type { HostScenario, HostTimeouts } from "@turnwire/protocol/files";
import type { Findings } from "../../../engine/findings.js";
import type { LiveFinding } from "../../../engine/search.js";
import { HOST_RULES } from "../rules/index.js";
import type { HostRule } from "../rules/rule.js";
import { type Abilities, entriesOf } from "./abilities.js";
import { batchKey } from "./batches.js";
import { hasStrays } from "./scenario.js";

/** A timeout that runs out before a puppet has played its act shows nothing. Retries multiply it by these factors. */
const STRETCHES = [3, 9];

/** Puts the scenarios that can share a driver next to each other, and first, since a batch takes longest. */
function byBatch(one: HostScenario, other: HostScenario): number {
  return (batchKey(other) ?? "").localeCompare(batchKey(one) ?? "");
}

function stretched(timeouts: HostTimeouts, factor: number): HostTimeouts {
  return Object.fromEntries(entriesOf(timeouts).map(([name, ms]) => [name, ms * factor]));
}

/** Chooses the directed scenarios, in rounds: what one round shows decides whether more are needed. */
export class DirectedScenarios {
  readonly #abilities: Abilities;
  readonly #transports: readonly Transport[];
  readonly #selected: readonly HostRule[];
  readonly #given = new Set<string>();
  readonly #timedOutEarly: HostScenario["steps"][] = [];
  readonly #stretches = [...STRETCHES];

  constructor(abilities: Abilities, transports: readonly Transport[], isSelected: (rule: string) => boolean) {
    this.#abilities = abilities;
    this.#transports = transports;
    this.#selected = HOST_RULES.filter(({ id }) => isSelected(id));
  }

  /** Why no scenario of a rule can be run, if none can. */
  obstacle(id: string): string | undefined {
    // The first scenario is the one that can show the rule to hold.
    const scenario = HOST_RULES.find((rule) => rule.id === id)?.scenarios[0];
    return scenario && this.#abilities.obstacle(scenario);
  }

  /** Returns the next round of scenarios, which is empty when there is nothing more to try. */
  next(findings: Findings<LiveFinding<HostScenario>>): HostScenario[] {
    // A fault can be given to the right rule only if each suspect has had its own plain test, selected or not.
    const suspects = [...findings.found.values()].flatMap((finding) =>
      this.#selected.some(({ id }) => id === finding.suspects[0]) ? finding.suspects : [],
    );
    const fresh = this.#scenariosOf([...this.#selected, ...HOST_RULES.filter(({ id }) => suspects.includes(id))], 1);
    const stretch = fresh.length === 0 ? this.#stretches.shift() : undefined;
    if (stretch === undefined) return fresh;
    const suspected = (id: string): boolean =>
      [...findings.found.values()].some((finding) => finding.suspects.includes(id));
    const open = (id: string): boolean => !findings.held.has(id) || findings.inconclusive.has(id);
    const timedOutEarly = this.#timedOutEarly.splice(0);
    const again = this.#selected
      .filter(({ id }) => !suspected(id))
      .map((rule) => ({
        ...rule,
        scenarios: rule.scenarios.filter(({ steps }) => open(rule.id) || timedOutEarly.includes(steps)),
      }));
    return this.#scenariosOf(again, stretch);
  }

  /** Marks a scenario to run again with longer timeouts, even if another has shown that its rule holds. */
  readonly onEarlyTimeout = ({ steps }: HostScenario): void => void this.#timedOutEarly.push(steps);

  #scenariosOf(rules: readonly HostRule[], stretch: number): HostScenario[] {
    const scenarios = rules
      .flatMap((rule) =>
        rule.scenarios.flatMap(({ transport: own, timeouts, limits, steps }, index) =>
          (own ? [own] : this.#transports.slice(0, rule.everyTransport && index === 0 ? undefined : 1)).map(
            (transport) => ({ transport, timeouts: timeouts && stretched(timeouts, stretch), limits, steps }),
          ),
        ),
      )
      .filter((scenario) => this.#abilities.obstacle(scenario) === undefined)
      // Scenarios that wait for a timeout start first, so that they wait while the others run.
      .toSorted((a, b) => Number(b.timeouts !== undefined) - Number(a.timeouts !== undefined) || byBatch(a, b));
    const keyed = new Map(scenarios.map((scenario) => [`${stretch} ${JSON.stringify(scenario)}`, scenario]));
    const fresh = [...keyed].filter(([key]) => !this.#given.has(key));
    // Strays come in a later round, so that no time goes into shrinking a failure that a plain scenario explains.
    const plain = fresh.filter(([, scenario]) => !hasStrays(scenario));
    const round = plain.length > 0 && stretch === 1 ? plain : fresh;
    for (const [key] of round) this.#given.add(key);
    return round.map(([, scenario]) => scenario);
  }
}
