import type { Count } from "./envelope.js";

/** One step of a test script. */
export type ScriptStep =
  | {
      /** Add this text to the output. */
      say: string;
      /** How many times; 1 if absent. */
      times?: Count;
    }
  | {
      /** Wait this many milliseconds, and stay cancellable. */
      sleep: Count;
    }
  | {
      /** Wait until the turn is canceled. */
      hold: true;
    }
  | {
      /** Fail the turn with this message. */
      fail: string;
    }
  | {
      /** With the capability `steer`: wait for the next steering message, and add its text to the output. */
      await_steer: true;
    };

/** What follows `turnwire:` in a prompt of the conformance kit. */
export type Script = ScriptStep[];
