import type { HostStep, Trait } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../live/arbitraries.js";

/** With the root, no more than a host must be set up to run at once, and for one parent. */
const MAX_TASKS = 4;
export const ROOT = "a1";
/** As a choice among agents, the one that came last. */
const NEWEST = -1;

/** Steps, once it is known which agents there are. */
export type Move = (cast: Cast) => HostStep[];

/** The agents so far, and which of them probably hold a turn. A wrong guess costs only a step that does nothing. */
export class Cast {
  readonly all = [ROOT];
  readonly parents = new Map<string, string>();
  holding = [ROOT];

  any(choice: number): string {
    return this.all.at(choice % this.all.length) ?? ROOT;
  }

  holder(choice: number): string {
    return this.holding.at(choice % this.holding.length) ?? ROOT;
  }

  /** Returns its name. */
  add(parent: string, holds: boolean): string {
    const name = `t${this.all.length}`;
    this.all.push(name);
    this.parents.set(name, parent);
    if (holds) this.holding.push(name);
    return name;
  }

  letGo(agent: string): string {
    this.holding = this.holding.filter((name) => name !== agent);
    return agent;
  }
}

const choice = weighted([1, fc.constant(NEWEST)], [1, fc.nat(59)]);
const repeat = sometimes(3, fc.constantFrom("at-once" as const, "after-reply" as const));
const unacknowledged = sometimes(3, fc.constant(true));
export const denied_tools = sometimes(2, fc.subarray(["shell", "write", "fetch"], { minLength: 1 }));
export const sibling_policy = sometimes(2, fc.constant("cancel-siblings" as const));
export const traits = sometimes(3, fc.constant<Trait[]>(["steerable"]));

function delegation(act: fc.Arbitrary<"hold" | "fail" | undefined>, plainOnceIn: number): fc.Arbitrary<Move> {
  return fc
    .record({
      from: choice,
      act,
      traits: weighted<Trait[] | undefined>([plainOnceIn - 1, traits], [1, fc.constant(["plain"])]),
      ask: sometimes(2, fc.record({ denied_tools, token_budget: sometimes(2, fc.integer({ min: 1, max: 800 })) })),
      unlisted: sometimes(12, fc.constant(true)),
      denied_tools,
      sibling_policy,
      repeat,
    })
    .map(({ from, ...options }) => (cast) => {
      if (cast.all.length > MAX_TASKS) return [];
      const parent = cast.holder(from);
      const holds = options.act === "hold" && !options.unlisted && !options.traits?.includes("plain");
      return [{ do: "delegate", parent, agent: cast.add(parent, holds), ...options }];
    });
}

/** The parent waits for the task that the move has spawned or ended. */
function collected(move: fc.Arbitrary<Move>): fc.Arbitrary<Move> {
  return fc.tuple(move, unacknowledged).map(([make, unacknowledged]) => (cast) => {
    const steps = make(cast);
    const [task] = steps.flatMap((step) => ("agent" in step && step.agent) || []);
    const agent = cast.parents.get(task ?? "");
    return agent === undefined ? steps : [...steps, { do: "request", agent, type: "task.wait", task, unacknowledged }];
  });
}

const ending = (kind: fc.Arbitrary<"release" | "fail" | "crash">): fc.Arbitrary<Move> =>
  fc.tuple(kind, choice).map(([what, who]) => (cast) => [{ do: what, agent: cast.letGo(cast.holder(who)) }]);

const emptying = (...steps: HostStep[]): fc.Arbitrary<Move> =>
  fc.constant((cast) => {
    cast.holding = [];
    return steps;
  });

const request = (...types: (HostStep & { do: "request" })["type"][]): fc.Arbitrary<Move> =>
  fc
    .record({ from: fc.nat(59), about: choice, type: fc.constantFrom(...types), unacknowledged, repeat })
    .map(({ from, about, ...options }) => (cast) => {
      const [agent, task] = [cast.holder(from), cast.any(about)];
      return [{ do: "request", agent, task: task === agent ? undefined : task, ...options }];
    });

const anyEnd = ending(fc.constantFrom("release", "release", "fail", "crash"));

/** What can happen in a tree. */
export const MOVES = {
  delegate: delegation(fc.constant("hold"), 20),
  errand: collected(delegation(fc.constantFrom(undefined, undefined, "fail"), 4)),
  forget: delegation(fc.constantFrom(undefined, "fail"), 20),
  ask: request("task.wait", "task.cancel", "task.send", "task.list"),
  tell: request("task.send"),
  spend: fc.tuple(choice, fc.integer({ min: 10, max: 300 })).map(
    ([who, tokens]): Move =>
      (cast) => [{ do: "spend", agent: cast.holder(who), tokens }],
  ),
  end: anyEnd,
  collect: collected(anyEnd),
  cancel: weighted<Move>(
    [3, emptying({ do: "cancel", agent: ROOT })],
    [1, emptying({ do: "stop", agent: ROOT })],
    [3, request("task.cancel")],
    [
      2,
      choice.map((who) => (cast) => {
        const parent = cast.holder(who);
        const room = cast.all.length <= MAX_TASKS;
        const late: HostStep[] = room
          ? [{ do: "delegate", parent, agent: cast.add(parent, false), act: "hold", on_cancel: true }]
          : [];
        cast.holding = [];
        return [...late, { do: "cancel", agent: ROOT }];
      }),
    ],
  ),
  nextTurn: fc.constant<Move>(() => [
    { do: "release", agent: ROOT },
    { do: "send", agent: ROOT, act: "hold" },
  ]),
  kill: fc.oneof(emptying({ do: "kill" }), emptying({ do: "release", agent: ROOT }, { do: "kill" })),
} satisfies Record<string, fc.Arbitrary<Move>>;
