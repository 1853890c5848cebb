import { expect, test } from "vitest";
import { World } from "../../simulation/world.js";
import { Host, refusal, usage } from "../supervisor/harness.js";

test.each([1, 2, 3, 4, 5, 6, 7, 8])("agents that compete for a tree's last tokens come to rest (seed %i)", (seed) => {
  const world = new World(seed);
  const host = new Host({ agents: { lead: { more: ["meter"] } }, maxRunning: 20, maxTurns: 0 });
  const root = host.start("a", { tokenBudget: 40 + world.below(60) });
  const agents = [root];
  for (const parent of [0, 0, 1, 1, 2, 2]) agents.push(agents[parent].task("lead", { usage: usage(1) }));
  const running = () => agents.filter(({ info }) => info.turn === "running");
  for (let turns = 0; running().length > 0; turns++) {
    expect(turns).toBeLessThan(50);
    const agent = world.pick(running());
    const used = usage(1 + world.below(30));
    agent.ask("usage.report", { usage: used });
    agent.finish("done", { usage: used });
  }
  expect(agents.slice(1).filter(({ state }) => !state.record.tree.task.ended)).toEqual([]);
  expect(root.info.tokens.reserved).toBe(0);
});

test("a tree that would never come to rest fails its transaction, and the host goes on", () => {
  const host = new Host();
  const lead = host.start("a");
  const { agents } = host.context;
  // Reading the agent makes it dirty again, as a bug in one of the steps would.
  const { get } = agents;
  agents.get = (id) => agents.dirty.add(id) && get.call(agents, id);
  expect(refusal(() => lead.send("second"))).toMatch('The tree of the agent "a" keeps changing.');
  agents.get = get;
  expect(lead.send("third").state.queue.map(({ commandId }) => commandId)).toEqual(["first", "third"]);
});
