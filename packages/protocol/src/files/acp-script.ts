import type { Count } from "../messages/envelope.js";

/** One thing that the scripted ACP agent does in a turn. A step has exactly one action, which is any field up to `exit`. */
export interface AcpStep {
  /** Send this text as a chunk of the agent's message. */
  say?: string;
  /** Send this text as a chunk of the agent's thoughts. */
  think?: string;
  /** Send this object as the `update` of a `session/update`, valid or not. */
  update?: object;
  /** Report a tool call with this title, from `pending` to `completed`. */
  tool?: string;
  /** Call this method of the client, and say the answer as JSON. */
  request?: string;
  /** Send a notification with this method. */
  notify?: string;
  /** Write this text and a line break to standard output, as it is. */
  write?: string;
  /** Write this text and a line break to standard error. */
  log?: string;
  /** Wait this many milliseconds. */
  sleep?: Count;
  /** Wait until the turn is canceled. */
  hold?: true;
  /** Start a process that keeps the agent's standard output open after the agent has gone. */
  child?: true;
  /** End the turn with this stop reason. */
  stop?: string;
  /** Answer the prompt with an error that has this message. */
  fail?: string;
  /**
   * Exit with this status, without answering the prompt.
   * @maximum 255
   */
  exit?: Count;

  /**
   * For `say`, `think`, `update`, `notify`, `write` and `log`: how many lines to write. Default: 1.
   * @maximum 1000000
   */
  times?: Count;
  /**
   * For `say`, `think`, `write` and `log`: how many copies of the text each line has. Default: 1.
   * @maximum 100000000
   */
  repeat?: Count;
  /** For `tool`: ask for permission first. A call that is not allowed fails. */
  ask?: boolean;
  /** For `tool`: the call's `rawInput`. */
  args?: object;
  /** For `tool`: how many milliseconds the call takes. Default: 0. */
  ms?: Count;
  /** For `request` and `notify`: the parameters, to which `sessionId` is added. */
  params?: object;
  /** For `request`: its id. Default: the next whole number, from 0. */
  id?: string | Count;
  /** For `exit`: write half a line first. */
  mid_line?: boolean;
  /** Cut each of the step's lines into several writes, inside a character if the line has one of several bytes. */
  split?: boolean;
  /** Keep the step's lines back, and put them in the same write as the next line. */
  joined?: boolean;
}

/** What the scripted ACP agent does in one turn. The turn ends with `end_turn` unless a step ends it. */
export type AcpScript = AcpStep[];
