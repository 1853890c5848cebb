import type { HostScenario, HostStep, Trait, TreeLimits } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../live/arbitraries.js";
import type { Abilities } from "./abilities.js";

const MAX_STEPS = 16;
/** With the root, no more than a host must be set up to run at once, and for one parent. */
const MAX_TASKS = 4;
const ROOT = "a1";

/** A step, once it is known which agents there are. */
type Move = (cast: Cast) => HostStep | undefined;

/** The agents so far, and which of them probably hold a turn. A wrong guess costs only a step that does nothing. */
class Cast {
  readonly all = [ROOT];
  holding = [ROOT];

  any(choice: number): string {
    return this.all[choice % this.all.length] ?? ROOT;
  }

  holder(choice: number): string {
    return this.holding[choice % this.holding.length] ?? ROOT;
  }

  /** Returns its name. */
  add(holds: boolean): string {
    const name = `t${this.all.length}`;
    this.all.push(name);
    if (holds) this.holding.push(name);
    return name;
  }

  letGo(agent: string): string {
    this.holding = this.holding.filter((name) => name !== agent);
    return agent;
  }
}

const choice = fc.nat(59);
const denied_tools = sometimes(3, fc.subarray(["shell", "write", "fetch"]));
const sibling_policy = sometimes(3, fc.constant("cancel-siblings" as const));
const repeat = sometimes(5, fc.constantFrom("at-once" as const, "after-reply" as const));
const traits = weighted<Trait[] | undefined>([2, fc.constant(undefined)], [1, fc.constant(["steerable"])]);

const delegation = fc
  .record({
    from: choice,
    act: fc.constantFrom("hold" as const, "hold" as const, "hold" as const, "fail" as const, undefined),
    traits: weighted<Trait[] | undefined>([11, traits], [1, fc.constant(["plain"])]),
    ask: sometimes(2, fc.record({ denied_tools, token_budget: sometimes(2, fc.integer({ min: 1, max: 800 })) })),
    unlisted: sometimes(15, fc.constant(true)),
    on_cancel: sometimes(15, fc.constant(true)),
    denied_tools,
    sibling_policy,
    repeat,
  })
  .map(
    ({ from, ...options }): Move =>
      (cast) => {
        if (cast.all.length > MAX_TASKS) return undefined;
        const parent = cast.holder(from);
        return { do: "delegate", parent, agent: cast.add(options.act === "hold"), ...options };
      },
  );

const request = fc
  .record({
    from: choice,
    about: choice,
    type: fc.constantFrom(...(["task.wait", "task.wait", "task.cancel", "task.send", "task.list"] as const)),
    unacknowledged: sometimes(5, fc.constant(true)),
    repeat,
  })
  .map(
    ({ from, about, ...options }): Move =>
      (cast) => {
        const agent = cast.holder(from);
        const task = cast.any(about);
        return { do: "request", agent, task: task === agent ? undefined : task, ...options };
      },
  );

function moves({ features }: Abilities): fc.Arbitrary<Move> {
  const ending = (kind: "release" | "fail" | "crash") =>
    choice.map(
      (who): Move =>
        (cast) => ({ do: kind, agent: cast.letGo(cast.holder(who)) }),
    );
  const spending = fc.tuple(choice, fc.integer({ min: 1, max: 300 })).map(
    ([who, tokens]): Move =>
      (cast) => ({ do: "spend", agent: cast.holder(who), tokens }),
  );
  const emptying = (step: HostStep): fc.Arbitrary<Move> =>
    fc.constant((cast) => {
      cast.holding = [];
      return step;
    });
  const move = weighted<Move>(
    [30, delegation],
    [25, request],
    [10, spending],
    [14, ending("release")],
    [4, ending("fail")],
    [4, ending("crash")],
    [3, emptying({ do: "cancel", agent: ROOT })],
    [1, emptying({ do: "stop", agent: ROOT })],
    [features.includes("durable") ? 4 : 0, emptying({ do: "kill" })],
  );
  return fc.tuple(move, sometimes(4, fc.constant("nothing" as const))).map(([make, wait]) => (cast) => {
    const step = make(cast);
    return step && { ...step, wait };
  });
}

function limits(abilities: Abilities): fc.Arbitrary<TreeLimits | undefined> {
  const tight: TreeLimits[] = [
    { max_running: 1 },
    { max_running: 2 },
    { max_depth: 1 },
    { max_children: 2 },
    { max_tree_size: 3 },
  ];
  const possible = tight.filter((one) => abilities.obstacle({ limits: one, steps: [] }) === undefined);
  return sometimes(2, fc.constantFrom(undefined, ...possible));
}

/** One root, which delegates, and tasks that do too. */
export function treeScenarios(abilities: Abilities): fc.Arbitrary<HostScenario> {
  const token_budget = sometimes(2, fc.integer({ min: 100, max: 2000 }));
  return fc
    .tuple(
      limits(abilities),
      fc.record({ denied_tools, token_budget, sibling_policy, traits }),
      delegation,
      fc.array(moves(abilities), { minLength: 6, maxLength: MAX_STEPS, size: "max" }),
    )
    .map(([tight, settings, first, rest]) => {
      const cast = new Cast();
      const steps: HostStep[] = [{ do: "spawn", agent: ROOT, act: "hold", ...settings }];
      for (const move of [first, ...rest]) {
        if (cast.holding.length === 0) {
          cast.holding = [ROOT];
          steps.push({ do: "send", agent: ROOT, act: "hold" });
        }
        const step = move(cast);
        if (step !== undefined) steps.push(step);
      }
      return { limits: tight, steps };
    });
}
