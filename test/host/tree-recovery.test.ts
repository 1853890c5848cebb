// Trees of real processes, whose host is killed.
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, childHost, HOLD, INBOX, scratch, script, sdkWorker, testHost, until } from "./support.js";

const ENV = { TURNWIRE_TEST: "1" };

test("a parent that waits and a child that asks both go on under the next host", async () => {
  const worker = { ...INBOX, env: ENV };
  const agents = { root: { ...worker, delegates: ["child"], tokenBudget: 1000 }, child: worker };
  const options = { stateDir: join(scratch(), "state"), agents, limits: { maxRunning: 1 } };
  const first = await childHost(options);
  const prompt = script({ use_tokens: 30 }, { ask: { kind: "iteration_checkpoint" } });
  const root = await first.host.spawn("root", { id: "root" });
  await root.send(script({ spawn: { agent: "child", prompt } }, { await_tasks: true }), { commandId: "c" });
  const { approval } = await until(root, { type: "approval.requested" });
  await first.end("SIGKILL");

  const { host } = await childHost(options);
  expect(await host.approvals()).toEqual([approval]);
  await host.decide(approval.id, { action: "continue" });
  const again = await host.get("root");
  expect((await again.turn("c").result).output).toBe(`${approval.agentId}continue`);
  await again.settled();
  expect(await host.list()).toMatchObject([
    { lifetimeTurns: 1, undelivered: 0, tokens: { spent: 30, free: 970 } },
    { epoch: 1 },
  ]);
});

test("workers that die with their host settle their requests, and the task's outcome wakes the parent", async () => {
  const root = sdkWorker(
    `async (turn) => turn.outcomes.length > 0 ? turn.outcomes.map(({ error }) => error.code).join() : (await turn.spawn("child", turn.prompt)).wait()`,
    { delegates: ["child"] },
  );
  const options = { stateDir: join(scratch(), "state"), agents: { root, child: { command: INBOX.command, env: ENV } } };
  const first = await childHost(options);
  await (await first.host.spawn("root", { id: "root" })).send(script({ ask: { kind: "iteration_checkpoint" } }));
  await until(first.host, { type: "approval.requested" });
  await first.end("SIGKILL");

  const { host } = await childHost(options);
  expect([(await (await host.get("root")).settled()).output, await host.approvals()]).toEqual(["worker_lost", []]);
});

test("a cancel that was stored holds after a crash, and so do denies that the config has since lost", async () => {
  const says = sdkWorker("(turn) => turn.policy.deniedTools.toSorted().join()");
  const stateDir = join(scratch(), "state");
  const agents = { root: { ...INBOX, env: ENV, delegates: ["root", "says"] }, says };
  const first = await childHost({
    stateDir,
    agents: { root: { ...agents.root, deniedTools: ["x"] }, says: { ...says, deniedTools: ["y"] } },
  });
  const root = await first.host.spawn("root", { id: "root" });
  await first.host.spawn("says", { id: "child", parent: "root" });
  await root.send(script({ spawn: { agent: "root", prompt: HOLD } }, { hold: true }));
  const { agentId } = await until(first.host, { type: "output", text: "so far" });
  await root.cancel();
  await first.end("SIGKILL");

  const { host } = await childHost({ stateDir, agents });
  expect(await (await host.get(agentId)).settled()).toMatchObject({
    status: "canceled",
    cause: "parent",
    output: "so far",
  });
  expect((await answer(await host.get("child"), "x")).output).toBe("x,y");
});

test("a child that is pruned without a stop gives its tokens back, and doesn't keep its parent from going", async () => {
  const agents = { echo: { handler: () => "done" } };
  const options = { stateDir: join(scratch(), "state"), agents, transcripts: undefined };
  const first = await testHost(options);
  for (const id of ["busy", "old"]) {
    await first.spawn("echo", { id, tokenBudget: 100 });
    await (await (await first.spawn("echo", { id: `of-${id}`, parent: id })).send("x")).result;
  }
  await first.close();
  const host = await testHost(options);
  const busy = await host.get("busy");
  await (await busy.send("x")).result;
  expect((await host.prune({ olderThanMs: 0 })).toSorted()).toEqual(["of-busy", "of-old", "old"]);
  expect((await busy.info()).tokens).toMatchObject({ reserved: 0, free: 100 });
});
