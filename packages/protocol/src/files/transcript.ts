import type { Count, Id } from "../messages/envelope.js";
import type { Launch, Limit } from "../messages/launch.js";

/** How a worker meets scripts: it interprets them, its model does, or neither. */
export type ScriptMode = "scripted" | "model" | "none";

/** The optional first record of a transcript. */
export interface TranscriptHeader {
  format: "turnwire-transcript";
  version: 1;
  launch?: Launch;
  /** Present when the conformance kit made the transcript, which also means that every signal is on record. */
  check?: {
    /** How long the kit waited for an answer. */
    timeout_ms: Limit;
    scripts: ScriptMode;
  };
}

interface Observed {
  /**
   * Milliseconds from the start.
   * @minimum 0
   */
  at: number;
  /** Tells agents apart in a file that holds several. */
  agent?: Id;
  /** Tells an agent's workers apart, where their lives may overlap. */
  process?: Count;
  /**
   * The time that really passed, where `at` leaves out the time spent waiting for a CPU.
   * @minimum 0
   */
  wall?: number;
}

/** What is wrong with a stray line. The page on drivers describes each. */
export type StrayFlaw =
  "version" | "unknown" | "garbage" | "unreadable" | "foreign" | "misplaced" | "shape" | "refusable";

/** Marks a line that a puppet writes only to mislead the host. */
export interface StrayMark {
  flaw: StrayFlaw;
  /** The puppet writes it again with each heartbeat, for as long as it stays in its phase. */
  repeated?: boolean;
}

/**
 * One line that the host or the worker wrote; or, in a check of a host, the kit or the driver. A line from a client or
 * an agent is in the Agent Client Protocol (ACP).
 */
export interface LineRecord extends Observed {
  from: "host" | "worker" | "kit" | "driver" | "client" | "agent";
  /** The raw text, without its LF. */
  line: string;
  /** The line's true size, when `line` is not the whole of it or was redacted. */
  bytes?: Count;
  /** On a redacted event: a number that is the same for two events only if they said the same. */
  digest?: Count;
  /** What was wrong with the bytes, which `line` cannot show. */
  fault?: "too-long" | "not-utf8";
  /** The stream ended before the LF. */
  unterminated?: boolean;
  /** The line was cut across several writes. */
  split?: boolean;
  /** The line may have shared a read with the one before or after it. */
  joined?: boolean;
  /** The inbox connection that brought this event, counted from 1. Only the kit is sure to record it. */
  connection?: Count;
  /** In a check of a host: the line is no real event of its worker. */
  stray?: StrayMark;
}

/** Something that happened to the worker's process or its channels. */
export interface OsRecord extends Observed {
  from: "os";
  /** `spawn`, `connect`, `disconnect`, `signal`, `exit`, or an event of a check of a host. Readers ignore any other. */
  event: string;
  /** On `spawn`: this process's settings, over those of the header. */
  launch?: Launch;
  /** On `spawn`: a prompt that the worker was given at launch. */
  task?: string;
  /** On `spawn` of a puppet with the trait `templated`: the arguments that it got. */
  args?: string[];
  /** On `connect`: why the connection failed. On `spawn`: what was wrong with the launch. */
  error?: string;
  /** On `disconnect`: which side the host closed. Default: `commands`. */
  channel?: "commands" | "events";
  /** On `signal`, the signal sent. On `exit`, the signal that ended the process. */
  signal?: string | null;
  /**
   * On `exit`: the exit status.
   * @TJS-type ["integer", "null"]
   */
  code?: number | null;
  /** On `exit`: how many of the worker's processes outlived it, if that was looked at. */
  orphans?: Count;
  /** On `exit`: the program and process id of the first few of those. */
  orphan_names?: string[];
  /** On `model-request`, `model-answer` and `model-close`: the request to the loopback model. */
  model?: ModelCall;
  /** In a check of an ACP agent, on the events of the model and of a command: the tag of the prompt behind it. */
  tag?: string;
}

/**
 * What the loopback model does with a request from an ACP agent. `hold` says nothing and `stream` says a little, and
 * both leave the request open. `command` calls the shell tool, and `long-command` does so with a command that lasts.
 */
export type ModelAct = "answer" | "hold" | "stream" | "token-limit" | "refuse" | "fail" | "command" | "long-command";

/** What the loopback model saw of one request. All but `request` are only on `model-request`. */
export interface ModelCall {
  /** Counts the requests, from 1. */
  request: Count;
  /** The model leaves this request open until the worker closes it. */
  held?: boolean;
  /** How many lines of the prompt no request of this turn has had so far. */
  missing_lines?: Count;
  /** The number of the first such line, from 1. */
  first_missing_line?: Count;
  /** Whether this request or an earlier one of the turn had the turn's persona. */
  has_persona?: boolean;
  /** The tokens that the answer reports, where the kit chose them. */
  output_tokens?: Count;
  /** The request brings the result of a tool call. */
  after_tool_call?: boolean;
  /** Whether a denied tool's result is the same as when the tool was allowed. */
  same_tool_result?: boolean;
  /** In a check of an ACP agent: what the model does. */
  act?: ModelAct;
  /** In a check of an ACP agent: the tags of all the prompts that the request holds. */
  tags?: string[];
  /** In a check of an ACP agent: whether the command, whose result the request brings, ran in the session's folder. */
  in_session_folder?: boolean;
}

/** Any line of a transcript but its header. */
export type TranscriptRecord = LineRecord | OsRecord;
