import { quote } from "../../base/errors.js";
import { COORDINATOR_TOOLS } from "../../base/tool-names.js";
import { onAcknowledged, takeRequest } from "./asking.js";
import { isOurTurn, onDuplicate, onIdle, onRejected, onResult, onStarted } from "./delivery.js";
import type { Draft } from "./draft.js";
import { cutShort } from "./leave.js";
import { onReady } from "./lifecycle.js";
import { remove, route } from "./mail.js";
import type { WorkerEvent } from "./read-event.js";
import { MESSAGE_SUFFIX, POLICY_VIOLATION, settleAsNeedless, steerIdOf } from "./settle.js";
import { deniedTools } from "./terms.js";
import { takeDelta } from "./turn-text.js";

/** An agent.ack for each delta would double the traffic. */
const EVENTS_PER_ACK = 32;

/** Takes in what a worker has said. */
export function hear(d: Draft, events: WorkerEvent[]): void {
  const { record, live } = d;
  const { launch } = record;
  if (launch === undefined || live.done === "released") return;
  for (const event of events) {
    if (event.type !== "garbage") {
      live.heardAt = d.now;
      live.missed = 0;
    }
    if (event.seq !== undefined && launch.ready && d.has("replay")) {
      if (event.seq <= launch.seq) continue;
      if (event.seq > launch.seq + 1) {
        d.note(`The worker no longer has its events ${launch.seq + 1} to ${event.seq - 1}.`);
        if (record.delivery !== undefined) record.delivery.missedEvents = true;
      }
      launch.seq = event.seq;
      d.store("lazy");
    } else if (event.type === "ready" && !launch.ready) {
      launch.seq = event.seq ?? 0;
    }
    take(d, event);
  }
  const due = launch.seq - live.ackedSeq >= (events.some(({ type }) => type === "result") ? 1 : EVENTS_PER_ACK);
  if (due && d.has("replay") && launch.leaving === undefined) {
    live.ackedSeq = launch.seq;
    d.effects.push({ type: "ack", epoch: record.epoch, seq: launch.seq });
  }
}

function take(d: Draft, event: WorkerEvent): void {
  const { live } = d;
  switch (event.type) {
    case "delta": {
      const commandId = progressOf(d, event.turnId);
      if (commandId !== undefined && event.text !== "") takeDelta(d, commandId, event.text);
      return;
    }
    case "other": {
      const commandId = event.progress ? progressOf(d, event.turnId) : runningTurn(d, event.turnId);
      d.logWithin(event.size, { type: "message", commandId, message: event.message });
      if (commandId !== undefined && event.message.type === "tool.started") watchTool(d, event.message.payload);
      return;
    }
    case "request": {
      if (takeRequest(d, event.request, runningTurn(d, event.turnId) !== undefined)) return;
      const message = `The turn went on asking past its ${d.limits.maxRequests} requests (maxRequests).`;
      cutShort(d, { status: "failed", error: { code: "too_many_requests", message } });
      return;
    }
    case "acknowledged":
      onAcknowledged(d, event.requestId);
      return;
    case "heartbeat":
      // So that the time which the run has used survives the host.
      if (live.countedTo !== undefined) d.store("lazy");
      return;
    case "garbage":
      live.badLine = event.text;
      d.note(`The worker wrote a line that is no message: ${event.text}.`);
      return;
    case "steered":
      onSteered(d, event);
      return;
    case "exited":
      onExited(d);
      return;
    case "ready":
      onReady(d, event);
      return;
    case "started":
      onStarted(d, event);
      return;
    case "rejected":
      onRejected(d, event);
      return;
    case "result":
      onResult(d, event);
      return;
    case "duplicate":
      onDuplicate(d, event);
      return;
    case "idle":
      onIdle(d, event);
      return;
    default:
      event satisfies never;
  }
}

function onSteered(d: Draft, { commandId, refusal }: Extract<WorkerEvent, { type: "steered" }>): void {
  const { live } = d;
  if (commandId === undefined) return;
  if (live.steers.includes(commandId)) {
    live.steers = live.steers.filter((waiting) => waiting !== commandId);
    d.effects.push({ type: "steered", id: commandId, refusal });
  } else if (refusal !== undefined) {
    route(d, ({ steerId }) => steerId === commandId, { declined: true });
  } else {
    remove(d, ({ steerId }) => steerId === commandId);
    const message = d.queue.find((turn) => MESSAGE_SUFFIX.test(turn.commandId) && commandId === steerIdOf(turn));
    if (message !== undefined && message !== d.queue[0])
      settleAsNeedless(d, message, "The running turn took it as a steer.");
  }
}

/** The call can't be undone, but a worker that ignores its policy gets no further. */
function watchTool(d: Draft, payload: unknown): void {
  const name = (payload as { name?: unknown } | undefined)?.name;
  if (d.record.tree === undefined || typeof name !== "string" || !deniedTools(d.tree).includes(name)) return;
  // Disabling a coordinator tool frees its name. Its request is refused when it comes.
  if (d.tree.disabled?.includes(name) && Object.values(COORDINATOR_TOOLS).includes(name)) return;
  const message = `The worker called the tool ${quote(name)}, which it is denied.`;
  cutShort(d, { status: "failed", error: { code: POLICY_VIOLATION, message } });
}

/** A worker that goes unasked takes no more turns, and has the grace to finish going. */
function onExited({ record: { launch }, live, now }: Draft): void {
  if (launch === undefined || launch.leaving !== undefined) return;
  launch.leaving = {};
  live.askedAt = now;
  if (!live.adopted) live.fault = { code: "worker_lost", message: "The worker stopped without being asked to." };
}

function runningTurn(d: Draft, turnId: string | undefined): string | undefined {
  return d.record.delivery?.stage === "running" && isOurTurn(d, turnId) ? d.queue[0]?.commandId : undefined;
}

function progressOf(d: Draft, turnId: string | undefined): string | undefined {
  const commandId = runningTurn(d, turnId);
  const waitsForForeignTurn = d.record.launch?.busy === "foreign" && d.record.delivery?.stage !== "sent";
  if (commandId !== undefined || waitsForForeignTurn) d.live.movedAt = d.now;
  return commandId;
}
