// The time limits of an agent: when each one runs out, and what happens then.

import { duration } from "../../base/duration.js";
import type { Draft } from "./draft.js";
import { endQueuedTurns, failTurn } from "./end-turn.js";
import { expireRequests } from "./requests.js";
import { canSuspend } from "./resume-state.js";
import { decideEnding, kill, shutDown, withBadLine } from "./shutdown.js";
import type { AgentState } from "./state.js";

const MISSED_HEARTBEATS = 3;
/** A heartbeat that is on time still comes a little after its period. */
const HEARTBEAT_SLACK = 1.2;
const NEVER = Number.POSITIVE_INFINITY;

type View = Pick<AgentState, "record" | "live" | "queue" | "policy"> & Pick<AgentState["policy"], "limits">;

interface Alarm {
  /** Returns when the limit runs out, or undefined if it doesn't apply in this state. */
  due(view: View): number | undefined;
  fire(draft: Draft): void;
}

/** Whether the worker is ready and connected, and has not been asked to stop. */
function isServing({ record: { launch, process }, live }: View): boolean {
  return process === "alive" && launch?.leaving === undefined && live.done === undefined;
}

/** Whether the turn is running, and waits for no task and no person. */
function isWorking(view: View): boolean {
  return isServing(view) && view.live.countedTo !== undefined && view.record.delivery?.ending === undefined;
}

function stopFor(draft: Draft, code: string, message: string, origin?: "deadline"): void {
  const error = { code, message };
  decideEnding(draft, { status: "failed", error, origin });
  Object.assign(draft.record, { error, origin });
  shutDown(draft, origin);
}

const ALARMS: Record<string, Alarm> = {
  grace: {
    due: ({ record, live, limits }) =>
      record.launch?.leaving && !live.done ? live.askedAt + limits.graceMs : undefined,
    fire: (draft) => kill(draft),
  },
  ready: {
    due: ({ record, live, limits }) =>
      record.process === "starting" && !record.launch?.leaving ? live.progressAt + limits.readyMs : undefined,
    fire: (draft) =>
      kill(draft, {
        code: "start_failed",
        message: `The worker was not ready within ${duration(draft.limits.readyMs)} (readyMs).`,
      }),
  },
  silence: {
    due: (view) =>
      isServing(view)
        ? view.live.lastHeardAt +
          Math.ceil(view.limits.heartbeatMs * (view.live.missedHeartbeats ? 1 : HEARTBEAT_SLACK))
        : undefined,
    fire(draft) {
      draft.live.lastHeardAt = draft.now;
      // The specification only recommends heartbeats but requires an answer to a ping, so ping before giving up.
      if (++draft.live.missedHeartbeats < MISSED_HEARTBEATS) return draft.write({ type: "agent.ping", payload: {} });
      const message = `The worker missed ${MISSED_HEARTBEATS} heartbeats of ${duration(draft.limits.heartbeatMs)} (heartbeatMs).`;
      kill(draft, { code: "worker_lost", message });
    },
  },
  acknowledgement: {
    due: (view) =>
      isServing(view) && view.record.delivery?.stage === "sent" ? view.live.progressAt + view.limits.ackMs : undefined,
    fire(draft) {
      const message = `The worker did not acknowledge the prompt within ${duration(draft.limits.ackMs)} (ackMs). It may or may not have run.`;
      failTurn(draft, "delivery_unknown", withBadLine(draft, message));
      shutDown(draft);
    },
  },
  cancel: {
    due: (view) =>
      isServing(view) && view.record.delivery?.stage === "running" && view.record.delivery.ending
        ? view.live.askedAt + view.limits.graceMs
        : undefined,
    fire: (draft) => kill(draft),
  },
  deadline: {
    due: (view) => (isWorking(view) ? (view.live.countedTo ?? 0) + view.limits.runMs - view.record.runMs : undefined),
    fire(draft) {
      draft.record.runMs = Math.max(draft.record.runMs, draft.limits.runMs);
      stopFor(draft, "deadline_exceeded", deadlineMessage(draft), "deadline");
    },
  },
  stall: {
    due: (view) => (isWorking(view) ? view.live.progressAt + view.limits.stallMs : undefined),
    fire: (draft) =>
      stopFor(
        draft,
        "stalled",
        withBadLine(draft, `The turn made no progress for ${duration(draft.limits.stallMs)} (stallMs).`),
      ),
  },
  idle: {
    due(view) {
      const { record, live, limits } = view;
      const busy = record.launch?.busy;
      if (!isServing(view) || !busy || view.queue.length === 0 || (record.delivery?.stage ?? "unsent") !== "unsent")
        return;
      if (busy === "ours") return live.progressAt + limits.ackMs;
      return Math.min(live.progressAt + limits.stallMs, live.askedAt + limits.runMs);
    },
    fire(draft) {
      draft.logDiagnostic(withBadLine(draft, "The worker never became idle, and is replaced."));
      // Count this as a crash, or a worker that is always busy from its launch on would be replaced for ever.
      if (draft.record.launch?.busy === "foreign")
        draft.live.fault = { code: "worker_lost", message: "The worker stayed busy." };
      shutDown(draft);
    },
  },
  suspend: {
    due: (view) => (isServing(view) && canSuspend(view) ? view.live.progressAt + view.limits.suspendMs : undefined),
    fire: (draft) => shutDown(draft),
  },
  request: { due: ({ live }) => live.expiresAt, fire: expireRequests },
  backoff: {
    due: ({ live }) => live.backoffUntil,
    fire(draft) {
      draft.live.backoffUntil = undefined;
    },
  },
  queue: {
    due: ({ live, limits }) => (live.waitingSince === undefined ? undefined : live.waitingSince + limits.queueMs),
    fire(draft) {
      const message = `No slot came free within ${duration(draft.limits.queueMs)} (queueMs). Raise that, or maxRunning.`;
      const error = { code: "queue_timeout", message };
      if (draft.live.probe !== undefined) draft.record.error = error;
      Object.assign(draft.live, { probe: undefined, waitingSince: undefined });
      endQueuedTurns(draft, { status: "failed", error });
    },
  },
};

const LIST = Object.values(ALARMS);

export function deadlineMessage(draft: Draft): string {
  return `The run has used its ${duration(draft.limits.runMs)} (runMs).`;
}

/** Returns the time at which the agent next needs the input `tick`. */
export function nextAlarm({ record, live, queue, policy }: AgentState): number {
  const view = { record, live, queue, policy, limits: policy.limits };
  let next = NEVER;
  for (const alarm of LIST) next = Math.min(next, alarm.due(view) ?? NEVER);
  return next;
}

export function fireAlarms(draft: Draft): void {
  for (const alarm of LIST) if ((alarm.due(draft) ?? NEVER) <= draft.now) alarm.fire(draft);
}
