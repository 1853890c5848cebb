import type { Decoded, Message } from "@turnwire/protocol";
import type { LineRecord, OsRecord, StrayMark, TurnStatus } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { FactDispatcher, Handlers } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import type { Delivery, Handover, HostState, Prompt, Reply, Request, Stop, Turn, Worker } from "./state.js";

/** What the records of a transcript mean for the host. Each fact is given out after the state has taken it in. */
export interface HostFacts {
  /** The kit asked for a prompt. */
  asked: { prompt: Prompt };
  /** The host accepted a prompt. */
  accepted: { prompt: Prompt };
  /** The host refused a prompt. */
  declined: { prompt: Prompt };
  cancelAccepted: { prompt: Prompt; line: Line };
  stopAsked: { stop: Stop };
  stopAccepted: { stop: Stop; line: Line };
  /** The driver's status shows for the first time that a prompt has ended. */
  outcome: { prompt: Prompt; line: Line } & TurnStatus;
  /** The host shows a prompt as ended, and has shown it in another way before. */
  outcomeChanged: { prompt: Prompt; line: Line };
  hostKilled: { line: Line };
  /** The driver died, hung or gave up. `what` completes "The driver ...". */
  hostFailed: { line: Line; request: Line | undefined; what: string };

  /** The host started a worker. */
  launched: { worker: Worker; record: OsRecord };
  /** Any line from the host. */
  command: { worker: Worker; line: Line; decoded: Decoded };
  /** A prompt reached a worker. `busyWith` is the delivery that the worker had not finished by then. */
  delivered: { delivery: Delivery; busyWith: Delivery | undefined; text: string; payload: Fields };
  /** A turn.start has an id that this worker has had before. */
  repeated: { delivery: Delivery; line: Line; samePrompt: boolean };
  cancel: { worker: Worker; line: Line };
  /** The first agent.shutdown to this worker. */
  shutdown: { worker: Worker; line: Line; origin: unknown };
  /** A worker got a signal. */
  signal: { worker: Worker; line: Line; signal: string };

  /** A puppet wrote a line only to mislead the host. It has no other effect on the state. */
  stray: { worker: Worker; line: Line; stray: StrayMark; message: Message | undefined };
  /** Any other line from a worker, before its effect. */
  output: { worker: Worker; line: Line; record: LineRecord; decoded: Decoded; payload: Fields };
  ready: { worker: Worker; line: Line };
  /** A worker answered a start with turn.started. `named` means that the answer has the command id. */
  acknowledged: { delivery: Delivery; line: Line; named: boolean };
  /** A worker answered a start with turn.duplicate, and gave the result that an earlier start had. */
  duplicate: { delivery: Delivery; line: Line };
  /** A worker refused a start. The host's own refusal of a prompt is `declined`. */
  refused: { delivery: Delivery; reason: unknown };
  /** While a start was unanswered, the worker sent something that looks like its answer and is not. */
  falseAnswer: { delivery: Delivery; kind: "stale" | "nested" };
  /** The worker begins a large write to standard error. */
  stderr: { worker: Worker; line: Line };
  exit: { worker: Worker; line: Line };

  /** A member of a tree got a prompt. */
  turnGiven: { turn: Turn };
  /** The host canceled a member's running turn, or set about ending its worker. */
  cut: { turn: Turn; line: Line };
  /** A turn sent a new request, such as task.spawn. */
  requested: { request: Request };
  requestRepeated: { request: Request; line: Line };
  /** A request got its first reply. The turn's budget has not yet been updated from it. */
  replied: { request: Request; reply: Reply };
  repliedAgain: { request: Request; reply: Reply };
  /** The host sent the outcome of a task to a worker. */
  handed: { handover: Handover };
  /** The worker acknowledged the message that brought such an outcome. */
  outcomeTaken: { handover: Handover; line: Line };
  /** A task took the text of a task.send. */
  messageTaken: { request: Request; line: Line };
}

export type HostHandlers = Handlers<HostFacts>;

/** What the trackers work on. */
export interface HostTracker {
  readonly state: HostState;
  readonly emit: FactDispatcher<HostFacts>["emit"];
}
