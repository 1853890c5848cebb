import type { HostStep, Trait } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";

/** With the root, this many tasks fit the slots and the width that the page on drivers asks a host to have. */
const MAX_TASKS = 4;
export const ROOT = "a1";
/** The index that chooses the agent that was created last. */
const NEWEST = -1;

/** A move makes its steps once it is known which agents the tree has at that point. */
export type Move = (tree: TreeSoFar) => HostStep[];

/** The agents so far, and which of them probably hold a turn. A wrong guess costs only a step that does nothing. */
export class TreeSoFar {
  readonly all = [ROOT];
  readonly parents = new Map<string, string>();
  holding = [ROOT];

  get hasRoom(): boolean {
    return this.all.length <= MAX_TASKS;
  }

  any(choice: number): string {
    return this.all.at(choice % this.all.length) ?? ROOT;
  }

  /** Chooses a task, or the root if there is no task yet. */
  task(choice: number): string {
    return this.all.slice(1).at(choice % (this.all.length - 1)) ?? ROOT;
  }

  ancestors(agent: string): string[] {
    const parent = this.parents.get(agent);
    return parent === undefined ? [] : [parent, ...this.ancestors(parent)];
  }

  holder(choice: number): string {
    return this.holding.at(choice % this.holding.length) ?? ROOT;
  }

  /** Adds a task, and returns its name. */
  add(parent: string, holds: boolean): string {
    const name = `t${this.all.length}`;
    this.all.push(name);
    this.parents.set(name, parent);
    if (holds) this.holding.push(name);
    return name;
  }

  release(agent: string): string {
    this.holding = this.holding.filter((name) => name !== agent);
    return agent;
  }
}

const newest = fc.constant(NEWEST);
const oldest = fc.constant(0);
const choice = weighted([1, newest], [1, fc.nat(59)]);
const holds = fc.constant("hold" as const);
const repeat = sometimes(3, fc.constantFrom("at-once" as const, "after-reply" as const));
const unacknowledged = sometimes(3, fc.constant(true));
export const denied_tools = sometimes(2, fc.subarray(["shell", "write", "fetch"], { minLength: 1 }));
export const sibling_policy = sometimes(2, fc.constant("cancel-siblings" as const));
export const traits = sometimes(3, fc.constant<Trait[]>(["steerable"]));

/** A move that spawns a task. With a `plainOnceIn` of 0, only the tree's limits can make the host refuse it. */
function delegation(
  from: fc.Arbitrary<number>,
  act: fc.Arbitrary<"hold" | "fail" | undefined>,
  plainOnceIn = 0,
): fc.Arbitrary<Move> {
  const flawed = plainOnceIn > 0;
  return fc
    .record({
      from,
      act,
      traits: flawed ? weighted<Trait[] | undefined>([plainOnceIn - 1, traits], [1, fc.constant(["plain"])]) : traits,
      ask: sometimes(2, fc.record({ denied_tools, token_budget: sometimes(2, fc.integer({ min: 1, max: 800 })) })),
      unlisted: sometimes(8, fc.constant(flawed || undefined)),
      denied_tools,
      sibling_policy,
      repeat,
    })
    .map(({ from, ...options }) => (tree) => {
      if (!tree.hasRoom) return [];
      const parent = tree.holder(from);
      const stays = options.act === "hold" && !options.unlisted && !options.traits?.includes("plain");
      return [{ do: "delegate", parent, agent: tree.add(parent, stays), ...options }];
    });
}

/** The parent waits for the task that the move has spawned or ended. */
function collected(move: fc.Arbitrary<Move>): fc.Arbitrary<Move> {
  return fc.tuple(move, unacknowledged).map(([make, unacknowledged]) => (tree) => {
    const steps = make(tree);
    const [task] = steps.flatMap((step) => ("agent" in step && step.agent) || []);
    const agent = tree.parents.get(task ?? "");
    return agent === undefined ? steps : [...steps, { do: "request", agent, type: "task.wait", task, unacknowledged }];
  });
}

const inOrder = (...moves: fc.Arbitrary<Move>[]): fc.Arbitrary<Move> =>
  fc.tuple(...moves).map((makers) => (tree) => makers.flatMap((make) => make(tree)));

const ending = (kind: fc.Arbitrary<"release" | "fail" | "crash">, whose = choice): fc.Arbitrary<Move> =>
  fc.tuple(kind, whose).map(([what, who]) => (tree) => [{ do: what, agent: tree.release(tree.holder(who)) }]);

const endingAllTurns = (...steps: HostStep[]): fc.Arbitrary<Move> =>
  fc.constant((tree) => {
    tree.holding = [];
    return steps;
  });

const request = (...types: (HostStep & { do: "request" })["type"][]): fc.Arbitrary<Move> =>
  fc
    .record({ from: fc.nat(59), about: choice, type: fc.constantFrom(...types), unacknowledged, repeat })
    .map(({ from, about, ...options }) => (tree) => {
      const [agent, task] = [tree.holder(from), tree.any(about)];
      return [{ do: "request", agent, task: task === agent ? undefined : task, ...options }];
    });

/** A request that the host must serve: about a task, from one of its ancestors that holds a turn. */
const ofDescendant = (...types: ("task.send" | "task.cancel")[]): fc.Arbitrary<Move> =>
  fc
    .record({ from: fc.nat(59), about: choice, type: fc.constantFrom(...types), repeat })
    .map(({ from, about, ...options }) => (tree) => {
      const task = tree.task(about);
      const above = tree.ancestors(task).filter((name) => tree.holding.includes(name));
      const agent = above[from % above.length];
      return agent === undefined ? [] : [{ do: "request", agent, task, ...options }];
    });

const widen = delegation(oldest, holds);
const deepen = delegation(newest, holds);
const anyEnd = ending(fc.constantFrom("release", "release", "fail", "crash"));

/** What can happen in a tree. */
export const MOVES = {
  delegate: delegation(choice, holds, 20),
  widen,
  deepen,
  quickTask: collected(delegation(choice, fc.constantFrom(undefined, undefined, "fail"), 4)),
  quickRootTask: collected(delegation(oldest, fc.constant(undefined))),
  forget: delegation(choice, fc.constantFrom(undefined, "fail"), 20),
  /** A task that can enforce no policy, and has none but what it inherits. */
  withoutPolicy: choice.map((who) => (tree) => {
    const parent = tree.holder(who);
    return tree.hasRoom ? [{ do: "delegate", parent, agent: tree.add(parent, false), traits: ["plain"] }] : [];
  }),
  failingSibling: inOrder(widen, widen, ending(fc.constantFrom("fail", "crash"), newest)),
  ask: request("task.wait", "task.cancel", "task.send", "task.list"),
  listTasks: fc.constant<Move>((tree) => tree.holding.map((agent) => ({ do: "request", agent, type: "task.list" }))),
  tell: ofDescendant("task.send"),
  cancelTask: ofDescendant("task.cancel"),
  spend: fc.tuple(choice, fc.integer({ min: 10, max: 300 })).map(
    ([who, tokens]): Move =>
      (tree) => [{ do: "spend", agent: tree.holder(who), tokens }],
  ),
  end: anyEnd,
  collect: collected(anyEnd),
  cancel: weighted<Move>(
    [3, endingAllTurns({ do: "cancel", agent: ROOT })],
    [1, endingAllTurns({ do: "stop", agent: ROOT })],
    [1, request("task.cancel")],
    [
      2,
      choice.map((who) => (tree) => {
        const parent = tree.holder(who);
        const late: HostStep[] = tree.hasRoom
          ? [{ do: "delegate", parent, agent: tree.add(parent, false), act: "hold", on_cancel: true }]
          : [];
        tree.holding = [];
        return [...late, { do: "cancel", agent: ROOT }];
      }),
    ],
  ),
  nextTurn: fc.constant<Move>(() => [
    { do: "release", agent: ROOT },
    { do: "send", agent: ROOT, act: "hold" },
  ]),
  kill: fc.oneof(endingAllTurns({ do: "kill" }), endingAllTurns({ do: "release", agent: ROOT }, { do: "kill" })),
} satisfies Record<string, fc.Arbitrary<Move>>;
