// Every wait that has a limit, and what happens when the limit is reached.
import { expireRequests } from "./asking.js";
import type { Draft } from "./draft.js";
import { decideEnding, duration, kill, shutDown, withBadLine } from "./leave.js";
import { fail, settleQueued } from "./settle.js";
import type { AgentState } from "./state.js";

const MISSED_HEARTBEATS = 3;
/** A heartbeat that is on time still comes a little after its period. */
const HEARTBEAT_SLACK = 1.2;
const NEVER = Number.POSITIVE_INFINITY;

type View = Pick<AgentState, "record" | "live" | "queue"> & Pick<AgentState["policy"], "limits">;

interface Alarm {
  /** Undefined while nothing of this kind is awaited. */
  due(view: View): number | undefined;
  ring(d: Draft): void;
}

/** The worker is ready, connected, and has not been asked to go. */
function serving({ record: { launch, process }, live }: View): boolean {
  return process === "alive" && launch?.leaving === undefined && live.done === undefined;
}

/** The turn runs, and waits for no task and no person. */
function working(view: View): boolean {
  return serving(view) && view.live.countedTo !== undefined && view.record.delivery?.ending === undefined;
}

function stopFor(d: Draft, code: string, message: string, origin?: "deadline"): void {
  const error = { code, message };
  decideEnding(d, { status: "failed", error, origin });
  Object.assign(d.record, { error, origin });
  shutDown(d, origin);
}

const ALARMS: Record<string, Alarm> = {
  grace: {
    due: ({ record, live, limits }) =>
      record.launch?.leaving && !live.done ? live.askedAt + limits.graceMs : undefined,
    ring: (d) => kill(d),
  },
  ready: {
    due: ({ record, live, limits }) =>
      record.process === "starting" && !record.launch?.leaving ? live.movedAt + limits.readyMs : undefined,
    ring: (d) =>
      kill(d, {
        code: "start_failed",
        message: `The worker was not ready within ${duration(d.limits.readyMs)} (readyMs).`,
      }),
  },
  silence: {
    due: (view) =>
      serving(view)
        ? view.live.heardAt + Math.ceil(view.limits.heartbeatMs * (view.live.missed ? 1 : HEARTBEAT_SLACK))
        : undefined,
    ring(d) {
      d.live.heardAt = d.now;
      // Periodic heartbeats are only a SHOULD. The answer to a ping is a MUST.
      if (++d.live.missed < MISSED_HEARTBEATS) return d.write({ type: "agent.ping", payload: {} });
      const message = `The worker missed ${MISSED_HEARTBEATS} heartbeats of ${duration(d.limits.heartbeatMs)} (heartbeatMs).`;
      kill(d, { code: "worker_lost", message });
    },
  },
  acknowledgement: {
    due: (view) =>
      serving(view) && view.record.delivery?.stage === "sent" ? view.live.movedAt + view.limits.ackMs : undefined,
    ring(d) {
      const message = `The worker did not acknowledge the prompt within ${duration(d.limits.ackMs)} (ackMs). It may or may not have run.`;
      fail(d, "delivery_unknown", withBadLine(d, message));
      shutDown(d);
    },
  },
  cancel: {
    due: (view) =>
      serving(view) && view.record.delivery?.stage === "running" && view.record.delivery.ending
        ? view.live.askedAt + view.limits.graceMs
        : undefined,
    ring: (d) => kill(d),
  },
  deadline: {
    due: (view) => (working(view) ? (view.live.countedTo ?? 0) + view.limits.runMs - view.record.runMs : undefined),
    ring(d) {
      d.record.runMs = Math.max(d.record.runMs, d.limits.runMs);
      stopFor(d, "deadline_exceeded", deadlineMessage(d), "deadline");
    },
  },
  stall: {
    due: (view) => (working(view) ? view.live.movedAt + view.limits.stallMs : undefined),
    ring: (d) =>
      stopFor(d, "stalled", withBadLine(d, `The turn made no progress for ${duration(d.limits.stallMs)} (stallMs).`)),
  },
  idle: {
    due(view) {
      const { record, live, limits } = view;
      const busy = record.launch?.busy;
      if (!serving(view) || !busy || view.queue.length === 0 || (record.delivery?.stage ?? "unsent") !== "unsent")
        return;
      if (busy === "ours") return live.movedAt + limits.ackMs;
      return Math.min(live.movedAt + limits.stallMs, live.askedAt + limits.runMs);
    },
    ring(d) {
      d.note(withBadLine(d, "The worker never became idle, and is replaced."));
      // A worker that is busy from its launch on would otherwise be replaced for ever.
      if (d.record.launch?.busy === "foreign")
        d.live.fault = { code: "worker_lost", message: "The worker stayed busy." };
      shutDown(d);
    },
  },
  request: { due: ({ live }) => live.expiresAt, ring: expireRequests },
  backoff: {
    due: ({ live }) => live.backoffUntil,
    ring(d) {
      d.live.backoffUntil = undefined;
    },
  },
  queue: {
    due: ({ live, limits }) => (live.waitingSince === undefined ? undefined : live.waitingSince + limits.queueMs),
    ring(d) {
      const message = `No slot came free within ${duration(d.limits.queueMs)} (queueMs). Raise that, or maxRunning.`;
      const error = { code: "queue_timeout", message };
      if (d.live.probe !== undefined) d.record.error = error;
      Object.assign(d.live, { probe: undefined, waitingSince: undefined });
      settleQueued(d, { status: "failed", error });
    },
  },
};

const LIST = Object.values(ALARMS);

export function deadlineMessage(d: Draft): string {
  return `The run has used its ${duration(d.limits.runMs)} (runMs).`;
}

/** When the agent next needs a tick. */
export function nextAlarm({ record, live, queue, policy }: AgentState): number {
  const view = { record, live, queue, limits: policy.limits };
  let next = NEVER;
  for (const alarm of LIST) next = Math.min(next, alarm.due(view) ?? NEVER);
  return next;
}

export function ringAlarms(d: Draft): void {
  for (const alarm of LIST) if ((alarm.due(d) ?? NEVER) <= d.now) alarm.ring(d);
}
