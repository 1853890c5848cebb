// The statements that store a batch.
import type { HostEvent } from "../base/values.js";
import type { Batch } from "../core/store.js";
import { RowsStatement } from "./row-writes.js";
import { ADD_USAGE_TO_PRUNED, SET_USAGE } from "./sqlite-usage.js";
import type { Write } from "./write-thread.js";

/** Events share a row up to this size, so that reading one of them never costs much more than its own text. */
const SHARED_ROW_UNITS = 2048;

/** Brings `agent_events` and `agent_turns` up to date with the log. */
export const UPDATE_INDEXES: Write = [
  `INSERT INTO agent_events SELECT agent, cursor FROM events WHERE cursor > (SELECT cursor FROM indexed_to) ORDER BY 1, 2;
   INSERT INTO agent_turns SELECT agent, number FROM turns
     WHERE number > (SELECT cursor FROM indexed_to) AND number <= (SELECT max(cursor) FROM events) ORDER BY 1, 2;
   UPDATE indexed_to SET cursor = max(cursor, coalesce((SELECT max(cursor) FROM events), 0))`,
];

type ItemOf<Part extends keyof Batch> = Batch[Part] extends (infer Item)[] ? Item : never;

/** Events of one agent that follow each other. The row has the cursor of the last. */
interface EventRow {
  cursor: number;
  agentId: string;
  text: string;
}

const json = JSON.stringify;

const ADD_AGENTS = new RowsStatement<ItemOf<"created">>(
  "INSERT INTO agents (id, session, parent, spec) VALUES $rows",
  (spec) => [spec.id, spec.session ?? null, spec.ancestors.at(-1) ?? null, json(spec)],
);
const SET_RECORDS = new RowsStatement<ItemOf<"records">>(
  `INSERT INTO records VALUES $rows
   ON CONFLICT DO UPDATE SET active = excluded.active, updated_at = excluded.updated_at, record = excluded.record`,
  ({ id, record, active }) => [id, Number(active), record.updatedAt, json(record)],
);
const ADD_TURNS = new RowsStatement<ItemOf<"accepted">>(
  "INSERT INTO turns (number, agent, command_id, new_run, prompt) VALUES $rows",
  ({ agentId, turn, prompt }) => [turn.number, agentId, turn.commandId, Number(turn.newRun), json(prompt)],
);
const SET_INPUTS = new RowsStatement<ItemOf<"inputs">>(
  "INSERT OR REPLACE INTO inputs VALUES $rows",
  ({ number, input }) => [number, json(input)],
);
const ADD_BYTES = new RowsStatement<ItemOf<"attachments">>(
  "INSERT OR IGNORE INTO attachments VALUES $rows",
  ({ hash, data }) => [hash, data],
);
const ATTACH = new RowsStatement<ItemOf<"attachments">>(
  "INSERT OR IGNORE INTO attached VALUES $rows",
  ({ number, hash }) => [number, hash],
);
const SET_STEPS = new RowsStatement<ItemOf<"steps">>("INSERT OR REPLACE INTO steps VALUES $rows", (step) => [
  step.number,
  step.index,
  step.json,
]);
const SET_OUTCOMES = new RowsStatement<ItemOf<"outcomes">>(
  "UPDATE turns SET outcome = column2 FROM (VALUES $rows) WHERE number = column1",
  ({ number, outcome }) => [number, json(outcome)],
);
const ADD_EVENTS = new RowsStatement<EventRow>("INSERT INTO events VALUES $rows", ({ cursor, agentId, text }) => [
  cursor,
  agentId,
  `[${text}]`,
]);
const CLOSE_TOPICS = new RowsStatement<string>("INSERT OR IGNORE INTO closed_topics VALUES $rows", (key) => [key]);

const OF_AGENTS = "agent IN (VALUES $rows)";
const REMOVE_AGENTS = [
  ADD_USAGE_TO_PRUNED,
  `DELETE FROM inputs WHERE turn IN (SELECT number FROM agent_turns WHERE ${OF_AGENTS})`,
  `DELETE FROM turns WHERE number IN (SELECT number FROM agent_turns WHERE ${OF_AGENTS})`,
  `DELETE FROM events WHERE cursor IN (SELECT cursor FROM agent_events WHERE ${OF_AGENTS})`,
  ...["usage", "records", "agent_turns", "agent_events"].map((table) => `DELETE FROM ${table} WHERE ${OF_AGENTS}`),
  "DELETE FROM agents WHERE id IN (VALUES $rows)",
].map((sql) => new RowsStatement<string>(sql, (id) => [id]));

/** `indexes` adds the new events and turns to the indexes by agent, together with all others that those lack. */
export function* writesOf(batch: Batch, indexes: boolean): Generator<Write> {
  yield* ADD_AGENTS.writes(batch.created);
  yield* ADD_TURNS.writes(batch.accepted);
  yield* SET_INPUTS.writes(batch.inputs);
  yield* ADD_BYTES.writes(batch.attachments);
  yield* ATTACH.writes(batch.attachments);
  yield* SET_STEPS.writes(batch.steps);
  yield* SET_OUTCOMES.writes(batch.outcomes);
  yield* SET_RECORDS.writes(batch.records);
  yield* ADD_EVENTS.writes(eventRows(batch.events));
  yield* CLOSE_TOPICS.writes(batch.closedTopics);
  yield* SET_USAGE.writes(batch.usage);
  if (indexes || batch.removed.length > 0) yield UPDATE_INDEXES;
  if (batch.removed.length === 0) return;
  // A cursor is never given twice, even if the newest events go.
  yield ["UPDATE pruned SET cursor = max(cursor, (SELECT cursor FROM indexed_to))"];
  for (const statement of REMOVE_AGENTS) yield* statement.writes(batch.removed);
  yield ["PRAGMA incremental_vacuum"];
}

function eventRows(events: HostEvent[]): EventRow[] {
  const rows: EventRow[] = [];
  for (const event of events) {
    const { cursor, agentId } = event;
    const text = json(event);
    const last = rows.at(-1);
    if (last?.agentId === agentId && last.text.length + text.length < SHARED_ROW_UNITS) {
      last.cursor = cursor;
      last.text += `,${text}`;
    } else {
      rows.push({ cursor, agentId, text });
    }
  }
  return rows;
}
