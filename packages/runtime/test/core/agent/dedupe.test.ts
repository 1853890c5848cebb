import { describe, expect, test } from "vitest";
import { idle, MINUTE, NOTHING, running, sent } from "./harness.js";

const DEDUPE = { capabilities: ["dedupe"] };
const DONE = { status: "succeeded", output: "Done" };
const LOST = { code: "worker_lost", message: "The worker or its host died during this turn." };

/** A worker has died with c1 unacknowledged, and the next one has been sent it. */
function resent({ newRun = true, ...setup } = {}) {
  const agent = idle({ ...DEDUPE, ...setup });
  agent.send("c1", { newRun });
  agent.schedule();
  agent.exits();
  expect(agent.boot().did).toEqual(["turn.start c1"]);
  return agent;
}

/** The host and the worker have died while c1 ran. */
function orphaned(setup = {}) {
  const agent = running({ ...DEDUPE, ...setup });
  agent.nextHost({}, "So far");
  expect(agent.exits({}).did).toEqual([]);
  return agent;
}

describe("a duplicate from the worker that had the first start", () => {
  test("acknowledges a turn that is still running", () => {
    const agent = sent(DEDUPE);
    expect(agent.recalls().log).toEqual([{ type: "turn.started", commandId: "c1" }]);
    expect(agent.refuses("busy")).toMatchObject(NOTHING);
    expect(agent.ends("succeeded", { turn_id: "t1" }).did).toEqual(["c1 succeeded"]);
  });

  test("gives the result, and the next turn waits for the idle that it may have overtaken", () => {
    const agent = sent({ ...DEDUPE, record: { settled: ["c0"] } });
    agent.send("c2");
    expect(agent.recalls(DONE).did).toEqual(["c1 succeeded"]);
    expect(agent.schedule().did).toEqual([]);
    agent.idles();
    expect(agent.schedule().did).toEqual(["turn.start c2 settled=c1"]);
  });

  test("is ignored unless that start awaits its answer", () => {
    expect(sent(DEDUPE).recalls(DONE, "c9")).toMatchObject(NOTHING);
    expect(running(DEDUPE).recalls(DONE)).toMatchObject(NOTHING);
    expect(idle(DEDUPE).recalls(DONE)).toMatchObject(NOTHING);
  });
});

describe("a duplicate of a turn that the host never saw acknowledged", () => {
  test.each([
    ["begins a run", true, 3, { currentRunTurns: 1, runMs: 0 }],
    ["follows up", false, 4, { currentRunTurns: 4, runMs: MINUTE }],
    ["follows up without a limit", false, 0, { currentRunTurns: 4, runMs: MINUTE }],
  ])("is counted by the host if it %s, and the worker is replaced", (_, newRun, maxTurns, counts) => {
    const record = { lifetimeTurns: 5, currentRunTurns: 3, runMs: MINUTE };
    const agent = resent({ newRun, record, limits: { maxTurns } });
    expect(agent.recalls(DONE).did).toEqual(["agent.shutdown", "c1 succeeded"]);
    expect(agent.state.record).toMatchObject({ lifetimeTurns: 6, ...counts });
  });

  test("is the refusal of a run that had no turn left, and moves no counter", () => {
    const agent = resent({ newRun: false, record: { lifetimeTurns: 3, currentRunTurns: 3 } });
    expect(agent.recalls({ status: "failed" }).did).toEqual(["c1 failed error=max_turns"]);
    expect(agent.state.record).toMatchObject({ lifetimeTurns: 3, currentRunTurns: 3, crashes: 0 });
  });

  test("is lost if the crash cut it short", () => {
    const agent = resent();
    agent.recalls({ status: "failed", error: { code: "worker_lost" } });
    expect(agent.outcomes.c1).toEqual({ status: "failed", error: LOST, output: "", summary: "", partial: true });
  });
});

describe("a turn that was running when its host died", () => {
  test("gets the result that its worker wrote down, and is not counted twice", () => {
    const agent = orphaned();
    agent.send("c2");
    expect(agent.boot().did).toEqual(["turn.start c1"]);
    expect(agent.recalls(DONE).did).toEqual(["c1 succeeded"]);
    expect(agent.info.lifetimeTurns).toBe(0);
    expect(agent.schedule().did).toEqual(["turn.start c2 settled=c1"]);
  });

  test.each([
    [{ status: "canceled" }, { status: "failed", error: LOST, output: "So far", partial: true }],
    [
      { status: "canceled", output: "So far, so good" },
      { status: "failed", error: LOST, output: "So far, so good" },
    ],
    [
      { status: "canceled", cause: "budget" },
      { status: "canceled", cause: "budget" },
    ],
    [
      { status: "failed", error: { code: "quota" } },
      { status: "failed", error: { code: "quota" }, partial: false },
    ],
  ])("is lost only if nobody asked for its end: %j", (result, outcome) => {
    const agent = orphaned();
    agent.boot();
    agent.recalls(result);
    expect(agent.outcomes.c1).toMatchObject(outcome);
  });

  test("is never sent to a worker without dedupe, even after another crash", () => {
    const agent = orphaned();
    agent.boot();
    agent.exits();
    expect(agent.boot([]).did).toEqual(["c1 failed error=worker_lost"]);
    expect(agent.outcomes.c1).toMatchObject({ error: LOST, output: "So far", partial: true });
  });

  test("runs again under a new id, if it was lost and the user set retries", () => {
    const agent = orphaned({ retries: 1 });
    agent.boot();
    expect(agent.recalls({ status: "canceled" }).notes).toEqual([`${LOST.message} The turn will run again.`]);
    expect(agent.schedule().did).toEqual(["turn.start c1#rerun-1 settled=c1"]);
  });
});

test("a worker that cancels its turn in sight of the host has not been lost", () => {
  expect(running(DEDUPE).ends("canceled").did).toEqual(["c1 canceled"]);
});
