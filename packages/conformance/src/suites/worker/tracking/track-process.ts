import type { OsRecord } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { isAttached } from "./track-replay.js";
import { addStop, type Tracker } from "./tracker.js";

/** Signals that pause or poke a process, and don't ask it to end. */
const HARMLESS = new Set(["SIGSTOP", "SIGCONT", "SIGTSTP", "SIGWINCH"]);

/** Takes in a record of the operating system, such as a signal, a connection or an exit. */
export function trackProcess(tracker: Tracker, line: Line, record: OsRecord): void {
  const { state, emit } = tracker;
  if (record.event === "connect") {
    state.connected = line;
    if (record.error === undefined) {
      state.commandsClosed = false;
      state.connections++;
    }
    emit("connect", { line, record });
    if (state.sequence?.attach !== undefined && !isAttached(state)) state.eventsClosed = true;
  } else if (record.event === "disconnect") {
    trackDisconnect(tracker, line, record);
  } else if (record.event === "signal" && !HARMLESS.has(record.signal ?? "")) {
    // Before agent.ready, a worker may not have set up its signal handlers.
    const sigterm = record.signal === "SIGTERM" && state.ready !== undefined;
    addStop(tracker, { line, kind: sigterm ? "sigterm" : "other-signal", binding: sigterm });
  } else if (record.event === "exit") {
    trackExit(tracker, line, record);
  } else if (record.event === "production") {
    emit("production", { line });
  } else if (record.event.startsWith("model-") && record.model) {
    emit("model", { line, record, call: record.model });
  }
}

function trackDisconnect(tracker: Tracker, line: Line, record: OsRecord): void {
  const { state } = tracker;
  // Standard output has no more use once the events come on a connection.
  if (record.channel === "events" && isAttached(state)) return;
  if (record.channel === "events" || isAttached(state)) state.eventsClosed = true;
  if (record.channel !== "events") state.commandsClosed = true;
  if (state.sequence !== undefined && state.onInbox) {
    // Such a worker waits for a new host, and the rules of replay say for how long.
    addStop(tracker, { line, kind: "disconnect", binding: false });
    return;
  }
  // An inbox's host may connect again, so it has gone only when it no longer reads either.
  const gone = state.commandsClosed && (!state.onInbox || state.eventsClosed);
  addStop(tracker, { line, kind: gone || state.eventsClosed ? "host-gone" : "disconnect", binding: gone });
}

function trackExit(tracker: Tracker, line: Line, record: OsRecord): void {
  const { state, emit } = tracker;
  const outside = !state.complete && ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"].includes(record.signal ?? "");
  if (outside) trackProcess(tracker, line, { ...record, event: "signal" });
  state.exit = line;
  if (state.stopping) emit("exit", { line, record, killed: state.stops.some(({ kind }) => kind === "other-signal") });
  else emit("crash", { line });
}
