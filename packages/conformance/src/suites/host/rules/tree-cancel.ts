import type { Line } from "../../../engine/evidence.js";
import type { Member, Request } from "../tracking/state.js";
import { ancestorsOf, isRefused, siblingsOf } from "../tracking/tree.js";
import { dueCancelOf, mayBeEnded, mayHaveFailed, reasonsToEnd } from "../tracking/tree-cuts.js";
import { hostRules } from "./rule.js";
import { ask, on, PAUSE, quickTask, ROOT, root, task } from "./steps.js";
import { cancelObligation } from "./tree-obligations.js";

/**
 * Returns the cancel of the parent's turn, if it came before this task.spawn. The host then decided on the cancel
 * before it could read the spawn.
 */
function cancelBefore(spawn: Request | undefined): Line | undefined {
  const cancel = spawn?.turn.cancel?.line;
  return spawn?.type === "task.spawn" && cancel !== undefined && cancel.number < spawn.line.number ? cancel : undefined;
}

/** The failure of a sibling of this member, or of a sibling of one of its ancestors. */
function failureBeside(member: Member): Line | undefined {
  const turns = [member, ...ancestorsOf(member)].flatMap(siblingsOf).flatMap((other) => other.turns);
  const failed = turns.find(mayHaveFailed);
  return failed?.delivery.result?.line ?? failed?.delivery.worker.exit;
}

/** The rules on how cancels and failures spread in a tree. */
export const treeCancelRules = hostRules(
  {
    id: "tree:cancel-cascades",
    level: "MUST",
    feature: "delegate",
    text: "The cancel of a turn or of a task passes down to every turn below it, with the cause `parent`, and reaches no other. From the moment of the cancel, no agent below it can spawn.",
    hint: "Mark the whole subtree as canceled first, idle and queued agents too. Then send turn.cancel, and refuse each spawn from a marked agent.",
    unseen: "No cancel had a running turn below it.",
    scenarios: [
      {
        steps: [ROOT, task("a1", "t1"), task("t1", "t2"), task("t2", "t3", { on_cancel: true }), on("a1", "cancel")],
      },
      {
        steps: [
          ROOT,
          task("a1", "t1"),
          task("a1", "t2"),
          task("t1", "t3"),
          on("t1", "release"),
          ask("a1", "cancel", "t1"),
          ask("a1", "wait", "t1"),
        ],
      },
      {
        limits: { max_running: 1 },
        steps: [ROOT, task("a1", "t1"), on("a1", "cancel"), PAUSE],
      },
    ],
    check(c) {
      const { state } = c;
      const NO_SPAWN = "Expected no new task below a cancel.";
      return {
        turnGiven({ turn }) {
          const { member, delivery } = turn;
          const cancel = cancelBefore(member.spawn);
          if (cancel !== undefined) c.violate(NO_SPAWN, delivery.line, [cancel, member.spawn?.line]);
          c.expect(cancelObligation(state, turn, ["asked", "above"], "this cancel to reach the task's turn"));
        },
        replied({ request, reply }) {
          const cancel = cancelBefore(request);
          if (cancel !== undefined && !isRefused(request)) c.violate(NO_SPAWN, reply.line, [cancel, request.line]);
        },
        cut({ turn: { member, cancel, delivery }, line }) {
          if (member.spawn === undefined || delivery.worker.life < state.life) return;
          const reasons = reasonsToEnd(state, member, line);
          if (reasons.size === 0 && failureBeside(member) === undefined)
            c.violate("Expected this turn to go on: nothing at or above it was canceled.", line, [delivery.line]);
          if (reasons.size !== 1 || !reasons.has("above") || cancel === undefined) return;
          if (cancel.cause === "parent") c.hold();
          else c.violateAndContinue("Expected the cause parent.", line, [dueCancelOf(state, member)?.line]);
        },
      };
    },
  },
  {
    id: "tree:sibling-policy",
    level: "MUST",
    feature: "delegate",
    text: "Under `cancel-siblings`, a task that fails cancels its parent's other tasks. Under `continue` it doesn't. A task whose last result is `failed` has failed, and so has one whose worker was lost.",
    hint: "Apply the parent's policy wherever a task ends, and go by the status of its outcome, not by how its worker exits.",
    unseen: "No task failed beside another under cancel-siblings.",
    scenarios: [
      {
        steps: [
          root({ sibling_policy: "cancel-siblings" }),
          task("a1", "t1"),
          quickTask("a1", "t2"),
          quickTask("a1", "t3", { act: "fail" }),
        ],
      },
      { steps: [root({ sibling_policy: "cancel-siblings" }), task("a1", "t1"), task("a1", "t2"), on("t2", "crash")] },
      { steps: [ROOT, task("a1", "t1"), quickTask("a1", "t2", { act: "fail" }), ask("a1", "wait", "t2"), PAUSE] },
    ],
    check: (c) => ({
      turnGiven: ({ turn }) =>
        c.expect(cancelObligation(c.state, turn, ["sibling"], "this failure to cancel the other task")),
      cut({ turn: { member, delivery }, line }) {
        const failure = failureBeside(member);
        if (failure !== undefined && delivery.worker.life === c.state.life && !mayBeEnded(c.state, member, line))
          c.violate("Expected this turn to go on: the sibling policy is continue.", line, [failure, delivery.line]);
      },
    }),
  },
);
