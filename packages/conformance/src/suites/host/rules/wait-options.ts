import { fieldsOf } from "../../../base/json.js";
import type { Member, Request } from "../tracking/state.js";
import { isWorking, listOf } from "../tracking/tree.js";
import { mayBeEnded } from "../tracking/tree-cuts.js";
import { hostRules } from "./rule.js";
import { ask, on, quickTask, ROOT, task } from "./steps.js";
import { launchLimitMs, replyObligation } from "./tree-obligations.js";

function hasOptions({ type, payload }: Request): boolean {
  return type === "task.wait" && (payload.any ?? payload.timeout_ms ?? payload.again) !== undefined;
}

function awaitedBy({ task: named, turn, line }: Request): Member[] {
  return named
    ? [named]
    : turn.member.tasks.filter(({ handovers }) => !handovers.some(({ ack }) => ack && ack.number < line.number));
}

export const waitOptionRules = hostRules({
  id: "tree:wait-options",
  level: "MUST",
  feature: "delegate",
  text: "A `task.wait` is answered after its `timeout_ms`, or with `any` at the first outcome. Its `pending` lists the tasks that are still at work. Its `delivered` lists one whose outcome the agent has acknowledged, and with `again` that outcome is repeated.",
  hint: "Look at an open wait whenever one of its tasks ends and when its time is up, and keep an outcome after it is acknowledged.",
  unseen: "No wait had any, timeout_ms or again.",
  scenarios: [
    {
      steps: [
        ROOT,
        quickTask("a1", "t3"),
        task("a1", "t1"),
        task("a1", "t2"),
        ask("a1", "wait", undefined, { options: { timeout_ms: 50 } }),
        ask("a1", "wait", undefined, { options: { any: true } }),
        on("t1", "release"),
        ask("a1", "wait", "t1", { options: { again: false } }),
        ask("a1", "wait", "t1", { options: { again: true } }),
      ],
    },
  ],
  check: (c) => ({
    requested({ request }) {
      if (!hasOptions(request)) return;
      const { state } = c;
      const { any, timeout_ms: timeoutMs } = request.payload;
      const working = (member: Member): boolean => member.turns.length === 0 || isWorking(state, member);
      const { from, met, waived } = replyObligation(state, request);
      c.expect({
        from,
        met,
        waived,
        expected: `a reply to this wait ${any ? "once one of its tasks had ended" : "after its timeout_ms"}`,
        limitMs: () => launchLimitMs(state) + Number(timeoutMs ?? 0),
        proves: () => false,
        blocked: () => timeoutMs === undefined && (any !== true || awaitedBy(request).every(working)),
        also: ["tree:reply-once", "tree:outcome-once"],
      });
    },
    replied({ request, reply: { result, line } }) {
      const { turn, payload } = request;
      if (!hasOptions(request) || turn.delivery.result || turn.cancel || mayBeEnded(c.state, turn.member, line)) return;
      const outcomes = listOf(result?.outcomes).map((outcome) => fieldsOf(outcome).task_id);
      const expectation = (member: Member): string | undefined => {
        if (isWorking(c.state, member))
          return listOf(result?.pending).includes(member.id) ? undefined : "pending to list each task that is at work";
        if (request.task === undefined || !member.handovers.some(({ ack }) => ack !== undefined)) return undefined;
        if (payload.again) return outcomes.includes(member.id) ? undefined : "the outcome once more, for again";
        return listOf(result?.delivered).includes(member.id) ? undefined : "delivered to list this task";
      };
      const [unmet] = awaitedBy(request).flatMap((member) => expectation(member) ?? []);
      const early = payload.any === true && outcomes.length === 0;
      if (unmet !== undefined || early)
        c.violate(`Expected ${unmet ?? "a wait with any to be answered only with an outcome"}.`, line, [request.line]);
      else c.hold();
    },
  }),
});
