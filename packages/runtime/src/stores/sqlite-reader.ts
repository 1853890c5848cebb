import type { HostEvent, Outcome, UsageReport } from "../base/values.js";
import type {
  AgentFilter,
  StoredAgent,
  StoredTurn,
  StoreReader,
  TurnInput,
  TurnRange,
  UsageQuery,
} from "../core/store.js";
import type { Cell, Database, Statement } from "./sqlite.js";
import { selectAgents } from "./sqlite-selection.js";
import { readUsage } from "./sqlite-usage.js";
import { toStoreError } from "./store-file.js";

/** The size of a page of events or turns, in UTF-16 units. The one that passes it is still included, and may have 16 MiB. */
const PAGE_UNITS = 2 * 1024 * 1024;
const PAGE_STEPS = 1000;
const SMALL_BYTES = 8 * 1024;

/** Reads a store's file, whether or not a host has it open. */
export class SqliteReader implements StoreReader {
  readonly #db: Database;
  protected readonly file: string;
  readonly #statements = new Map<string, Statement>();
  #isMigrated = false;

  constructor(db: Database, file: string) {
    this.#db = db;
    this.file = file;
  }

  /** Whether the file is as an earlier release left it. Its records then lack their usage. */
  get isVersion1(): boolean {
    this.#isMigrated ||= this.column("SELECT user_version FROM pragma_user_version", [])[0] !== "1";
    return !this.#isMigrated;
  }

  agent(id: string): StoredAgent | undefined {
    const [row] = this.#rows("SELECT spec, record FROM agents JOIN records ON agent = id WHERE id = ?", [id]);
    if (row === undefined) return undefined;
    const open = this.#rows(
      "SELECT command_id, number, new_run FROM turns INDEXED BY turns_open WHERE agent = ? AND outcome IS NULL ORDER BY number",
      [id],
    );
    const queue = open.map(([commandId, number, newRun]) => ({
      commandId: String(commandId),
      number: Number(number),
      newRun: newRun === 1,
    }));
    return { spec: this.#parse(row[0]), record: this.#parse(row[1]), queue };
  }

  agentIds(filter: AgentFilter): string[] {
    const ids = this.column(...selectAgents(filter));
    return filter.after === undefined ? ids.reverse() : ids;
  }

  finishedIds(before: number, limit: number): string[] {
    return this.column(
      `SELECT agent FROM records WHERE NOT active AND updated_at < ?
       AND NOT EXISTS (SELECT 1 FROM agents WHERE parent = records.agent) LIMIT ?`,
      [before, limit],
    );
  }

  turn(agentId: string, commandId: string): { number: number; outcome?: Outcome } | undefined {
    const [row] = this.#rows("SELECT number, outcome FROM turns WHERE agent = ? AND command_id = ?", [
      agentId,
      commandId,
    ]);
    return row && { number: Number(row[0]), outcome: row[1] === null ? undefined : this.#parse(row[1]) };
  }

  turns(agentId: string, { after, before, limit, newestFirst }: TurnRange): StoredTurn[] {
    // In version 1, the index of command ids has the numbers. Without the plus signs, SQLite may walk all agents' turns.
    const chosen = this.isVersion1
      ? "SELECT +number FROM turns WHERE agent = ?1 AND +number > ?2 AND +number < ?3"
      : `SELECT number FROM agent_turns WHERE agent = ?1 AND number > ?2 AND number < ?3 UNION ALL
         SELECT number FROM turns WHERE agent = ?1 AND number > max(?2, (SELECT cursor FROM indexed_to)) AND number < ?3`;
    const order = newestFirst ? "DESC" : "ASC";
    const numbers = this.column(`${chosen} ORDER BY 1 ${order} LIMIT ?4`, [agentId, after, before, limit]);
    const hasInputs = !this.isVersion1;
    const turns: StoredTurn[] = [];
    let units = 0;
    for (const number of numbers.map(Number)) {
      const [row] = this.#rows("SELECT command_id, prompt, outcome FROM turns WHERE number = ?", [number]);
      // A host may have pruned it since.
      if (row === undefined) continue;
      const [commandId, prompt, outcome] = row;
      turns.push({
        number,
        commandId: String(commandId),
        prompt: this.#parse(prompt),
        input: hasInputs ? this.input(number) : undefined,
        outcome: outcome === null ? undefined : this.#parse(outcome),
      });
      units += String(prompt).length + String(outcome).length;
      if (units > PAGE_UNITS) break;
    }
    return turns;
  }

  usage(query: UsageQuery): UsageReport {
    return readUsage((sql, values) => this.#rows(sql, values), query, this.isVersion1);
  }

  prompt(number: number): string | undefined {
    const [row] = this.#rows("SELECT prompt FROM turns WHERE number = ?", [number]);
    return row && this.#parse(row[0]);
  }

  input(number: number): TurnInput | undefined {
    const [row] = this.#rows("SELECT input FROM inputs WHERE turn = ?", [number]);
    return row && this.#parse(row[0]);
  }

  attachment(hash: string): string | undefined {
    return this.column("SELECT data FROM attachments WHERE hash = ?", [hash])[0];
  }

  steps(number: number, from: number, to: number, maxBytes: number): string[] {
    const range = "FROM steps WHERE turn = ? AND position >= ? AND position < ? ORDER BY position";
    const sizes = this.column(`SELECT octet_length(value) ${range}`, [number, from, Math.min(to, from + PAGE_STEPS)]);
    let bytes = 0;
    const fitting = sizes.filter((size, at) => {
      bytes += Number(size);
      return at === 0 || bytes <= maxBytes;
    });
    return this.column(`SELECT value ${range}`, [number, from, from + fitting.length]);
  }

  isTopicClosed(key: string): boolean {
    return this.#rows("SELECT 1 FROM closed_topics WHERE scope = ?", [key]).length > 0;
  }

  events(after: number, agentId: string | undefined, limit: number): HostEvent[] {
    const rows = this.#logRows("event", after, agentId, limit);
    return rows.flatMap(([, text]) => this.#eventsOfRow(text, after)).slice(0, limit);
  }

  page(after: number, agents: string | string[] | undefined, limit: number): { events: HostEvent[]; more: boolean } {
    // SQLite knows a text's size without reading it, so a large event is read only if the page has room.
    const rows = this.#logRows(`iif(octet_length(event) < ${SMALL_BYTES}, event, NULL)`, after, agents, limit);
    const events: HostEvent[] = [];
    let units = 0;
    for (const [cursor = null, small] of rows) {
      const text = small ?? this.column("SELECT event FROM events WHERE cursor = ?", [cursor])[0];
      // A host may have pruned it since.
      if (text === undefined) continue;
      events.push(...this.#eventsOfRow(text, after));
      units += String(text).length;
      if (units > PAGE_UNITS || events.length >= limit) return { events: events.slice(0, limit), more: true };
    }
    return { events, more: rows.length === limit };
  }

  lastCursor(): number {
    return Number(this.column("SELECT max(cursor, coalesce((SELECT max(cursor) FROM events), 0)) FROM pruned", [])[0]);
  }

  droppedCursor(): number {
    return 0;
  }

  damage(): string | undefined {
    try {
      const [verdict] = this.column("PRAGMA integrity_check(1)", []);
      return verdict === "ok" ? undefined : verdict?.replaceAll("\n", " ");
    } catch (error) {
      return toStoreError(this.file, error).message;
    }
  }

  close(): void | Promise<void> {
    this.#statements.clear();
    this.#db.close();
  }

  /** A row of the log has one event, or an array of events up to its cursor. */
  #eventsOfRow(text: Cell | undefined, after: number): HostEvent[] {
    return [this.#parse<HostEvent | HostEvent[]>(text)].flat().filter(({ cursor }) => cursor > after);
  }

  /** Each row has its cursor, and then the given column. */
  #logRows(column: string, after: number, agents: string | string[] | undefined, limit: number): Cell[][] {
    const select = `SELECT cursor, ${column} FROM events WHERE`;
    if (agents === undefined) return this.#rows(`${select} cursor > ? ORDER BY cursor LIMIT ?`, [after, limit]);
    const [isChosen, chosen] = Array.isArray(agents)
      ? ["agent IN (SELECT value FROM json_each(?1))", JSON.stringify(agents)]
      : ["agent = ?1", agents];
    // The cursors are chosen first, so that no event is read only to be sorted out.
    const cursors = this.isVersion1
      ? `SELECT cursor FROM events WHERE ${isChosen} AND cursor > ?2`
      : `SELECT cursor FROM agent_events WHERE ${isChosen} AND cursor > ?2 UNION ALL
         SELECT cursor FROM events WHERE ${isChosen} AND cursor > max(?2, (SELECT cursor FROM indexed_to))`;
    const sql = `${select} cursor IN (${cursors} ORDER BY cursor LIMIT ?3) ORDER BY cursor`;
    return this.#rows(sql, [chosen, after, limit]);
  }

  #rows(sql: string, values: Cell[]): Cell[][] {
    try {
      const statement = this.#statements.get(sql) ?? this.#db.prepare(sql).raw(true);
      this.#statements.set(sql, statement);
      return statement.all(values);
    } catch (error) {
      // A statement that has failed can't be used again.
      this.#statements.clear();
      throw toStoreError(this.file, error);
    }
  }

  protected column(sql: string, values: Cell[]): string[] {
    return this.#rows(sql, values).map(([cell]) => String(cell));
  }

  #parse<Value>(cell: Cell | undefined): Value {
    try {
      return JSON.parse(String(cell));
    } catch (error) {
      throw toStoreError(this.file, error);
    }
  }
}
