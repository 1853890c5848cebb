import type { HostScenario, HostStep, TreeLimits } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sometimes, weighted } from "../../../../engine/arbitraries.js";
import type { Abilities } from "../abilities.js";
import { denied_tools, MOVES, type Move, ROOT, sibling_policy, TreeSoFar, traits } from "./tree-moves.js";

type MoveName = keyof typeof MOVES;

/** What a sequence is mostly about. Every other move has a weight of 1 in it. */
interface Theme {
  weights: Partial<Record<MoveName, number>>;
  /** The moves that the sequence begins with. */
  opening: MoveName[];
  limits: (TreeLimits | undefined)[];
  budgetOnceIn?: number;
}

/** Three generations, with a task beside the middle one. */
const FAMILY: MoveName[] = ["widen", "deepen", "widen"];

const THEMES = {
  tokens: {
    weights: { spend: 10, delegate: 4, withoutPolicy: 6, quickTask: 6, collect: 6, nextTurn: 4, kill: 3 },
    opening: ["spend", "delegate"],
    limits: [undefined],
    budgetOnceIn: 1,
  },
  cancels: {
    weights: { cancel: 12, cancelTask: 8, delegate: 4, end: 4, forget: 3 },
    opening: FAMILY,
    limits: [undefined, undefined, { max_running: 2 }],
  },
  requests: {
    weights: { ask: 18, tell: 12, listTasks: 6, cancelTask: 6, end: 3 },
    opening: FAMILY,
    limits: [undefined],
  },
  outcomes: {
    weights: { quickTask: 6, forget: 4, end: 6, collect: 4, nextTurn: 5, kill: 4, delegate: 3 },
    opening: ["delegate"],
    limits: [undefined, undefined, { max_running: 1 }],
    budgetOnceIn: 2,
  },
  siblings: { weights: { end: 6, collect: 6 }, opening: ["failingSibling", "failingSibling"], limits: [undefined] },
  depth: {
    weights: { delegate: 6, quickTask: 6 },
    opening: ["deepen", "deepen", "deepen"],
    limits: [{ max_depth: 1 }, { max_depth: 2 }],
  },
  width: {
    weights: { widen: 12, quickRootTask: 6 },
    opening: ["quickRootTask", "widen", "widen"],
    limits: [{ max_children: 1 }, { max_children: 2 }, { max_running: 1, max_children: 1 }],
  },
  size: {
    weights: { delegate: 12, quickTask: 6 },
    opening: ["quickRootTask", "delegate"],
    limits: [{ max_tree_size: 2 }, { max_tree_size: 3 }],
  },
} satisfies Record<string, Theme>;

/** The themes with the most ways to go wrong come twice as often as the limits. */
const THEME_ORDER: (keyof typeof THEMES)[] = [
  ...(["tokens", "cancels", "requests", "outcomes", "siblings", "depth", "width"] as const),
  ...(["tokens", "cancels", "requests", "outcomes", "size"] as const),
];

/** For each theme, sequences with one root, which delegates, and tasks that do too. None for a host that can't. */
export function trees(abilities: Abilities): fc.Arbitrary<HostScenario>[] {
  if (!abilities.features.includes("delegate")) return [];
  return THEME_ORDER.map((name) => treesOf(THEMES[name], abilities));
}

function treesOf(
  { weights, opening, limits, budgetOnceIn = 4 }: Theme,
  abilities: Abilities,
): fc.Arbitrary<HostScenario> {
  const names = (Object.keys(MOVES) as MoveName[]).filter(
    (name) => name !== "kill" || abilities.features.includes("durable"),
  );
  const move = weighted<Move>(...names.map((name): [number, fc.Arbitrary<Move>] => [weights[name] ?? 1, MOVES[name]]));
  const withoutWait = fc.tuple(move, sometimes(5, fc.constant("nothing" as const))).map(
    ([make, wait]): Move =>
      (tree) =>
        make(tree).map((step) => ({ ...step, wait })),
  );
  const possible = limits.filter((one) => abilities.obstacle({ limits: one, steps: [] }) === undefined);
  const token_budget = sometimes(budgetOnceIn, fc.integer({ min: 500, max: 2000 }));
  return fc
    .tuple(
      possible.length > 0 ? fc.constantFrom(...possible) : fc.constant(undefined),
      fc.record({ denied_tools, token_budget, sibling_policy, traits }),
      fc.tuple(...opening.map((name) => MOVES[name])),
      fc.array(withoutWait, { minLength: 5, maxLength: 10, size: "max" }),
    )
    .map(([tight, settings, first, rest]) => {
      const tree = new TreeSoFar();
      const steps: HostStep[] = [{ do: "spawn", agent: ROOT, act: "hold", ...settings }];
      for (const make of [...first, ...rest]) {
        if (tree.holding.length === 0) {
          tree.holding = [ROOT];
          steps.push({ do: "send", agent: ROOT, act: "hold" });
        }
        steps.push(...make(tree));
      }
      return { limits: tight, steps };
    });
}
