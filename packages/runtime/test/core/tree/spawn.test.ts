import { describe, expect, test } from "vitest";
import { topicKey } from "../../../src/core/tree/bounds.js";
import { spawn } from "../../../src/core/tree/spawn.js";
import { Host, refusal } from "../supervisor/harness.js";

const SCOPE = { tenant: "acme", project: "site", topic: "docs" };
const NO_RETRY = "A retry won't help: do the work without a new agent.";

test("a spawn is stored, and its worker starts before any prompt", () => {
  const host = new Host();
  expect(host.spawn("a").info).toMatchObject({ process: "alive", turn: "idle", createdAt: "2026-01-01T00:00:00.000Z" });
  expect(host.disk.agent("a").spec).toMatchObject({ name: "lead", ancestors: [] });
  expect(host.disk.agent("a").record.tree).toBeUndefined();
});

test("an id is taken once", () => {
  const host = new Host();
  host.spawn("a");
  expect(refusal(() => host.spawn("a"))).toBe(
    'agent_exists: The id "a" is taken. Send that agent a follow-up, or choose another id.',
  );
});

test("a child has its root's session and scope", () => {
  const host = new Host();
  host.spawn("a", { session: "s", scope: SCOPE });
  host.spawn("b", { parent: "a", scope: { tenant: "acme" } });
  expect(host.spawn("c", { parent: "b" }).state.spec).toMatchObject({
    session: "s",
    scope: SCOPE,
    ancestors: ["a", "b"],
  });
});

test("each turn is denied all that any ancestor is, also what a definition has gained since", () => {
  const first = new Host();
  first.spawn("a", { deniedTools: ["shell"] });
  first.spawn("b", { parent: "a" });
  expect(first.spawn("c", { parent: "b", name: "helper" }).info.deniedTools).toEqual(["shell"]);
  const host = new Host({ disk: first.disk, agents: { lead: { deniedTools: ["web"] } } });
  host.agent("c").exit({});
  expect(host.agent("c").send("first").got("turn.start")[0].policy.denied_tools).toEqual(["shell", "web"]);
});

describe("a child is refused", () => {
  test.each([
    ["of no agent", {}, { parent: "x" }, 'unknown_agent: There is no agent "x".'],
    [
      "outside the roster",
      {},
      { name: "other" },
      'not_in_roster: "other" is not in the roster. The roster is: "lead", "helper".',
    ],
    [
      "as a command, under a roster",
      {},
      { name: undefined, definition: { command: ["x"] } },
      'not_in_roster: A command is not in the roster. The roster is: "lead", "helper".',
    ],
    [
      "in another project",
      { scope: SCOPE },
      { scope: { tenant: "acme", project: "shop" } },
      'scope_mismatch: This tree is in the project "site", and can\'t reach the project "shop". Leave out the scope.',
    ],
    [
      "in a topic, if its tree has none",
      {},
      { scope: { topic: "docs" } },
      'scope_mismatch: This tree is in no topic, and can\'t reach the topic "docs". Leave out the scope.',
    ],
    [
      "with a base and no worktree",
      {},
      { base: "main" },
      'invalid_argument: A base is only for a worktree. Set workspace to "worktree", or leave it out.',
    ],
  ])("%s, and nothing is stored", (_, root, child, expected) => {
    const host = new Host();
    host.spawn("a", root);
    expect(refusal(() => host.spawn("b", { parent: "a", ...child }))).toBe(expected);
    expect(host.disk.agentIds({})).toEqual(["a"]);
  });

  test.each([
    [{ maxDepth: 2 }, "b", "c", `depth_exceeded: A tree may be 2 deep (maxDepth). ${NO_RETRY}`],
    [{ maxTreeSize: 3 }, "b", "b", `tree_exceeded: This tree has had its 3 agents (maxTreeSize). ${NO_RETRY}`],
    [
      { maxChildren: 2 },
      "a",
      "a",
      'width_exceeded: "a" has 2 live children (maxChildren). Wait for one to end, or cancel one.',
    ],
  ])("just past %j", (limits, lastParent, parent, expected) => {
    const host = new Host(limits);
    host.spawn("a");
    host.spawn("b", { parent: "a" });
    host.spawn("c", { parent: lastParent });
    expect(refusal(() => host.spawn("d", { parent }))).toBe(expected);
  });

  test.each([
    ["Send it a prompt first.", (host) => host.spawn("main")],
    ["Open it again first.", (host) => host.coordinator()],
  ])("by a parent that was stopped: %s", (fix, create) => {
    const host = new Host();
    create(host).stop();
    expect(refusal(() => host.spawn("b", { parent: "main" }))).toBe(
      `parent_stopped: The parent "main" was stopped. ${fix}`,
    );
  });

  test.each([
    ["has ended", (task) => task.finish()],
    ["is being canceled", (task, lead) => lead.ask("task.cancel", { task_id: task.deafen().id })],
  ])("by a task that %s", (_, end) => {
    const host = new Host();
    const lead = host.start("a");
    const task = lead.task();
    end(task, lead);
    expect(refusal(() => host.spawn("b", { parent: task.id }))).toBe(
      `task_ended: The parent "${task.id}" is a task that has ended. Continue it first.`,
    );
  });
});

test("an agent without a roster gets children from the host's caller, and can't make any itself", () => {
  const host = new Host();
  const helper = host.start("a", { name: "helper" });
  expect(host.spawn("b", { parent: "a" }).info.parent).toBe("a");
  expect(refusal(() => helper.task())).toBe(
    'not_in_roster: "helper" is not in the roster. This agent has no delegates, so it must do the work itself.',
  );
});

test("a child that has done its turns leaves room for another, and needs room for a follow-up", () => {
  const host = new Host({ maxChildren: 1 });
  host.spawn("a");
  const first = host.start("b", { parent: "a" }).finish();
  const second = host.start("c", { parent: "a" });
  expect(refusal(() => first.send("again"))).toMatch(/^width_exceeded: "a" has 1 live/);
  expect(second.send("again").info.openTurns).toBe(2);
});

describe("a closed topic", () => {
  const CLOSED = 'topic_closed: The topic "docs" is closed, and takes no new agent. A retry won\'t help.';
  const close = (s) => s.ledger.closeTopic(topicKey(SCOPE));

  test("takes no agent from that very commit on, also after a power cut", () => {
    const host = new Host();
    expect(refusal(() => host.call(close, (s) => spawn(s, { id: "a", scope: SCOPE })))).toBe(CLOSED);
    expect(refusal(() => new Host({ disk: host.disk.afterPowerCut() }).spawn("a", { scope: SCOPE }))).toBe(CLOSED);
  });

  test("is closed in exactly its own scope", () => {
    const host = new Host();
    host.call(close);
    host.spawn("a", { scope: { ...SCOPE, tenant: "other" } });
    host.spawn("b", { scope: { topic: "docs" } });
    expect(host.disk.agentIds({})).toEqual(["a", "b"]);
  });
});

test.each([
  ["its spawn", {}, { workspace: "worktree", base: "main" }, { base: "main" }],
  ["its definition, whatever the spawn says", { workspace: "worktree" }, { workspace: "shared" }, {}],
])("an agent gets a worktree from %s", (_, lead, wanted, worktree) => {
  expect(new Host({ agents: { lead } }).spawn("a", wanted).state.spec.worktree).toEqual(worktree);
});

test("nothing of the host's machine goes to a fleet, and no worktree comes from it", () => {
  const host = new Host({ agents: { lead: { launcher: "fleet" } } });
  host.spawn("a");
  const helper = { name: "helper", workspace: "worktree" };
  expect(refusal(() => host.spawn("b", { cwd: "/here" }))).toMatch(/^invalid_argument: .* can't be given a cwd/);
  expect(refusal(() => host.spawn("b", { ...helper, parent: "a" }))).toMatch(/^invalid_argument: .* A worktree is on/);
  expect(host.spawn("b", { name: "helper", parent: "a", cwd: "/here" }).info.process).toBe("alive");
  expect(host.spawn("c", { ...helper, parent: "b" }).info.process).toBe("alive");
});
