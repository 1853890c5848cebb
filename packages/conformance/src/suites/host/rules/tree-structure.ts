import { fieldsOf, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { HostState, Member, Request } from "../tracking/state.js";
import {
  acceptance,
  ancestorsOf,
  continuations,
  isForeign,
  isRefused,
  isWorking,
  listOf,
  siblingsOf,
  subtreeOf,
  takenAt,
} from "../tracking/tree.js";
import { mayBeEnded } from "../tracking/tree-cuts.js";
import { hostRules } from "./rule.js";
import { ask, quickTask, ROOT, root, task } from "./steps.js";
import { replyObligation } from "./tree-obligations.js";
import { type Bound, enforces, isUnexplained } from "./tree-refusals.js";

/** Whether the host can't have taken this task to have ended. */
function isLive(state: HostState, member: Member, now: Line): boolean {
  const working = member.turns.length === 0 || isWorking(state, member);
  return acceptance(member.spawn) !== undefined && working && !mayBeEnded(state, member, now);
}

function rosterOf({ turn }: Request): unknown[] {
  return listOf(turn.payload.delegates).map((entry) => fieldsOf(entry).name);
}

const ROSTER: Bound = {
  code: "not_in_roster",
  what: "an agent outside the roster",
  isPast: (_, { agent }, { turn }) => !turn.member.definition.delegates?.includes(agent.name),
  // A host may show no roster to an agent that is at one of its limits.
  mayBePast: ({ limits }, { agent }, request) =>
    !rosterOf(request).includes(agent.name) &&
    (request.turn.member.spawn !== undefined || Object.keys(limits).length > 0),
};

const DEPTH: Bound = {
  code: "depth_exceeded",
  what: "a task past max_depth",
  isPast: ({ limits }, member) => ancestorsOf(member).length > (limits.max_depth ?? Infinity),
  mayBePast: ({ limits }) => limits.max_depth === undefined,
};

const WIDTH: Bound = {
  code: "width_exceeded",
  what: "a task past max_children",
  isPast: (state, member, _, now) =>
    siblingsOf(member).filter((other) => isLive(state, other, now)).length >= (state.limits.max_children ?? Infinity),
  mayBePast: ({ limits }, member, { line }) =>
    siblingsOf(member).filter(
      (other) => (takenAt(other)?.number ?? Infinity) > line.number || continuations(other).length > 0,
    ).length >= (limits.max_children ?? 0),
};

const othersOf = (member: Member): Member[] =>
  subtreeOf(ancestorsOf(member).at(-1) ?? member).filter((other) => other !== member);

const SIZE: Bound = {
  code: "tree_exceeded",
  what: "a task past max_tree_size",
  isPast: ({ limits }, member) =>
    othersOf(member).filter(({ spawn }) => spawn === undefined || acceptance(spawn)).length >=
    (limits.max_tree_size ?? Infinity),
  mayBePast: ({ limits }, member) => othersOf(member).length >= (limits.max_tree_size ?? 0),
};

const BOUNDS = [ROSTER, DEPTH, WIDTH, SIZE];

/** The rules on the shape of a tree, and on which agents may reach which. */
export const treeStructureRules = hostRules(
  {
    id: "tree:roster",
    level: "MUST",
    feature: "delegate",
    text: "A turn is told its agent's roster in `delegates`. A spawn from the roster is accepted. Any other is refused as `not_in_roster`, with a message that lists the roster, and starts nothing.",
    hint: "Look the name up in the roster of the agent that asks, not among all definitions, before you create anything.",
    unseen: "No agent asked for one outside its roster.",
    scenarios: [
      {
        steps: [
          ROOT,
          task("a1", "t1"),
          quickTask("a1", "t2", { unlisted: true }),
          quickTask("t1", "t3", { unlisted: true }),
        ],
      },
    ],
    check(c) {
      const bound = enforces(c, ROSTER, BOUNDS);
      return {
        turnGiven(fact) {
          const { member, payload, delivery } = fact.turn;
          const listed = (entry: unknown): boolean =>
            member.definition.delegates?.includes(String(fieldsOf(entry).name)) ?? false;
          if (!listOf(payload.delegates).every(listed))
            c.violate("Expected delegates to name only the agents of this one's roster.", delivery.line);
          bound.turnGiven(fact);
        },
        replied(fact) {
          const { request, reply } = fact;
          const { type, turn, line, payload } = request;
          if (type !== "task.spawn") return;
          const roster = turn.member.definition.delegates ?? [];
          const message = textOf(reply.error.message) ?? "";
          bound.replied(fact);
          if (!isRefused(request) && !rosterOf(request).includes(payload.agent))
            c.violate("Expected the turn to have been told of this agent in delegates.", turn.delivery.line, [
              line,
              reply.line,
            ]);
          else if (reply.error.code === ROSTER.code && !roster.includes(String(payload.agent))) {
            if (!rosterOf(request).every((name) => message.includes(String(name))))
              c.violateAndContinue("Expected the message to list the roster.", reply.line, [line]);
          } else if (c.state.limits.max_running === undefined && isUnexplained(c.state, request, reply))
            c.violate("Expected this spawn to be accepted: nothing stood against it.", reply.line, [line]);
        },
      };
    },
  },
  {
    id: "tree:depth",
    level: "MUST",
    feature: "delegate",
    text: "A spawn that would make a tree deeper than the host's limit is refused as `depth_exceeded`, and starts nothing. One that reaches the limit is not.",
    hint: "Store each agent's depth, with 0 for a root, and refuse a child whose depth would be above the limit.",
    unseen: "No spawn was past max_depth.",
    scenarios: [{ limits: { max_depth: 2 }, steps: [ROOT, task("a1", "t1"), task("t1", "t2"), quickTask("t2", "t3")] }],
    check: (c) => enforces(c, DEPTH, BOUNDS),
  },
  {
    id: "tree:width",
    level: "MUST",
    feature: "delegate",
    text: "A spawn that would give a parent more live tasks than the host's limit is refused as `width_exceeded`, and starts nothing. A task that has ended doesn't count.",
    hint: "Count the parent's tasks that have not ended, queued ones too, in the same step that creates the new one.",
    unseen: "No spawn was past max_children.",
    scenarios: [
      {
        limits: { max_children: 2 },
        steps: [
          ROOT,
          quickTask("a1", "t1"),
          ask("a1", "wait", "t1"),
          task("a1", "t2"),
          task("a1", "t3"),
          quickTask("a1", "t4"),
        ],
      },
      { limits: { max_children: 1, max_running: 1 }, steps: [ROOT, quickTask("a1", "t1"), quickTask("a1", "t2")] },
    ],
    check: (c) => enforces(c, WIDTH, BOUNDS),
  },
  {
    id: "tree:size",
    level: "MUST",
    feature: "delegate",
    text: "A spawn that would make a tree larger than the host's limit is refused as `tree_exceeded`, and starts nothing. The root counts, and so does every task that has ended.",
    hint: "Keep the count with the root, and never lower it.",
    unseen: "No spawn was past max_tree_size.",
    scenarios: [
      {
        limits: { max_tree_size: 3 },
        steps: [ROOT, quickTask("a1", "t1"), ask("a1", "wait", "t1"), task("a1", "t2"), quickTask("t2", "t3")],
      },
    ],
    check: (c) => enforces(c, SIZE, BOUNDS),
  },
  {
    id: "tree:own-descendants-only",
    level: "MUST",
    feature: "delegate",
    text: "An agent can message, wait for and cancel each of its descendants, and `task.list` shows them all. A request that names any other agent is refused as `not_your_task`, and changes nothing.",
    hint: "Walk up from the task that is named, and go on only if you meet the agent that asks. Being of one tree is not enough.",
    unseen: "No agent named one that is not below it.",
    scenarios: [
      {
        steps: [
          ROOT,
          task("a1", "t1"),
          task("a1", "t2"),
          task("t1", "t3"),
          ...(["cancel", "send", "wait"] as const).map((type) => ask("t1", type, "t2")),
          ask("t3", "cancel", "t1"),
          ask("t1", "wait", "t1"),
          ask("t1", "cancel", "a1"),
          ask("t1", "list"),
          ask("a1", "list"),
          ask("a1", "send", "t3"),
          ask("a1", "cancel", "t3"),
        ],
      },
      { steps: [ROOT, task("a1", "t1"), root({ agent: "a2" }), ask("a2", "cancel", "t1"), ask("a2", "list")] },
    ],
    check: (c) => ({
      requested({ request }) {
        if (!isForeign(request)) return;
        c.addSuspect(undefined);
        c.expect(replyObligation(c.state, request));
      },
      replied({ request, reply }) {
        const { type, turn, line } = request;
        const { code } = reply.error;
        if (type === "task.list" && reply.result !== undefined) {
          const listed = listOf(reply.result.tasks).map((entry) => fieldsOf(entry).task_id);
          const below = subtreeOf(turn.member).slice(1);
          const others = [...c.state.members.values()].filter((member) => !below.includes(member));
          const known = below.filter(({ spawn }) => (acceptance(spawn)?.number ?? Infinity) < line.number);
          if (others.some(({ id }) => id && listed.includes(id)) || known.some(({ id }) => !listed.includes(id)))
            c.violate("Expected the list to have each of the agent's descendants, and no other agent.", reply.line, [
              line,
            ]);
        } else if (!isForeign(request)) {
          if (code === "not_your_task")
            c.violate("Expected the agent to reach its own descendant.", reply.line, [line]);
        } else if (code === "not_your_task") c.hold();
        else if (
          !isRefused(request) ||
          !(turn.cancel ?? turn.delivery.result ?? mayBeEnded(c.state, turn.member, reply.line))
        )
          c.violate("Expected not_your_task: that agent is not below this one.", reply.line, [line]);
      },
      cut({ turn: { member }, line }) {
        const foreign = [member, ...ancestorsOf(member)].flatMap(({ namedBy }) => namedBy).find(isForeign);
        if (foreign !== undefined && !mayBeEnded(c.state, member, line))
          c.violate("Expected this turn to go on: the request came from no ancestor.", line, [foreign.line], {
            also: ["tree:cancel-cascades"],
          });
      },
      messageTaken({ request, line }) {
        if (isForeign(request))
          c.violate("Expected no message from an agent that is no ancestor.", line, [request.line]);
      },
      handed({ handover: { task: other, to, line } }) {
        if (!ancestorsOf(other).includes(to.member))
          c.violate("Expected an agent to get only the outcomes of its descendants.", line, [other.spawn?.line]);
      },
    }),
  },
);
