import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { sumOf } from "../../src/base/usage.js";
import { newRecord } from "../../src/core/agent/state.js";
import { emptyBatch } from "../../src/core/store.js";
import { MemoryStore } from "../../src/stores/memory-store.js";
import { SqliteStore } from "../../src/stores/sqlite-store.js";

const ODD = "a\0b \ud800 \u2028 '\"; DROP TABLE turns; --";

function storeFile() {
  const folder = mkdtempSync(join(tmpdir(), "tw 100% ?#-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "store.db");
}

async function openSqlite(file) {
  const store = await SqliteStore.open(file);
  onTestFinished(() => store.close());
  return store;
}

const commit = (store, changes) => store.commit({ ...emptyBatch(), sync: true, ...changes });
const turn = (agentId, number, prompt = "hi") => ({
  agentId,
  turn: { commandId: `c${number}`, number, newRun: number === 1 },
  prompt,
});
const event = (agentId, cursor) => ({ cursor, agentId, at: "now", type: "diagnostic", text: ODD });

async function add(store, id, { session, ancestors = [], active = false, updatedAt = 10 } = {}) {
  const spec = { id, session, ancestors, createdAt: 1, config: { text: ODD } };
  const record = { ...newRecord(1), updatedAt };
  await commit(store, { created: [spec], records: [{ id, record, active }] });
  return { spec, record };
}

describe.each([
  ["in memory", () => new MemoryStore()],
  ["in SQLite", () => openSqlite(storeFile())],
])("a store %s", (_name, open) => {
  test("gives back an agent with its open turns in order, and any text as it was", async () => {
    const store = await open();
    const agent = await add(store, "a'");
    const outcome = { status: "succeeded", output: ODD, summary: "", partial: false };
    await commit(store, {
      accepted: [turn("a'", 1), turn("a'", 2, ODD), turn("a'", 3)],
      outcomes: [{ number: 2, outcome }],
    });
    expect(store.agent("a'")).toEqual({ ...agent, queue: [turn("a'", 1).turn, turn("a'", 3).turn] });
    expect([store.turn("a'", "c2"), store.turn("a'", "c1"), store.prompt(2)]).toEqual([
      { number: 2, outcome },
      { number: 1 },
      ODD,
    ]);
    expect([store.agent("A'"), store.turn("b", "c1"), store.prompt(9), store.damage()]).toEqual(
      Array(4).fill(undefined),
    );
  });

  test("lists agents by session, parent and activity, oldest first", async () => {
    const store = await open();
    await add(store, "z", { session: "s", active: true });
    await add(store, "y", { session: "S" });
    await add(store, "x", { session: "s", ancestors: ["z"] });
    await add(store, "w", { session: "s", ancestors: ["z", "x"], active: true });
    const filters = [
      {},
      { session: "s" },
      { parent: "z" },
      { active: true },
      { session: "s", limit: 2 },
      { active: true, parent: "x" },
      { limit: 0 },
    ];
    expect(filters.map((filter) => store.agentIds(filter).join(""))).toEqual(["zyxw", "zxw", "x", "zw", "xw", "w", ""]);
  });

  test("pages through events, of all agents or of one", async () => {
    const store = await open();
    for (const id of ["a", "b"]) await add(store, id);
    await commit(store, { events: [event("a", 1), event("b", 2), event("a", 3), event("a", 4)], sync: false });
    expect([store.events(0, undefined, 2), store.events(1, "a", 9), store.events(4, "a", 9)]).toEqual([
      [event("a", 1), event("b", 2)],
      [event("a", 3), event("a", 4)],
      [],
    ]);
  });

  test("finds an agent's events from any cursor, in a log that is long enough to be indexed in parts", async () => {
    const store = await open();
    for (const id of ["a", "b"]) await add(store, id);
    const log = Array.from({ length: 5000 }, (_, index) => event(index % 7 < 3 ? "a" : "b", index + 1));
    for (let start = 0; start < log.length; start += 500)
      await commit(store, { events: log.slice(start, start + 500) });
    for (const after of [0, 1, 2, 2497, 2500, 2501, 4990, 4999]) {
      for (const agentId of ["a", "b", undefined]) {
        const expected = log.filter((each) => each.cursor > after && each.agentId === (agentId ?? each.agentId));
        expect(store.events(after, agentId, 5)).toEqual(expected.slice(0, 5));
        expect(store.page(after, agentId, 5).events).toEqual(expected.slice(0, 5));
      }
    }
    await commit(store, { events: [event("b", 5001)], removed: ["b"] });
    expect(store.events(0, undefined, 9999)).toEqual(log.filter(({ agentId }) => agentId === "a"));
  });

  test("pages through an agent's turns in both directions, in a log that is long enough to be indexed in parts", async () => {
    const store = await open();
    for (const id of ["a", "b"]) await add(store, id);
    const turns = Array.from({ length: 5000 }, (_, index) => turn(index % 7 < 3 ? "a" : "b", index + 1));
    for (let start = 0; start < turns.length; start += 500) {
      const accepted = turns.slice(start, start + 500);
      await commit(store, { accepted, events: accepted.map(({ agentId, turn }) => event(agentId, turn.number)) });
      const numbers = turns.slice(0, start + 500).flatMap(({ agentId, turn }) => (agentId === "a" ? turn.number : []));
      for (const [after, before] of [
        [0, 9999],
        [2490, 2510],
        [start - 9, start + 9],
      ]) {
        const page = (newestFirst) =>
          store.turns("a", { after, before, limit: 6, newestFirst }).map((each) => each.number);
        const expected = numbers.filter((number) => number > after && number < before);
        expect([page(false), page(true)]).toEqual([expected.slice(0, 6), expected.reverse().slice(0, 6)]);
      }
    }
  });

  test.each([1, 2, 3, 31, 32, 33, 77])("stores and removes %i agents in one batch, small and large", async (count) => {
    const store = await open();
    await add(store, "other");
    const ids = Array.from({ length: count }, (_, index) => `a${index}`);
    const textOf = (index) => `${index}`.repeat(index % 5 === 2 ? 40_000 : 1);
    const created = ids.map((id) => ({ id, name: "it", ancestors: [], createdAt: 1 }));
    const outcomeOf = (index) => ({ status: "succeeded", output: textOf(index) });
    await commit(store, {
      created,
      records: ids.map((id, index) => ({ id, record: newRecord(index), active: false })),
      accepted: ids.map((id, index) => turn(id, index + 1, textOf(index))),
      outcomes: ids.map((_, index) => ({ number: index + 1, outcome: outcomeOf(index) })),
      events: ids.map((id, index) => event(id, index + 1)),
      usage: created.map((spec) => ({ spec, usage: sumOf({ inputTokens: 3, modelCalls: 1 }) })),
    });
    for (const [index, id] of ids.entries()) {
      expect(store.agent(id)).toEqual({ spec: created[index], record: newRecord(index), queue: [] });
      expect(store.turn(id, `c${index + 1}`)).toEqual({ number: index + 1, outcome: outcomeOf(index) });
      expect([store.prompt(index + 1), store.events(0, id, 9)]).toEqual([textOf(index), [event(id, index + 1)]]);
    }
    await commit(store, { removed: ids });
    expect([store.agentIds({}), store.events(0, undefined, 99)]).toEqual([["other"], []]);
    expect(ids.flatMap((id, index) => store.turn(id, `c${index + 1}`) ?? [])).toEqual([]);
    expect(store.usage({ by: "definition" }).total).toMatchObject({ inputTokens: 3 * count, modelCalls: count });
  });

  test("hands out outcomes and events that a caller may change", async () => {
    const store = await open();
    await add(store, "a");
    const outcomes = [{ number: 1, outcome: { status: "succeeded", value: { n: 1 } } }];
    await commit(store, { accepted: [turn("a", 1)], outcomes, events: [event("a", 1)] });
    store.turn("a", "c1").outcome.value.n = 2;
    store.events(0, "a", 1)[0].text = "changed";
    expect([store.turn("a", "c1").outcome.value, store.events(0, "a", 1)]).toEqual([{ n: 1 }, [event("a", 1)]]);
  });

  test("finds what can be pruned, removes all of it, and never gives a cursor twice", async () => {
    const store = await open();
    await add(store, "parent");
    await add(store, "child", { ancestors: ["parent"] });
    await add(store, "active", { active: true });
    await add(store, "recent", { updatedAt: 20 });
    await commit(store, { accepted: [turn("child", 1)], events: [event("active", 1), event("child", 2)] });
    expect(store.finishedIds(20, 9)).toEqual(["child"]);
    await commit(store, { removed: ["child"] });
    expect([store.finishedIds(20, 9), store.lastCursor()]).toEqual([["parent"], 2]);
    await add(store, "child");
    expect([store.turn("child", "c1"), store.agent("child").queue, store.events(0, undefined, 9)]).toEqual([
      undefined,
      [],
      [event("active", 1)],
    ]);
  });
});

test("SQLite stores a batch whole or not at all, and keeps it for the next host", async () => {
  const file = storeFile();
  const store = await openSqlite(file);
  await add(store, "a");
  await expect(commit(store, { accepted: [turn("a", 1), turn("a", 1)], events: [event("a", 1)] })).rejects.toThrow(
    "UNIQUE",
  );
  await commit(store, { accepted: [turn("a", 2)] });
  await store.close();
  const next = await openSqlite(file);
  expect([next.agent("a").queue, next.lastCursor()]).toEqual([[turn("a", 2).turn], 0]);
});

test.each([
  ["its first part is refused", { accepted: [turn("a", 1), turn("a", 1)] }, "UNIQUE"],
  ["its last part is refused", { events: [event("a", 1), event("b", 1)] }, "UNIQUE"],
  ["its last part can't be encoded", { events: [{ ...event("a", 1), text: 1n }] }, "BigInt"],
])("SQLite stores nothing of a batch of many parts if %s", async (_how, fault, message) => {
  const store = await openSqlite(storeFile());
  await add(store, "a");
  const many = Array.from({ length: 200 }, (_, index) => turn("a", index + 10));
  const accepted = [...(fault.accepted ?? []), ...many];
  await expect(commit(store, { events: [event("a", 1)], ...fault, accepted })).rejects.toThrow(message);
  await commit(store, { accepted: [turn("a", 2)] });
  expect([store.agent("a").queue, store.lastCursor()]).toEqual([[turn("a", 2).turn], 0]);
});
