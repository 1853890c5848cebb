import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logOf, scratch, testHost } from "../host/support.js";

test("a version 1 state directory opens whole, and its work goes on", async () => {
  const stateDir = join(scratch(), "state");
  cpSync(new URL("v1/state", import.meta.url), stateDir, { recursive: true });
  const host = await testHost({ stateDir, agents: { counter: { thread: new URL("counter.mjs", import.meta.url) } } });

  const reviewer = await host.get("reviewer");
  const outputs = await Promise.all(["c1", "c2"].map(async (id) => (await reviewer.turn(id).result).output));
  expect(outputs).toEqual(["first ünï 1 ", "queued 2 "]);
  expect(await reviewer.info()).toMatchObject({ session: "s1", scope: { tenant: "t" }, lifetimeTurns: 2 });
  expect((await logOf(reviewer)).find(({ type }) => type === "output")).toMatchObject({ commandId: "c1" });

  const coordinator = await host.coordinator({ id: "main", delegates: ["counter"] });
  expect((await coordinator.wait()).outcomes).toMatchObject([{ status: "succeeded", output: "task 1 shell" }]);
  expect(await (await host.get("main")).info()).toMatchObject({
    deniedTools: ["shell"],
    tokens: { budget: 1000, free: 1000 },
    plan: { steps: [{ id: "a", status: "done" }] },
  });
  expect(await host.approvals()).toMatchObject([{ agentId: "main", request: { summary: "Half done" } }]);
  await expect(host.spawn("counter", { scope: { topic: "old" } })).rejects.toMatchObject({ code: "topic_closed" });
});
