import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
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

const commit = (store, changes) => store.commit({ ...emptyBatch(), sync: true, ...changes });
const turn = (agentId, number, prompt = "hi") => ({
  agentId,
  turn: { commandId: `c${number}`, number, newRun: number === 1 },
  prompt,
});
const event = (agentId, cursor) => ({ cursor, agentId, at: "now", type: "diagnostic", text: ODD });

function add(store, id, { session, ancestors = [], active = false, updatedAt = 10 } = {}) {
  const spec = { id, session, ancestors, createdAt: 1, config: { text: ODD } };
  const record = { ...newRecord(1), updatedAt };
  commit(store, { created: [spec], records: [{ id, record, active }] });
  return { spec, record };
}

describe.each([
  ["in memory", () => new MemoryStore()],
  ["in SQLite", () => SqliteStore.open(storeFile())],
])("a store %s", (_name, open) => {
  test("gives back an agent with its open turns in order, and any text as it was", () => {
    const store = open();
    const agent = add(store, "a'");
    const outcome = { status: "succeeded", output: ODD, summary: "", partial: false };
    commit(store, { accepted: [turn("a'", 1), turn("a'", 2, ODD), turn("a'", 3)], outcomes: [{ number: 2, outcome }] });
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

  test("lists agents by session, parent and activity, oldest first", () => {
    const store = open();
    add(store, "z", { session: "s", active: true });
    add(store, "y", { session: "S" });
    add(store, "x", { session: "s", ancestors: ["z"] });
    add(store, "w", { session: "s", ancestors: ["z", "x"], active: true });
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

  test("pages through events, of all agents or of one", () => {
    const store = open();
    for (const id of ["a", "b"]) add(store, id);
    commit(store, { events: [event("a", 1), event("b", 2), event("a", 3), event("a", 4)], sync: false });
    expect([store.events(0, undefined, 2), store.events(1, "a", 9), store.events(4, "a", 9)]).toEqual([
      [event("a", 1), event("b", 2)],
      [event("a", 3), event("a", 4)],
      [],
    ]);
  });

  test("finds what can be pruned, removes all of it, and never gives a cursor twice", () => {
    const store = open();
    add(store, "parent");
    add(store, "child", { ancestors: ["parent"] });
    add(store, "active", { active: true });
    add(store, "recent", { updatedAt: 20 });
    commit(store, { accepted: [turn("child", 1)], events: [event("active", 1), event("child", 2)] });
    expect(store.finishedIds(20, 9)).toEqual(["child"]);
    commit(store, { removed: ["child"] });
    expect([store.finishedIds(20, 9), store.lastCursor()]).toEqual([["parent"], 2]);
    add(store, "child");
    expect([store.turn("child", "c1"), store.agent("child").queue, store.events(0, undefined, 9)]).toEqual([
      undefined,
      [],
      [event("active", 1)],
    ]);
  });
});

test("SQLite stores a batch whole or not at all, and keeps it for the next host", () => {
  const file = storeFile();
  const store = SqliteStore.open(file);
  add(store, "a");
  expect(() => commit(store, { accepted: [turn("a", 1), turn("a", 1)], events: [event("a", 1)] })).toThrow("UNIQUE");
  commit(store, { accepted: [turn("a", 2)] });
  store.close();
  const next = SqliteStore.open(file);
  expect([next.agent("a").queue, next.lastCursor()]).toEqual([[turn("a", 2).turn], 0]);
});
