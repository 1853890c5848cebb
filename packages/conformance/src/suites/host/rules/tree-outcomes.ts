import { isDeepStrictEqual } from "node:util";
import { TRUNCATION_MARKER } from "@turnwire/protocol";
import { type Fields, fieldsOf } from "../../../base/json.js";
import {
  type Handover,
  type HostState,
  hasCrashed,
  isKnown,
  type Member,
  type Reply,
  type Request,
  type Turn,
} from "../tracking/state.js";
import {
  acceptance,
  continuations,
  isAtWork,
  isForeign,
  isRunning,
  listOf,
  parentOf,
  slotsAreFull,
  subtreeOf,
  takenAt,
} from "../tracking/tree.js";
import { hasFailed, mayBeEnded } from "../tracking/tree-cuts.js";
import { type HostChecker, type HostObligation, hostRules } from "./rule.js";
import { ask, HOLD, KILL, on, PAUSE, quickTask, RELEASE, ROOT, root, task } from "./steps.js";
import { launchLimitMs, replyObligation, ruleOfReply } from "./tree-obligations.js";

const WORST_FIRST = ["failed", "canceled", "succeeded"];

/** While the parent runs, a host may keep the outcome for a wait. Once it is idle, the outcome must wake it. */
function noticeObligation(state: HostState, child: Member, { turn, line }: Request): HostObligation {
  const parent = turn.member;
  return {
    from: line,
    expected: "the outcome of this task to reach its parent, which is idle",
    context: () => [child, parent].map(({ turns }) => turns.at(-1)?.delivery.result?.line),
    limitMs: () => launchLimitMs(state),
    met: () => takenAt(child) !== undefined,
    waived: () => mayBeEnded(state, parent, state.latest ?? line) || parent.turns.some(hasFailed),
    // A host may hand outcomes over in batches, but not wait for a sibling that may never end.
    blocked: () =>
      state.down || slotsAreFull(state) || isAtWork(state, child) || parent.turns.some((own) => isRunning(state, own)),
    also: state.life > 0 ? ["recovery:queue-survives"] : [],
  };
}

/** Whether an outcome is that of these turns together: it has the worst status, and a success has all the outputs. */
function covers(outcome: Fields, turns: readonly Turn[]): boolean {
  const results = turns.flatMap(({ delivery }) => delivery.result ?? []);
  const worst = WORST_FIRST.find((status) => results.some((result) => result.status === status));
  if (outcome.status !== worst) return false;
  if (worst !== "succeeded") return true;
  const text = (output: unknown): string => String(output ?? "").replace(/\s/g, "");
  return !turns.some(wasLost) && text(outcome.output) === results.map(({ output }) => text(output)).join("");
}

/** Whether a turn's worker crashed during it, and no later turn ran its prompt again. */
function wasLost(turn: Turn): boolean {
  const { delivery, member, text } = turn;
  const ranAgain = member.turns.slice(member.turns.indexOf(turn) + 1).some((later) => later.text === text);
  return delivery.ack !== undefined && delivery.result === undefined && !ranAgain && hasCrashed(delivery.worker);
}

function judgeOutcome(c: HostChecker, { task: child, outcome, line }: Handover): void {
  const { state } = c;
  const { turns } = child;
  const continued = continuations(child);
  // An outcome can cross the message that continues its task.
  const mayCross = continued.some((request) => (acceptance(request)?.number ?? Infinity) > lastEnd(child));
  const working = subtreeOf(child)
    .flatMap((member) => member.turns)
    .find((turn) => isRunning(state, turn) && !mayBeEnded(state, turn.member, line));
  const mayEnd = mayBeEnded(state, child, line);
  const starts = continued.length > 0 ? [...turns.keys()] : [0];
  const ends = mayEnd || mayCross ? turns.map((_, index) => index + 1) : [turns.length];
  const isTrue = starts.some((start) => ends.some((end) => covers(outcome, turns.slice(start, end))));
  if (working !== undefined && !mayCross)
    c.violate("Expected no outcome while the task, or one below it, is at work.", line, [working.delivery.line]);
  else if (!isTrue && (outcome.status === "succeeded" || !mayEnd))
    c.violate(
      "Expected the worst status of the task's turns, and all their outputs in order.",
      line,
      [turns.findLast(({ delivery }) => delivery.result)?.delivery.result?.line, child.agent.workers.at(-1)?.exit],
      { also: ["delivery:not-lost", "liveness:worker-lost"] },
    );
}

function lastEnd({ turns }: Member): number {
  return turns.findLast(({ delivery }) => delivery.result)?.delivery.result?.line.number ?? 0;
}

/** A wait's reply must have the outcome of each task that has ended and that the agent has not had. */
function judgeWait(c: HostChecker, request: Request, { result, line }: Reply): void {
  if (result === undefined || request.turn.delivery.result || request.turn.cancel) return;
  const { task: named, turn } = request;
  const outcomes = listOf(result.outcomes).map((outcome) => fieldsOf(outcome).task_id);
  const own = turn.member.tasks.filter(({ spawn }) => (acceptance(spawn)?.number ?? Infinity) < request.line.number);
  const replies = turn.requests.flatMap((earlier) => earlier.replies.map((reply) => reply.line));
  const isOutdated = ({ task: child, ack }: Handover): boolean =>
    continuations(child).some(
      (message) =>
        message.line.number > (ack?.number ?? Infinity) &&
        (acceptance(message)?.number ?? Infinity) < request.line.number,
    );
  // An outcome that this turn got and did not acknowledge is due again only once the turn has ended.
  const hadIt = (child: Member): boolean =>
    parentOf(child) === turn.member
      ? child.handovers.some((handover) => (handover.ack ?? replies.includes(handover.line)) && !isOutdated(handover))
      : listOf(result.delivered).includes(child.id);
  const mayBePending = outcomes.length > 0 || mayBeEnded(c.state, turn.member, line);
  const missing = (named ? [named] : own).find(
    (child) =>
      !(outcomes.includes(child.id) || hadIt(child) || (mayBePending && listOf(result.pending).includes(child.id))),
  );
  if (missing !== undefined)
    c.violate("Expected the outcome of each task that was waited for, since the agent has not had it.", line, [
      request.line,
      missing.spawn?.line,
    ]);
}

/** The rules on how the end of a task reaches its parent. */
export const treeOutcomeRules = hostRules(
  {
    id: "tree:outcome-once",
    level: "MUST",
    feature: "delegate",
    text: "When a task has ended, its parent gets its outcome: by a wait, in a steer, or in a follow-up. That has the worst status of its turns since its last outcome, and their outputs in order. A task that is continued has a new outcome. An outcome that is not acknowledged when the turn ends is handed over again. One that is acknowledged never is.",
    hint: "Keep outcomes in a mailbox of the parent, hand each over in one way at a time, and remove it only at request.ack, turn.steered or turn.started.",
    unseen: "No task ended.",
    scenarios: [
      {
        steps: [
          ROOT,
          task("a1", "t1"),
          task("a1", "t2"),
          ask("a1", "send", "t1"),
          ask("a1", "send", "t2"),
          on("t1", "release"),
          on("t2", "crash"),
          ask("a1", "wait"),
          ask("a1", "send", "t1"),
          ask("a1", "wait", "t1"),
        ],
      },
      {
        steps: [
          ROOT,
          quickTask("a1", "t1"),
          ask("a1", "wait", "t1"),
          ask("a1", "wait", "t1"),
          quickTask("a1", "t2", { act: "fail" }),
          ask("a1", "wait", "t2", { unacknowledged: true }),
          RELEASE,
          PAUSE,
        ],
      },
      {
        steps: [
          root({ traits: ["steerable"] }),
          quickTask("a1", "t1"),
          task("a1", "t2"),
          task("t2", "t3"),
          on("t2", "release"),
          ask("a1", "wait", "t3"),
          on("t3", "release"),
          ask("a1", "wait"),
          RELEASE,
          PAUSE,
        ],
      },
      {
        steps: [
          ROOT,
          quickTask("a1", "t1"),
          task("a1", "t2"),
          ask("a1", "wait", "t1"),
          RELEASE,
          KILL,
          HOLD,
          ask("a1", "wait"),
        ],
      },
      {
        steps: [
          ROOT,
          quickTask("a1", "t1"),
          ask("a1", "wait", "t1", { unacknowledged: true }),
          KILL,
          HOLD,
          ask("a1", "wait", "t1"),
        ],
      },
    ],
    check: (c) => ({
      requested({ request }) {
        if (ruleOfReply(c.state, request) === "tree:outcome-once") c.expect(replyObligation(c.state, request));
      },
      replied({ request, reply }) {
        const { type, task: child } = request;
        if (type === "task.wait" && !isForeign(request)) judgeWait(c, request, reply);
        if (type === "task.spawn" && child !== undefined && acceptance(request))
          c.expect(noticeObligation(c.state, child, request));
      },
      handed: ({ handover }) => judgeOutcome(c, handover),
      outcomeTaken({ handover }) {
        const { task: child, to, line } = handover;
        const taken = child.handovers.filter((other) => other !== handover && other.ack !== undefined);
        const earlier = taken[continuations(child).length];
        if (earlier === undefined || parentOf(child) !== to.member) return;
        if (isKnown(c.state, earlier.to.delivery))
          c.violate("Expected an outcome that was acknowledged never to be handed over again.", line, [
            earlier.line,
            earlier.ack,
          ]);
      },
    }),
  },
  {
    id: "tree:outcome-complete",
    level: "SHOULD",
    feature: "delegate",
    text: "An outcome has the last `value` of its turns, and has `truncated` only if text is missing from its output. If a task is continued before its parent has had its outcome, one new outcome takes the place of that one, and covers its turns too.",
    hint: "Build the outcome from all the turns since the last one that the parent acknowledged. A result whose output ends with the marker has lost text, unless you kept the deltas.",
    unseen: "No task had a value or a truncated output.",
    scenarios: [
      {
        steps: [
          ROOT,
          quickTask("a1", "t1", { act: "value" }),
          quickTask("a1", "t2", { act: "truncated" }),
          ask("a1", "send", "t1"),
          ask("a1", "wait"),
        ],
      },
    ],
    check: (c) => ({
      handed({ handover }) {
        const { task: child, to, outcome, line } = handover;
        const [first] = child.handovers;
        if (parentOf(child) !== to.member || outcome.status !== "succeeded" || mayBeEnded(c.state, child, line)) return;
        if (first !== handover) {
          if (first?.line === line) c.violateAndContinue("Expected one outcome for each task.", line);
          return;
        }
        // The outcome may have crossed a message that continues the task, and then covers only its earlier turns.
        const end = child.turns.findIndex((_, index) => covers(outcome, child.turns.slice(0, index + 1)));
        const results = child.turns.slice(0, end + 1).flatMap(({ delivery }) => delivery.result ?? []);
        const value = results.findLast((result) => result.value !== undefined)?.value;
        const truncated = results.some(({ output }) => output?.endsWith(TRUNCATION_MARKER));
        const fault =
          (end === -1 && "the outcome to cover the turns that the parent has not heard of") ||
          (!isDeepStrictEqual(outcome.value ?? undefined, value) && "the last value that a result of the task had") ||
          (truncated !== (outcome.truncated === true) && "truncated to say whether text is missing from the output");
        const context = child.turns.map(({ delivery }) => delivery.result?.line);
        if (fault)
          c.violateAndContinue(`Expected ${fault}.`, line, context, { also: end === -1 ? ["tree:outcome-once"] : [] });
        else if (truncated || value !== undefined) c.hold();
      },
    }),
  },
);
