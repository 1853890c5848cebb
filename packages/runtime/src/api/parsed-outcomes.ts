// Applies the Standard Schemas that this process has given to each outcome that it reads from the host.
import { isDeepStrictEqual } from "node:util";
import type { SchemaSources } from "../base/schema-sources.js";
import { withParsedValue } from "../base/standard-schema.js";
import type { HostEvent, Outcome, TurnEntry } from "../base/values.js";
import { NOTICE_SUFFIX } from "../core/agent/end-turn.js";
import type { Ask } from "./calls.js";

export class ParsedOutcomes {
  readonly sources: SchemaSources;
  readonly #ask: Ask;

  constructor(ask: Ask, sources: SchemaSources) {
    this.#ask = ask;
    this.sources = sources;
  }

  async ofTurn<Result extends Omit<Outcome, "output">>(
    agentId: string,
    commandId: string,
    outcome: Result,
  ): Promise<Result> {
    if (!this.#mayHaveSchema(outcome)) return outcome;
    await this.sources.pending(agentId);
    // A notice has the schema of the last prompt before it, and its id ends in its cursor.
    const prompt = NOTICE_SUFFIX.test(commandId)
      ? await this.#lastTurn(agentId, ({ notice }) => !notice, Number(commandId.split("-").at(-1)))
      : { commandId };
    return withParsedValue(outcome, this.sources.find({ agentId, commandId: prompt?.commandId })?.standard);
  }

  async ofSettled(agentId: string, outcome: Outcome | null): Promise<Outcome | undefined> {
    if (outcome === null || !this.#mayHaveSchema(outcome)) return outcome ?? undefined;
    const turn = await this.#lastTurn(agentId, (entry) => isDeepStrictEqual(entry.outcome?.value, outcome.value));
    return this.ofTurn(agentId, turn?.commandId ?? "", outcome);
  }

  async *entries(page: TurnEntry[]): AsyncIterable<TurnEntry> {
    for (const entry of page) {
      const { agentId, commandId, outcome } = entry;
      yield outcome === undefined ? entry : { ...entry, outcome: await this.ofTurn(agentId, commandId, outcome) };
    }
  }

  async *events(page: HostEvent[]): AsyncIterable<HostEvent> {
    for (const event of page) {
      if (event.type !== "turn.ended") yield event;
      else yield { ...event, outcome: await this.ofTurn(event.agentId, event.commandId, event.outcome) };
    }
  }

  #mayHaveSchema({ value }: Pick<Outcome, "value">): boolean {
    return value !== undefined && !this.sources.isEmpty;
  }

  /** Reads one turn at a time, because the wanted one is nearly always the first. */
  async #lastTurn(
    agentId: string,
    isWanted: (entry: TurnEntry) => boolean,
    before?: number,
  ): Promise<TurnEntry | undefined> {
    const [entry] = await this.#ask("turns", { agentId, before, newestFirst: true, limit: 1 });
    return entry === undefined || isWanted(entry) ? entry : this.#lastTurn(agentId, isWanted, entry.cursor);
  }
}
