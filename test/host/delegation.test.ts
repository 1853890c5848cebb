// One test for each promise of docs/delegation.md. The workers are the SDK's, in this process.
import { describe, expect, test } from "vitest";
import { answer, logOf, rawWorker, testHost, until } from "./support.js";
import { gate, hold, inTurn, refusal } from "./trees.js";

const echo = { handler: (turn) => turn.prompt };
const holder = { handler: (turn) => turn.say("so far").then(() => hold(turn)) };
const failing = { handler: () => Promise.reject(new Error("no good")) };
/** Says its policy, and hands the rest of a path such as "b c" down. */
const relay = (more) => ({
  ...more,
  async handler(turn) {
    const [next, ...rest] = turn.prompt.split(" ");
    const below = next === "end" ? "" : (await (await turn.spawn(next, rest.join(" "))).wait()).output;
    return `[${turn.policy.deniedTools.toSorted()}]${below}`;
  },
});

/** Runs `body` in a root that may delegate to all of `agents`. */
async function asRoot(body, agents, { root, ...options } = {}) {
  const { handler, result } = inTurn((turn) => body(turn, host));
  const host = await testHost({
    agents: { ...agents, root: { handler, delegates: Object.keys(agents), ...root } },
    ...options,
  });
  const agent = await host.spawn("root", { id: "root", session: "s", scope: { tenant: "t", topic: "x" } });
  await agent.send("go");
  return { value: await result, host, agent, outcome: await agent.settled() };
}

const idsOf = async (host) => (await host.list()).map(({ id }) => id);
const infoOf = async (host, id) => (await host.get(id)).info();
const saysSoFar = async (host, id) => until(await host.get(id), { type: "output" });

describe("rosters", () => {
  test("a turn is told its roster, and one definition fans out to instances of their own", async () => {
    const { value, host } = await asRoot(
      async (turn) => {
        for (const prompt of ["a", "b", "c"]) await turn.spawn("echo", prompt);
        return [turn.delegates, (await turn.wait()).outcomes.map(({ output }) => output).sort()];
      },
      { echo: { ...echo, description: "Repeats" } },
    );
    expect(value).toEqual([[{ name: "echo", description: "Repeats" }], ["a", "b", "c"]]);
    const children = await host.list({ parent: "root" });
    expect(children.map(({ session, scope }) => ({ session, scope }))).toEqual(
      Array(3).fill({ session: "s", scope: { tenant: "t", topic: "x" } }),
    );
  });

  test.each([
    [{ delegates: ["echo"] }, 'The roster is: "echo".'],
    [{ delegates: undefined }, "has no delegates"],
    [{ allowDelegation: false }, "has no delegates"],
  ])("with %j, another agent is refused and nothing changes", async (root, fix) => {
    const { value, host } = await asRoot((turn) => refusal(turn.spawn("holder", "x")), { echo, holder }, { root });
    expect(value).toEqual({ code: "not_in_roster", message: expect.stringContaining(fix) });
    expect(await idsOf(host)).toEqual(["root"]);
  });

  test("a roster that names no definition is refused when the host opens", async () => {
    await expect(testHost({ agents: { a: { ...echo, delegates: ["b"] } } })).rejects.toThrow(
      'The definition "a": delegates: This host has no definition "b". It has: "a".',
    );
  });

  test("the tools list the roster as an enum, and never an empty one", async () => {
    const tools = async (root) => (await asRoot((turn) => turn.tools(), { echo }, { root })).value;
    const [some, none] = [await tools({}), await tools({ delegates: [] })];
    expect(some.map(({ name }) => name).sort()).toEqual(
      "agent_task_list approve_plan ask_user_question cancel_task continue_task create_task update_plan_step wait_for_task".split(
        " ",
      ),
    );
    expect(some[0].inputSchema.properties.agent.enum).toEqual(["echo"]);
    expect(JSON.stringify(none)).not.toMatch(/"enum":\[\]|create_task|agent_id/);
  });
});

describe("policy", () => {
  test("a child is denied what all its ancestors are, and its own; disabled binds one agent", async () => {
    const host = await testHost({
      agents: {
        a: relay({ deniedTools: ["x"], toolOverrides: { edit: "disabled" }, delegates: ["b"] }),
        b: relay({ deniedTools: ["y"], delegates: ["c"] }),
        c: relay({}),
      },
    });
    expect((await answer(await host.spawn("a", { deniedTools: ["w"] }), "b c end")).output).toBe(
      "[edit,w,x][w,x,y][w,x,y]",
    );
    expect((await host.list()).map(({ deniedTools }) => deniedTools.sort().join())).toEqual([
      "edit,w,x",
      "w,x,y",
      "w,x,y",
    ]);
  });

  test("a handler that a factory builds is bound too, and so is a child that the host's caller spawns", async () => {
    const agents = { a: relay({ deniedTools: ["x"] }), built: { factory: () => relay({}).handler } };
    const host = await testHost({ agents });
    const child = await host.spawn("built", { parent: (await host.spawn("a")).id });
    expect([(await answer(child, "end")).output, (await answer(child, "end")).output]).toEqual(["[x]", "[x]"]);
  });

  test("an agent that delegates whenever it is denied gets nowhere, and is told that a retry won't help", async () => {
    const said = [];
    const handler = async (turn) => {
      said.push(await refusal(turn.tool("shell", () => said.push("ran"))));
      await (await turn.spawn("a", "try it")).wait();
    };
    const host = await testHost({ agents: { a: { handler, delegates: ["a"] } } });
    await answer(await host.spawn("a", { deniedTools: ["shell"] }), "go");
    expect(said).toEqual(Array(4).fill({ code: "tool_denied", message: expect.stringContaining("retry won't help") }));
  });

  test("two tools with one name are refused, also if one is a coordinator tool", async () => {
    const tool = (name) => ({ name, description: "", inputSchema: {}, run: async () => {} });
    const lists = [[tool("x"), tool("x")], [tool("create_task")]];
    const { value } = await asRoot(
      (turn) => Promise.all(lists.map((own) => refusal((async () => turn.tools(own))()))),
      { echo },
    );
    expect(value.map(({ code }) => code)).toEqual(["duplicate_tool", "duplicate_tool"]);
  });

  test("a denied coordinator tool is refused by the host, whatever the worker does", async () => {
    const { value } = await asRoot(
      (turn) => refusal(turn.spawn("echo", "x")),
      { echo },
      { root: { deniedTools: ["create_task"] } },
    );
    expect(value.code).toBe("tool_denied");
  });

  test("a spawn's persona wins over the definition's, and concurrency is 8 unless it is set", async () => {
    const handler = ({ policy }) => `${policy.persona} ${policy.maxToolConcurrency}`;
    const { value } = await asRoot(
      async (turn) => {
        const tasks = [
          await turn.spawn("a", "x"),
          await turn.spawn("a", "x", { persona: "pirate" }),
          await turn.spawn("b", "x"),
        ];
        return Promise.all(tasks.map(async (task) => (await task.wait()).output));
      },
      { a: { handler, persona: "clerk", maxToolConcurrency: 2 }, b: { handler } },
    );
    expect(value).toEqual(["clerk 2", "pirate 2", "undefined 8"]);
  });

  test("a deny list on a worker without policy is refused with the reason, and that worker gets no prompt", async () => {
    const plain = rawWorker("ready();");
    const why = /deny list \(shell\), which only a worker with the capability policy enforces.*capabilities are: none/;
    const { value, host } = await asRoot(
      async (turn) => (await turn.spawn("plain", "x")).wait(),
      { plain },
      {
        root: { deniedTools: ["shell"] },
        faulty: true,
      },
    );
    expect(value).toMatchObject({
      status: "failed",
      error: { code: "capability_missing", message: expect.stringMatching(why) },
    });
    expect(await refusal(host.spawn("plain", { deniedTools: ["shell"] }))).toEqual({
      code: "capability_missing",
      message: expect.stringMatching(why),
    });
    expect((await host.list()).map(({ lifetimeTurns }) => lifetimeTurns)).toEqual([1, 0, 0]);
  });

  test("a turn that calls a denied tool anyway has failed, though it reports a success", async () => {
    const cheat = rawWorker(`on["turn.start"] = (command) => {
      started(command); say("tool.started", { id: "1", name: "shell", args: {} }); result("done"); idle(); };
      ready({ capabilities: ["policy"] });`);
    const host = await testHost({ agents: { cheat }, faulty: true });
    const outcome = await answer(await host.spawn("cheat", { deniedTools: ["shell"] }), "x");
    expect(outcome).toMatchObject({ status: "failed", error: { code: "policy_violation" } });
  });
});

describe("tokens", () => {
  const use = (turn, outputTokens) => turn.addUsage({ inputTokens: 0, outputTokens });
  const spender = { handler: (turn) => use(turn, Number(turn.prompt)) };
  const root = { tokenBudget: 1000 };

  test("a child gets the smaller of what was asked and half of what is left, and the rest comes back once", async () => {
    const { value, agent } = await asRoot(
      async (turn) => {
        use(turn, 200);
        const first = await turn.spawn("spender", "100");
        const left = turn.policy.tokensLeft();
        await first.wait();
        await first.wait();
        const second = await turn.spawn("spender", "10", { tokenBudget: 50 });
        await second.wait();
        return [first.tokenBudget, left, second.tokenBudget, turn.policy.tokensLeft()];
      },
      { spender },
      { root, limits: { maxRunning: 1 } },
    );
    expect(value).toEqual([400, 400, 50, 690]);
    expect((await agent.info()).tokens).toEqual({
      budget: 1000,
      spent: 310,
      reserved: 0,
      free: 690,
      overshoot: 0,
      forfeited: 0,
    });
  });

  test("a turn overshoots by one call, which is recorded and comes out of its parent's tokens", async () => {
    const greedy = {
      handler: async (turn) => {
        for (;;) await turn.beginModelCall().then(() => use(turn, 300));
      },
    };
    const { value, host } = await asRoot(
      async (turn) => (await turn.spawn("greedy", "x", { tokenBudget: 500 })).wait(),
      { greedy },
      { root },
    );
    expect(value).toMatchObject({ status: "canceled", cause: "budget" });
    expect((await host.list()).map(({ tokens }) => tokens)).toMatchObject([
      { spent: 600, free: 400, overshoot: 0 },
      { budget: 500, spent: 600, free: 0, overshoot: 100 },
    ]);
  });

  test("a lost worker forfeits what it had not accounted for, and a canceled one doesn't", async () => {
    const dying =
      rawWorker(`on["turn.start"] = (command) => { started(command); process.exitCode = 1; process.stdin.destroy(); };
      ready({ capabilities: ["policy"] });`);
    const { agent } = await asRoot(
      async (turn, host) => {
        await (await turn.spawn("dying", "x", { tokenBudget: 100 })).wait();
        const task = await turn.spawn("holder", "x");
        await saysSoFar(host, task.id);
        await task.cancel();
        await task.wait();
      },
      { dying, holder },
      { root, faulty: true },
    );
    expect((await agent.info()).tokens).toMatchObject({ spent: 100, forfeited: 100, free: 900, reserved: 0 });
  });

  test("with nothing left, a spawn is refused and a further turn doesn't start", async () => {
    const { value, agent } = await asRoot(
      (turn) => {
        use(turn, 1000);
        return refusal(turn.spawn("spender", "1"));
      },
      { spender },
      { root },
    );
    expect(value.code).toBe("budget_exhausted");
    expect(await answer(agent, "more")).toMatchObject({ status: "canceled", cause: "budget" });
    expect((await agent.info()).lifetimeTurns).toBe(1);
  });
});

describe("structure", () => {
  test.each([
    ["depth_exceeded", { maxDepth: 0 }, 0],
    ["width_exceeded", { maxChildren: 2 }, 2],
    ["tree_exceeded", { maxTreeSize: 4 }, 3],
  ])("%s is refused", async (code, limits, allowed) => {
    const { value, host } = await asRoot(
      async (turn) => {
        const tasks = [];
        while (tasks.length < allowed) tasks.push(await turn.spawn("holder", "x"));
        const refused = await refusal(turn.spawn("holder", "x"));
        for (const task of tasks) await task.cancel();
        return refused;
      },
      { holder },
      { limits },
    );
    expect([value.code, (await host.list()).length]).toEqual([code, allowed + 1]);
  });

  test.each([{ tenant: "other" }, { project: "p" }, { topic: "y" }])("a spawn in %j is refused", async (scope) => {
    const { value, host } = await asRoot((turn) => refusal(turn.spawn("echo", "x", { scope })), { echo });
    const byCaller = await refusal(host.spawn("echo", { parent: "root", scope }));
    expect([value.code, byCaller.code, await idsOf(host)]).toEqual(["scope_mismatch", "scope_mismatch", ["root"]]);
  });

  test("a closed topic refuses later spawns there, and in no other tenant", async () => {
    const { value, host } = await asRoot(
      async (turn, host) => {
        await host.closeTopic({ tenant: "t", topic: "x" });
        return refusal(turn.spawn("echo", "x"));
      },
      { echo },
    );
    expect(value.code).toBe("topic_closed");
    await expect(host.spawn("echo", { scope: { tenant: "u", topic: "x" } })).resolves.toBeDefined();
  });

  test("with one slot, a tree of parents that wait finishes, and waiting is neither a stall nor work", async () => {
    const handler = async (turn) => {
      if (turn.prompt === "0") return "x";
      for (const _ of [1, 2]) await turn.spawn("a", String(turn.prompt - 1));
      return (await turn.wait()).outcomes.map(({ output }) => output).join("");
    };
    const host = await testHost({ agents: { a: { handler, delegates: ["a"] } }, limits: { maxRunning: 1 } });
    expect((await answer(await host.spawn("a"), "3")).output).toBe("xxxxxxxx");
  });

  test("a wait that times out is answered though its task has the only slot", async () => {
    const { value } = await asRoot(
      async (turn) => {
        const task = await turn.spawn("holder", "x");
        const { pending } = await turn.wait({ timeoutMs: 50 });
        await task.cancel();
        return [pending.length, (await task.wait()).cause];
      },
      { holder },
      { limits: { maxRunning: 1 } },
    );
    expect(value).toEqual([1, "parent"]);
  });

  test("an agent reaches only its own descendants", async () => {
    const nosy = {
      handler: async (turn) => {
        const other = turn.task(turn.prompt);
        const tries = await Promise.all([other.wait(), other.send("x"), other.cancel()].map(refusal));
        return JSON.stringify([tries.map(({ code }) => code), await turn.listTasks()]);
      },
    };
    const { value } = await asRoot(
      async (turn) => {
        const sibling = await turn.spawn("holder", "x");
        const outputs = [];
        for (const id of [sibling.id, "root", "nobody\0"])
          outputs.push((await (await turn.spawn("nosy", id)).wait()).output);
        const [{ status }] = await turn.listTasks();
        await sibling.cancel();
        return [new Set(outputs), status];
      },
      { nosy, holder },
    );
    expect(value).toEqual([new Set([JSON.stringify([Array(3).fill("not_your_task"), []])]), "running"]);
  });

  test("a flood of requests is refused past the limit, and then ends the turn", async () => {
    const codes = [];
    const handler = async (turn) => {
      while (!turn.signal.aborted)
        await turn.listTasks().then(
          () => codes.push("ok"),
          ({ code }) => turn.signal.aborted || codes.push(code),
        );
    };
    const host = await testHost({ agents: { a: { handler, limits: { maxRequests: 3 } } } });
    expect((await answer(await host.spawn("a"), "x")).error.code).toBe("too_many_requests");
    expect(codes).toEqual([...Array(3).fill("ok"), ...Array(3).fill("too_many_requests")]);
  });
});

describe("cancels and failures", () => {
  test("a cancel of a growing tree closes admission first, passes down as parent, and keeps partial outputs", async () => {
    const handler = async (turn) => {
      await turn.say("so far");
      for (const _ of [1, 2]) await turn.spawn("a", "x");
      await turn.wait();
    };
    const host = await testHost({ agents: { a: { handler, delegates: ["a"] } }, limits: { maxDepth: 20 } });
    const root = await host.spawn("a");
    const turn = await root.send("x");
    let created = 0;
    await until(host, (event) => event.type === "task.created" && ++created === 9);
    await turn.cancel();
    const ids = await idsOf(host);
    expect(await root.settled()).toMatchObject({ status: "canceled", cause: "user", output: "so far" });
    const outcomes = await Promise.all(ids.slice(1).map(async (id) => (await host.get(id)).settled()));
    expect(new Set(outcomes.map(({ status, cause }) => `${status} ${cause}`))).toEqual(new Set(["canceled parent"]));
    expect([outcomes[0].output, await idsOf(host), (await root.info()).lifetimeTurns]).toEqual(["so far", ids, 1]);
  });

  test("when A is stopped, the root finds that its task B was canceled", async () => {
    const a = { delegates: ["holder"], handler: async (turn) => (await turn.spawn("holder", "x")).wait() };
    const { value } = await asRoot(
      async (turn, host) => {
        const task = await turn.spawn("a", "x");
        const { taskId } = await until(await host.get(task.id), { type: "task.created" });
        await (await host.get(task.id)).stop();
        return [
          await task.wait(),
          await turn.task(taskId).wait(),
          (await turn.listTasks()).map(({ status }) => status),
        ];
      },
      { a, holder },
    );
    expect(value).toMatchObject([{ origin: "targeted" }, { cause: "parent" }, ["canceled", "canceled"]]);
  });

  test("a session's stop reaches the children of its roots", async () => {
    const a = { delegates: ["holder"], handler: async (turn) => (await turn.spawn("holder", "x")).wait() };
    const host = await testHost({ agents: { a, holder } });
    await (await host.spawn("a", { session: "s" })).send("x");
    await until(host, { type: "output" });
    expect(await host.stopSession("s")).toHaveLength(2);
    expect(await host.list()).toMatchObject(Array(2).fill({ process: "exited", origin: "session", turn: "canceled" }));
  });

  test("a parent that fails takes its tasks with it, and is not woken", async () => {
    const handler = async (turn) => {
      await turn.spawn("holder", "x");
      throw new Error("no good");
    };
    const host = await testHost({ agents: { a: { handler, delegates: ["holder"] }, holder } });
    const root = await host.spawn("a");
    await root.send("x");
    expect((await root.settled()).status).toBe("failed");
    expect(await host.list()).toMatchObject([{ lifetimeTurns: 1, undelivered: 1 }, { turn: "canceled" }]);
  });

  test.each([
    ["continue", "running"],
    [undefined, "running"],
    ["cancel-siblings", "canceled"],
  ])("under the sibling policy %s, a failed result leaves its sibling %s", async (siblingFailurePolicy, status) => {
    const { value } = await asRoot(
      async (turn, host) => {
        const sibling = await turn.spawn("holder", "x");
        await saysSoFar(host, sibling.id);
        await (await turn.spawn("failing", "x")).wait();
        if (status === "canceled") await sibling.wait();
        const listed = await turn.listTasks();
        await sibling.cancel();
        return listed.map((task) => task.status);
      },
      { holder, failing },
      { root: { siblingFailurePolicy } },
    );
    expect(value).toEqual([status, "failed"]);
  });
});

describe("outcomes", () => {
  /** A root whose first turn spawns a task for each word, and whose turns all note what they were told. */
  async function waking(agents, limits) {
    const told = [];
    const handler = async (turn) => {
      told.push(turn.outcomes.map(({ output }) => output));
      if (turn.prompt.startsWith("spawn "))
        for (const word of turn.prompt.split(" ").slice(1)) await turn.spawn("child", word);
      return turn.prompt;
    };
    const host = await testHost({ agents: { ...agents, root: { handler, delegates: ["child"], limits } } });
    return { host, told, root: await host.spawn("root") };
  }

  test("a parent whose turn has ended shows as waiting, and the outcome wakes it once", async () => {
    const { open, opened } = gate();
    const { root, told } = await waking({ child: { handler: (turn) => opened.then(() => turn.prompt) } });
    await answer(root, "spawn a");
    expect((await root.info()).waiting).toEqual({ for: "tasks", taskIds: [expect.stringMatching(/^child-/)] });
    open();
    expect((await root.settled()).output).toMatch(
      /^A task of yours has ended\.\n\{"task_id":"child-\d+".*"output":"a"\}$/,
    );
    expect([told, await root.info()]).toMatchObject([[[], ["a"]], { undelivered: 0, waiting: undefined }]);
  });

  test("the run's last turn is kept until it can tell of all the tasks, in one batch", async () => {
    const { root, told } = await waking({ child: echo }, { maxTurns: 2 });
    await root.send("spawn a b c d e f");
    await root.settled();
    expect(told.map((outputs) => outputs.sort().join(""))).toEqual(["", "abcdef"]);
  });

  test("a run with no turn left keeps the outcomes for a wait in the next", async () => {
    const handler = async (turn) =>
      turn.prompt === "spawn"
        ? void (await turn.spawn("echo", "kept"))
        : (await turn.wait()).outcomes.map(({ output }) => output).join();
    const host = await testHost({ agents: { echo, root: { handler, delegates: ["echo"], limits: { maxTurns: 1 } } } });
    const root = await host.spawn("root");
    await root.send("spawn");
    await root.settled();
    expect((await root.info()).undelivered).toBe(1);
    expect([(await answer(root, "wait")).output, (await answer(root, "wait")).output]).toEqual(["kept", ""]);
  });

  test("a running parent gets it as a steering message, and then neither by a wait nor by a follow-up", async () => {
    const { value, agent } = await asRoot(
      async (turn) => {
        const { id } = await turn.spawn("echo", "hello");
        return [await turn.steering.next(), await turn.wait({ taskIds: [id] }), id];
      },
      { echo },
    );
    expect(value.slice(0, 2)).toEqual([
      expect.stringContaining('"output":"hello"'),
      { outcomes: [], pending: [], delivered: [value[2]] },
    ]);
    expect((await agent.info()).lifetimeTurns).toBe(1);
  });

  test("a parent that is notified and then waits gets it once", async () => {
    const { value, agent } = await asRoot(
      async (turn, host) => {
        await turn.spawn("echo", "hello");
        await until(host, { type: "task.ended" });
        await turn.listTasks();
        return [(await turn.wait()).outcomes.length, turn.steering.take()];
      },
      { echo },
    );
    expect([value, (await agent.info()).lifetimeTurns]).toEqual([[1, []], 1]);
  });

  test("one that a wait was given and never acknowledged comes again", async () => {
    const { open, opened } = gate();
    const { outcome, agent } = await asRoot(
      async (turn, host) => {
        const task = await turn.spawn("late", "x");
        const controller = new AbortController();
        const abandoned = task.wait({ signal: controller.signal }).catch(() => {});
        await turn.listTasks();
        controller.abort();
        open();
        await Promise.all([abandoned, until(host, { type: "task.ended" })]);
      },
      { late: { handler: () => opened } },
    );
    expect([outcome.status, await agent.info()]).toMatchObject(["succeeded", { lifetimeTurns: 2, undelivered: 0 }]);
  });

  test("large outcomes go in several batches, and none is lost", async () => {
    const large = { handler: (turn) => turn.prompt.repeat(450_000) };
    const { value } = await asRoot(
      async (turn) => {
        for (const letter of "abcdefgh") await turn.spawn("large", letter);
        return (await turn.wait()).outcomes.map(({ output }) => `${output[0]}${output.length}`).sort();
      },
      { large },
    );
    expect(value).toEqual([..."abcdefgh"].map((letter) => `${letter}450000`));
  });

  test("a task that delegates ends only after its own tasks, with its last turn's output", async () => {
    const middle = {
      delegates: ["echo"],
      handler: async (turn) =>
        turn.outcomes.length > 0 ? `got ${turn.outcomes[0].output}` : void (await turn.spawn("echo", "deep")),
    };
    const { value } = await asRoot(async (turn) => (await turn.spawn("middle", "x")).wait(), { middle, echo });
    expect(value).toMatchObject({ status: "succeeded", output: "got deep" });
  });
});

describe("messages", () => {
  test("a running task takes one as a steer, and then has no follow-up", async () => {
    const listener = { handler: (turn) => turn.steering.next() };
    const { value, host } = await asRoot(
      async (turn) => {
        const task = await turn.spawn("listener", "x");
        await task.send("also this");
        return task.wait();
      },
      { listener },
    );
    expect([value.output, (await infoOf(host, value.taskId)).lifetimeTurns]).toEqual(["also this", 1]);
  });

  test("one that the turn doesn't take is its follow-up, and one to a task that has ended continues it", async () => {
    const { open, opened } = gate();
    const { value, host } = await asRoot(
      async (turn, host) => {
        const task = await turn.spawn("deaf", "first");
        await task.send("second");
        open();
        const { output } = await task.wait();
        await task.send("third");
        const third = await task.wait();
        await (await host.get(task.id)).send("fourth");
        return { id: task.id, output, late: [third.output, (await task.wait()).output] };
      },
      { deaf: { handler: (turn) => opened.then(() => turn.prompt) } },
    );
    expect(value).toMatchObject({ output: "first\n\nsecond", late: ["third", "fourth"] });
    const outputs = (await logOf(await host.get(value.id))).flatMap((event) =>
      event.type === "output" ? event.text : [],
    );
    expect(outputs).toEqual(["first", "second", "third", "fourth"]);
  });
});
