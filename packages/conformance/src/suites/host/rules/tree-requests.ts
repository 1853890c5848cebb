import type { Line } from "../../../engine/evidence.js";
import { type HostState, type Member, type Request, type Turn, wallMs } from "../tracking/state.js";
import {
  acceptance,
  isForeign,
  isRefused,
  isRunning,
  isWaitingForTasks,
  slotsAreFull,
  takenAt,
} from "../tracking/tree.js";
import { hasFailed, mayBeEnded, reasonsToEnd } from "../tracking/tree-cuts.js";
import { hostRules } from "./rule.js";
import { ask, on, quickTask, ROOT, root, SHORT, task } from "./steps.js";
import { launchLimitMs, replyObligation, ruleOfReply } from "./tree-obligations.js";
import { isUnexplained } from "./tree-refusals.js";

/** The turns that were given a task's first prompt, and took it. */
function startsOf({ spawn, turns }: Member): Turn[] {
  return turns.filter(({ text, delivery }) => delivery.ack && text.includes(String(spawn?.payload.prompt)));
}

/** A wait that the host had read, as its reply to a later request shows, and for a task that is still running. */
function readWait(state: HostState, { requests }: Turn): { wait: Line; read: Line } | undefined {
  const wait = requests.find(({ type, replies }) => type === "task.wait" && replies.length === 0);
  if (!wait?.task?.turns.some((turn) => isRunning(state, turn) && !turn.cancel)) return undefined;
  const [reply] = requests.slice(requests.indexOf(wait)).flatMap(({ replies }) => replies);
  return reply && { wait: wait.line, read: reply.line };
}

/** The rules that each request is answered, and takes effect once. */
export const treeRequestRules = hostRules(
  {
    id: "tree:reply-once",
    level: "MUST",
    feature: "delegate",
    text: "Each request gets one reply, unless its turn ends first. A request that is sent again takes effect once, and if the host had answered it, is answered again: a spawn with the same task, and a refusal with the same code.",
    hint: "Keep each request of the running turn by its message_id, with its reply once there is one.",
    unseen: "No request was sent twice.",
    everyTransport: true,
    scenarios: [
      {
        steps: [
          ROOT,
          task("a1", "t1", { repeat: "after-reply" }),
          task("a1", "t2", { repeat: "at-once" }),
          ask("a1", "cancel", "t2", { repeat: "after-reply" }),
          ask("a1", "list"),
        ],
      },
    ],
    check: (c) => ({
      requested({ request }) {
        if (ruleOfReply(c.state, request) === "tree:reply-once") c.expect(replyObligation(c.state, request));
      },
      requestRepeated({ request, line }) {
        if (request.replies.length === 0) return;
        const { turn, replies } = request;
        c.expect({
          from: line,
          expected: "another reply to this request",
          context: () => [request.line, replies[0]?.line],
          met: () => replies.length > 1,
          waived: () => !isRunning(c.state, turn) || turn.cancel !== undefined,
        });
      },
      replied({ request: { type, task: child, line }, reply }) {
        if (type !== "task.spawn" || reply.result === undefined || child === undefined) return;
        if (!child.id || [...c.state.members.values()].some((other) => other !== child && other.id === child.id))
          c.violate("Expected the result to have a new task_id.", reply.line, [line]);
      },
      repliedAgain({ request: { turn, line, repeats, replies }, reply }) {
        const [first] = replies;
        const context = [line, first?.line, ...repeats];
        const ending = turn.cancel ?? turn.delivery.result ?? mayBeEnded(c.state, turn.member, reply.line);
        if (replies.length > 1 + repeats.length) c.violate("Expected one reply to one request.", reply.line, context);
        else if (reply.result === undefined && ending) return;
        else if (first?.error.code !== reply.error.code || first?.result?.task_id !== reply.result?.task_id)
          c.violate("Expected the same task or refusal as the first time.", reply.line, context);
      },
      acknowledged({ delivery }) {
        const member = c.state.members.get(delivery.worker.agent);
        const [first, second] = member?.spawn?.repeats.length ? startsOf(member) : [];
        if (
          second?.delivery === delivery &&
          first?.delivery.worker.life === c.state.life &&
          !first.delivery.worker.killed
        )
          c.violate(
            "Expected one task for one request id.",
            delivery.line,
            [member?.spawn?.line, first.delivery.line],
            { also: ["delivery:once"] },
          );
      },
    }),
  },
  {
    id: "tree:message-once",
    level: "MUST",
    feature: "delegate",
    text: "A `task.send` is accepted, also by a task that has ended, and reaches it once: as a steer, or else as a follow-up. One that is refused never does.",
    hint: "Store the message with the task before you reply, and keep the task from ending until it has taken it.",
    unseen: "No task got a message.",
    scenarios: [
      {
        steps: [
          ROOT,
          task("a1", "t1"),
          task("a1", "t2", { traits: ["steerable"] }),
          ask("a1", "send", "t1", { repeat: "after-reply" }),
          ask("a1", "send", "t2"),
          on("t1", "release"),
          on("t2", "release"),
          ask("a1", "wait"),
          ask("a1", "send", "t1"),
        ],
      },
    ],
    check(c) {
      const { state } = c;
      const judgeRefused = (request: Request): void => {
        const [receipt] = request.receipts;
        if (receipt !== undefined && isRefused(request) && !isForeign(request))
          c.violate("Expected a message that was refused never to reach the task.", receipt, [
            request.replies[0]?.line,
          ]);
      };
      return {
        replied({ request, reply }) {
          const { type, task: child, line, receipts } = request;
          if (type !== "task.send" || child === undefined || isForeign(request)) return;
          const running = (): boolean => child.turns.some((turn) => isRunning(state, turn));
          judgeRefused(request);
          if (reply.error.code === "task_ended" && running() && !mayBeEnded(state, child, reply.line))
            c.violate("Expected the message to be accepted: the task is still running.", reply.line, [line]);
          const isOwn = child.spawn?.turn.member === request.turn.member;
          const hadEnded = isOwn && (takenAt(child)?.number ?? Infinity) < line.number;
          if (reply.error.code === "task_ended" && hadEnded && !running() && !mayBeEnded(state, child, reply.line))
            c.violate("Expected the message to continue the task, which has ended.", reply.line, [line]);
          if (isRefused(request)) return;
          c.expect({
            from: line,
            expected: "this message to reach the task",
            context: () => [reply.line, child.turns.at(-1)?.delivery.result?.line],
            limitMs: () => launchLimitMs(state),
            met: () => receipts.length > 0,
            // A host may end a task at a failure.
            waived: () => mayBeEnded(state, child, state.latest ?? line) || child.turns.some(hasFailed),
            blocked: () => running() || slotsAreFull(state),
          });
        },
        messageTaken({ request, line }) {
          judgeRefused(request);
          const [first] = request.receipts;
          if (first !== line && request.task && !mayBeEnded(state, request.task, line))
            c.violate("Expected the task to get this message once.", line, [request.line, first], {
              also: request.repeats.length > 0 ? ["tree:reply-once"] : [],
            });
        },
      };
    },
  },
  {
    id: "tree:no-deadlock",
    level: "MUST",
    feature: "delegate",
    text: "A task that is accepted gets its prompt. A lack of slots queues it, and doesn't refuse it. A parent that waits for tasks gives up its slot. So a tree finishes even with one slot.",
    hint: "Free the slot when a task.wait has to wait. Take a slot again before you reply.",
    unseen: "No parent waited for a task with one slot between them.",
    scenarios: [
      {
        limits: { max_running: 1 },
        steps: [
          ROOT,
          task("a1", "t1"),
          quickTask("a1", "t2"),
          ask("a1", "wait"),
          quickTask("t1", "t3"),
          ask("t1", "wait", "t3"),
          on("t1", "release"),
        ],
      },
    ],
    check(c) {
      const { state } = c;
      return {
        requested({ request }) {
          if (ruleOfReply(state, request) === "tree:no-deadlock") c.expect(replyObligation(state, request));
        },
        replied({ request, reply }) {
          const { type, task: child, line } = request;
          if (state.limits.max_running !== undefined && isUnexplained(state, request, reply))
            c.violate("Expected this task to be queued, not refused.", reply.line, [line], { also: ["tree:roster"] });
          if (type !== "task.spawn" || child === undefined || acceptance(request) === undefined) return;
          c.expect({
            from: line,
            expected: "this task to get its prompt, since there is a slot for it",
            context: () => [
              reply.line,
              ...request.turn.requests.map((later) => (later.type === "task.wait" ? later.line : undefined)),
            ],
            limitMs: () => launchLimitMs(state),
            met: () => startsOf(child).length > 0,
            proves: () => state.limits.max_running === 1 && isWaitingForTasks(request.turn),
            waived: () => mayBeEnded(state, child, state.latest ?? line),
            blocked: () => slotsAreFull(state) || state.liveWorkers(child.agent).some(({ ready }) => !ready),
          });
        },
      };
    },
  },
  {
    id: "tree:wait-is-no-stall",
    level: "MUST",
    feature: "delegate",
    text: "The time in which a turn waits for its tasks doesn't count towards the host's limit on stalls.",
    hint: "Stop the stall timer when a task.wait has to wait, and start it again with the reply.",
    unseen: "No turn waited for a task for longer than stall_ms.",
    scenarios: [
      {
        timeouts: { stall_ms: SHORT.limit_ms },
        steps: [
          root({ traits: ["diligent"] }),
          task("a1", "t1", { traits: ["diligent"] }),
          ask("a1", "wait", "t1"),
          ask("a1", "list"),
          { do: "outwait" },
          ask("a1", "list"),
        ],
      },
    ],
    check: (c) => ({
      // A host that answers this late has had the time to notice a stall.
      replied({ request: { turn, line } }) {
        const read = readWait(c.state, turn)?.read;
        if (read && !turn.cancel && wallMs(read, line) > (c.state.timeouts.stall_ms ?? Infinity)) c.hold();
      },
      cut({ turn, line }) {
        const { wait } = readWait(c.state, turn) ?? {};
        // An ancestor that stalls may take its tasks with it.
        if (wait && !turn.member.spawn && [...reasonsToEnd(c.state, turn.member, line)].join() === "stall")
          c.violate("Expected this turn to go on: to wait for a task is no stall.", line, [wait]);
      },
    }),
  },
);
