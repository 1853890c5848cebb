import { isCount } from "@turnwire/protocol";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { mayHaveRunOut } from "../tracking/giving-up.js";
import type { Member, Reply, Request, Turn } from "../tracking/state.js";
import {
  acceptance,
  continuations,
  deniesOf,
  isBudgeted,
  isRefused,
  lacksPolicy,
  listOf,
  parentOf,
  takenAt,
} from "../tracking/tree.js";
import { mayBeEnded } from "../tracking/tree-cuts.js";
import { budgetRange, type Range } from "../tracking/tree-tokens.js";
import { type HostChecker, hostRules } from "./rule.js";
import { ask, CRASH, HOLD, KILL, on, quickTask, RELEASE, ROOT, root, SEND, spend, task } from "./steps.js";
import { hasLostWorker } from "./tree-obligations.js";

/** How many usage reports a scenario sends. That exposes a host which counts them against a lower limit on requests. */
const REPORTS = 100;

function hasPolicy(member: Member): boolean {
  return deniesOf(member).length > 0 || isBudgeted(member);
}

/** Judges a number of tokens that the host gave, and returns whether it is in its range. */
function judgeTokens(c: HostChecker, what: string, given: unknown, range: Range, line: Line, context: Line[]): boolean {
  const { least, most } = range;
  if (isCount(given) && given >= least && given <= most) return true;
  // A host that runs a lost turn again has not settled it.
  const also = hasLostWorker(c.state) ? ["delivery:once"] : [];
  const expected = least === most ? `${most}` : `from ${least} to ${most}`;
  c.violate(`Expected ${what} to be ${expected}, but it is ${isCount(given) ? given : "missing"}.`, line, context, {
    also,
  });
  return false;
}

/** The lines that explain a member's budget: the replies that granted tokens, and the results that spent them. */
function accountOf({ spawn, tasks, turns }: Member): Line[] {
  const ends = [...turns, ...tasks.flatMap((other) => other.turns)].map(
    ({ delivery: { result, worker } }) => result?.line ?? worker.exit,
  );
  return [acceptance(spawn), ...tasks.map((other) => acceptance(other.spawn)), ...ends].filter(
    (line) => line !== undefined,
  );
}

function judgeTurnBudget(c: HostChecker, turn: Turn): void {
  const { member, delivery, payload, capabilities } = turn;
  const { line, prompt } = delivery;
  if (member.grant === undefined || !capabilities.includes("policy") || delivery.worker.life < c.state.life) return;
  if (isMetered(turn)) return;
  judgeNewGrant(c, turn);
  const range =
    member.turns[0] === turn
      ? { least: member.grant, most: member.grant }
      : budgetRange(c.state, turn, prompt?.request ?? member.agent.created ?? line, line);
  const right = judgeTokens(
    c,
    "the turn's token_budget",
    fieldsOf(payload.policy).token_budget,
    range,
    line,
    accountOf(member),
  );
  if (right && range.least === range.most && member.tasks.some(({ handovers }) => handovers.length > 0)) c.hold();
}

/** A task that its parent continues gets a new grant. No reply names it, so it shows only in the task's turn. */
function judgeNewGrant(c: HostChecker, { member, text, payload, delivery }: Turn): void {
  const message = continuations(member).find((request) => text.includes(String(request.payload.text)));
  const parent = parentOf(member);
  if (message === undefined || message.turn.member !== parent || parent.grant === undefined) return;
  const hadEnded = (takenAt(member)?.number ?? Infinity) < message.line.number && continuations(member)[0] === message;
  if (!hadEnded || continuations(parent).length > 0) return;
  const { input_tokens: input = 0, output_tokens: output = 0 } = fieldsOf(message.payload.usage);
  const most = Math.ceil((parent.grant - Number(input) - Number(output)) / 2);
  const given = fieldsOf(payload.policy).token_budget;
  judgeTokens(c, "the continued task's token_budget", given, { least: 1, most }, delivery.line, [message.line]);
}

/** The host may move the tokens of such a turn at any time. */
function isMetered({ capabilities }: Turn): boolean {
  return capabilities.includes("meter");
}

function judgeGrant(c: HostChecker, request: Request, child: Member, reply: Reply): void {
  const { turn, line, left, payload } = request;
  const asked = isCount(payload.token_budget) ? payload.token_budget : Infinity;
  const { grant = 0 } = child;
  // The new task is charged already, and a host may hold tokens that came back until the parent's next turn.
  const mostLeft = budgetRange(c.state, turn, line, reply.line).most + grant - turn.used;
  const range = {
    least: Math.min(asked, left === undefined ? Infinity : Math.floor(left / 2)),
    most: Math.min(asked, left === undefined ? Infinity : Math.ceil(mostLeft / 2)),
  };
  const context = [turn.delivery.line, line, ...accountOf(turn.member)];
  if (!judgeTokens(c, "the task's token_budget", reply.result?.token_budget, range, reply.line, context)) return;
  if (child.turns[0] !== undefined) judgeTurnBudget(c, child.turns[0]);
}

/** The rules on the deny lists and budgets that a tree passes down. */
export const treePolicyRules = hostRules(
  {
    id: "tree:deny-inherited",
    level: "MUST",
    feature: "delegate",
    text: "Each turn of an agent is denied the tools that its definition, its spawn and those of all its ancestors deny. That holds after a follow-up and a restart.",
    hint: "Store the union with the agent when you create it, and put it in the policy of every turn.start.",
    unseen: "No task had an ancestor with a deny list.",
    scenarios: [
      {
        steps: [
          root({ denied_tools: ["shell"] }),
          task("a1", "t1", { denied_tools: ["write"], ask: { denied_tools: ["fetch"] } }),
          task("t1", "t2", { ask: { denied_tools: [] } }),
          ask("t1", "send", "t2"),
          on("t2", "crash"),
          ask("a1", "send", "t1"),
        ],
      },
      {
        steps: [
          root({ denied_tools: ["shell"] }),
          task("a1", "t1", { ask: { denied_tools: ["fetch"] } }),
          ask("a1", "send", "t1"),
          RELEASE,
          KILL,
          HOLD,
          quickTask("a1", "t2"),
        ],
      },
    ],
    check: (c) => ({
      turnGiven({ turn: { member, payload, delivery, capabilities } }) {
        if (!capabilities.includes("policy")) return;
        const given = listOf(fieldsOf(payload.policy).denied_tools);
        const missing = deniesOf(member).filter((name) => !given.includes(name));
        const parent = parentOf(member);
        // The names are the kit's own, so they may be quoted.
        if (missing.length > 0)
          c.violate(`Expected denied_tools to have ${missing.join(", ")}.`, delivery.line, [
            member.spawn?.turn.delivery.line,
            member.agent.created,
          ]);
        else if (parent !== undefined && deniesOf(parent).length > 0) c.hold();
      },
    }),
  },
  {
    id: "tree:fails-closed",
    level: "MUST",
    feature: "delegate",
    text: "An agent that has denied tools or a token budget never gets a prompt on a worker that doesn't list `policy`. Its spawn is refused, or its task fails.",
    hint: "Compare the capabilities in each agent.ready with the agent's whole policy, inherited parts included, before the first turn.start.",
    unseen: "No task with a policy had a worker without the capability.",
    scenarios: [
      {
        steps: [
          root({ denied_tools: ["shell"] }),
          quickTask("a1", "t1", { traits: ["plain"] }),
          ask("a1", "wait", "t1"),
        ],
      },
      {
        steps: [
          ROOT,
          quickTask("a1", "t1", { traits: ["plain"], ask: { token_budget: 100 } }),
          ask("a1", "wait", "t1"),
        ],
      },
    ],
    check: (c) => ({
      turnGiven({ turn: { member, delivery, capabilities } }) {
        if (capabilities.includes("policy") || !hasPolicy(member)) return;
        const detail = "Expected no prompt for a worker that has not listed policy, since this agent has one.";
        c.violate(detail, delivery.line, [member.agent.created, delivery.worker.ready], {
          also: ["delivery:only-when-idle"],
        });
      },
      replied({ request: { type, task: child, replies } }) {
        if (type === "task.spawn" && child && !replies[0]?.result && lacksPolicy(child) && hasPolicy(child)) c.hold();
      },
      handed({ handover: { task: child, outcome, line } }) {
        if (!lacksPolicy(child) || !hasPolicy(child)) return;
        const parent = parentOf(child);
        const otherwiseEnded =
          child.namedBy.some(({ type }) => type === "task.cancel") ||
          parent?.definition.sibling_policy === "cancel-siblings";
        if (outcome.status === "failed") c.hold();
        else if (outcome.status === "succeeded" || !(otherwiseEnded || (parent && mayBeEnded(c.state, parent, line))))
          c.violate("Expected the task to fail, since its worker can't obey its policy.", line, [
            child.agent.workers[0]?.ready,
          ]);
      },
    }),
  },
  {
    id: "tree:budget-conserved",
    level: "MUST",
    feature: "delegate",
    text: "A task gets the smaller of what was asked and half of what its parent has left, and the parent's budget shrinks by that at once. What the task is known not to have spent returns once, by the parent's next turn. A task that is continued gets a new grant in the same way. A lost worker without `meter` forfeits what it had not accounted for.",
    hint: "Keep spent, reserved and free for each agent. Take the usage in task.spawn into account, count input and output, and settle a task in the step that ends it.",
    unseen: "No parent had another turn after a task with a budget had ended.",
    scenarios: [
      {
        steps: [
          root({ token_budget: 1000 }),
          spend("a1", 200),
          task("a1", "t1", { ask: { token_budget: 900 }, repeat: "after-reply" }),
          spend("t1", 100),
          task("t1", "t2", { ask: { token_budget: 60 } }),
          spend("t2", 20),
          on("t2", "release"),
          on("t1", "release"),
          ask("a1", "wait", "t1"),
          RELEASE,
          HOLD,
          task("a1", "t3"),
          spend("t3", 10),
          on("t3", "crash"),
          ask("a1", "wait", "t3"),
          RELEASE,
          SEND,
        ],
      },
      {
        steps: [root({ token_budget: 1000 }), spend("a1", 200), task("a1", "t1"), RELEASE, HOLD, quickTask("a1", "t2")],
      },
      {
        steps: [
          root({ token_budget: 1000 }),
          quickTask("a1", "t1"),
          ask("a1", "wait", "t1"),
          spend("a1", 200),
          ask("a1", "send", "t1"),
        ],
      },
      { steps: [root({ token_budget: 1000 }), spend("a1", 200), RELEASE, KILL, HOLD, quickTask("a1", "t1")] },
    ],
    check: (c) => ({
      turnGiven: ({ turn }) => judgeTurnBudget(c, turn),
      replied({ request, reply }) {
        const { type, turn, task: child, line, left } = request;
        if (turn.delivery.worker.life < c.state.life || turn.delivery.result || isMetered(turn)) return;
        const spawned = type === "task.spawn" && !isRefused(request) ? child : undefined;
        if (spawned !== undefined && isBudgeted(spawned) && isBudgeted(turn.member) === (left !== undefined))
          judgeGrant(c, request, spawned, reply);
        if (reply.error.code === "budget_exhausted" && (left ?? Infinity) >= 2)
          c.violate("Expected this spawn to be accepted: the turn had tokens to give.", reply.line, [
            turn.delivery.line,
            line,
          ]);
        if (turn.budget === undefined || turn.member.grant === undefined || (reply.budget ?? spawned) === undefined)
          return;
        const { most } = budgetRange(c.state, turn, line, reply.line);
        const mayHaveGranted = turn.member.tasks.some((task) => continuations(task).length > 0);
        const range = { least: mayHaveGranted ? 0 : turn.budget - (spawned?.grant ?? 0), most };
        judgeTokens(c, "the token_budget that remains", reply.budget, range, reply.line, [
          turn.delivery.line,
          line,
          ...accountOf(turn.member),
        ]);
      },
    }),
  },
  {
    id: "tree:metered-loss",
    level: "MUST",
    feature: "meter",
    text: "A host accepts every `usage.report` of a metered turn, however many there are. If the worker is lost, the host charges the turn what it reported, and at most one model call more.",
    hint: "Store the usage of each report before you reply, and leave reports out of your count of requests. Charge a lost turn that usage, and the size of its last call.",
    unseen: "No turn followed a metered turn that was lost.",
    scenarios: [
      {
        steps: [root({ traits: ["meter"], token_budget: 5000 }), ...Array(REPORTS).fill(spend("a1", 10)), CRASH, SEND],
      },
    ],
    check: (c) => ({
      replied({ request, reply }) {
        if (
          request.type === "usage.report" &&
          isRefused(request) &&
          !(request.turn.cancel ?? request.turn.delivery.result)
        )
          c.violate("Expected this report to be accepted.", reply.line, [request.line]);
      },
      turnGiven({ turn }) {
        const { grant, turns, tasks, spawn } = turn.member;
        if (!isMetered(turn) || grant === undefined || spawn || tasks.length > 0 || c.state.life > 0) return;
        const earlier = turns.slice(0, -1);
        const lost = earlier.filter(({ delivery }) => delivery.result === undefined);
        const most = earlier.reduce((left, { used }) => left - used, grant);
        // The scenario's model calls are all of one size.
        const least = lost.reduce((left, { used, requests }) => left - Math.ceil(used / (requests.length || 1)), most);
        const ceiling = fieldsOf(turn.payload.policy).token_ceiling;
        const right = judgeTokens(
          c,
          "the turn's token_ceiling",
          ceiling,
          { least, most },
          turn.delivery.line,
          accountOf(turn.member),
        );
        if (right && lost.length > 0) c.hold();
      },
      outcome({ prompt, line }) {
        const [turn] = c.state.members.get(prompt.agent)?.turns ?? [];
        if (!turn || !isMetered(turn) || prompt.deliveries.length > 0 || prompt.withdrawn || prompt.mayBeGivenUp)
          return;
        if (!mayHaveRunOut(c.state, prompt.agent, line))
          c.violate("Expected this prompt to run, since the agent had tokens left.", line, [turn.delivery.worker.exit]);
      },
    }),
  },
);
