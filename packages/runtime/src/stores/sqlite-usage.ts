// The table of usage: one narrow row for each agent that has used anything, so that a sum reads no record.
import { type AgentUsage, sumOf, USAGE_FIELDS } from "../base/usage.js";
import type { UsageReport } from "../base/values.js";
import { SCOPE_FIELDS } from "../core/selection.js";
import type { Batch, UsageQuery } from "../core/store.js";
import { RowsStatement } from "./row-writes.js";
import type { Cell } from "./sqlite.js";
import { allOf, fieldOf, scopeField, TREE } from "./sqlite-selection.js";
import { GROUPED_BY, groupOf, LABELS, labelsOf } from "./usage-rows.js";

const each = (write: (field: string) => string): string => USAGE_FIELDS.map(write).join(", ");
const tokensOfTurns = (field: string): string =>
  `(SELECT total(${fieldOf("outcome", `usage.${field}`)}) FROM turns WHERE turns.agent = id)`;
const messages = (type: string, test = "true"): string =>
  `(SELECT count(*) FROM events WHERE events.agent = id AND instr(event, '"${type}"')
    AND ${fieldOf("event", "message.type")} = '${type}' AND ${fieldOf("event", "commandId")} IS NOT NULL AND ${test})`;

/** The rows that follow from the outcomes and the log of a store of version 1, which kept no sums. */
const ROWS_OF_VERSION_1 = `SELECT * FROM (SELECT id AS agent,
    coalesce(${fieldOf("spec", "name")},
      (SELECT group_concat(value, ' ') FROM json_each(${fieldOf("spec", "definition.command")})), '') AS definition,
    coalesce(session, '') AS session,
    ${SCOPE_FIELDS.map((field) => `coalesce(${scopeField(field)}, '') AS ${field}`).join(", ")},
    ${tokensOfTurns("inputTokens")} AS inputTokens, ${tokensOfTurns("outputTokens")} AS outputTokens,
    0 AS cachedTokens, 0 AS reasoningTokens,
    ${messages("turn.started")} AS modelCalls, ${messages("tool.started")} AS toolCalls,
    ${messages(
      "turn.started",
      `EXISTS (SELECT 1 FROM turns WHERE turns.agent = id AND command_id = ${fieldOf("event", "commandId")}
        AND outcome IS NOT NULL AND ${fieldOf("outcome", "usage")} IS NULL)`,
    )} AS unreportedCalls
  FROM agents) WHERE inputTokens + outputTokens + modelCalls + toolCalls > 0`;

const copyToRecords = (field: string, rows: string): string =>
  `UPDATE records SET record = json_set(record, '$.${field}', json_object(${each((name) => `'${name}', sums.${name}`)}))
   FROM (${rows}) AS sums WHERE records.agent = sums.agent AND json_valid(record);`;

/** Adds the table to a store of version 1, and the sums to its records. */
export const USAGE_MIGRATION = `
  CREATE TABLE usage (
    ${LABELS.map((label) => `${label} TEXT NOT NULL`).join(", ")}, ${each((field) => `${field} INTEGER NOT NULL`)},
    PRIMARY KEY (${LABELS.join(", ")})
  ) WITHOUT ROWID;
  INSERT INTO usage ${ROWS_OF_VERSION_1};
  -- There can be nearly as many sessions and scopes as agents, and sorting the rows by them would take too long.
  CREATE INDEX usage_by_session ON usage (session, ${each(String)});
  CREATE INDEX usage_by_scope ON usage (${SCOPE_FIELDS.join(", ")}, ${each(String)});
  ${copyToRecords("usage", "SELECT * FROM usage")}
  ${copyToRecords(
    "usageBelow",
    `SELECT above.value AS agent, ${each((field) => `total(${field}) AS ${field}`)}
     FROM usage JOIN agents ON agents.id = usage.agent, json_each(${fieldOf("spec", "ancestors")}) AS above GROUP BY 1`,
  )}`;

export const SET_USAGE = new RowsStatement<Batch["usage"][number]>(
  "INSERT OR REPLACE INTO usage VALUES $rows",
  ({ spec, usage }) => {
    const labels = labelsOf(spec);
    return [...LABELS.map((label) => labels[label]), ...USAGE_FIELDS.map((field) => usage[field])];
  },
);

/** Keeps the usage of the agents in `$rows` in the sums, without their ids. */
export const ADD_USAGE_TO_PRUNED = `INSERT INTO usage SELECT '', ${LABELS.slice(1).join(", ")}, ${each(String)} FROM usage
  WHERE agent IN (VALUES $rows) ON CONFLICT DO UPDATE SET ${each((field) => `${field} = ${field} + excluded.${field}`)}`;

export function readUsage(
  rows: (sql: string, values: Cell[]) => Cell[][],
  { by, tree, session, scope, limit }: UsageQuery,
  isVersion1: boolean,
): UsageReport {
  const [where, values] = allOf([
    [`agent IN (${TREE})`, tree],
    ["session = ?", session],
    ...SCOPE_FIELDS.map((field): [string, Cell | undefined] => [`${field} = ?`, scope?.[field]]),
  ]);
  const from = `FROM ${isVersion1 ? `(${ROWS_OF_VERSION_1})` : "usage"} WHERE ${where}`;
  const sums = each((field) => `total(${field})`);
  const labels = GROUPED_BY[by];
  const found = rows(
    `SELECT ${labels.join(", ")}, ${sums} ${from} GROUP BY ${labels.join(", ")}
     ORDER BY total(inputTokens) + total(outputTokens) DESC, ${labels.join(", ")} LIMIT ?`,
    [...values, limit === undefined ? -1 : limit + 1],
  );
  const groups = found
    .slice(0, limit)
    .map((row) => groupOf(by, row.slice(0, labels.length).map(String), usageIn(row.slice(labels.length))));
  const more = found.length > groups.length;
  const total = more
    ? usageIn(rows(`SELECT ${sums} ${from}`, values)[0] ?? [])
    : groups.reduce((sum, { usage }) => sumOf(sum, usage), sumOf(undefined));
  return { groups, total, more };
}

function usageIn(cells: Cell[]): AgentUsage {
  return sumOf(Object.fromEntries(USAGE_FIELDS.map((field, index) => [field, Number(cells[index])])));
}
