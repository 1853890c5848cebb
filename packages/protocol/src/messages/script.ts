import type { Count, Id } from "./envelope.js";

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
    }
  | {
      /** With the capability `policy`: call the tool of this name, unless it is denied. */
      tool: Id;
      /** Its arguments; `{}` if absent. */
      args?: object;
      /** How many calls to make at once, as far as the policy allows; 1 if absent. */
      times?: Count;
      /** How many milliseconds each call takes; 0 if absent. */
      ms?: Count;
    }
  | {
      /** With the capability `policy`: act as after a model call that used this many output tokens. */
      use_tokens: Count;
    }
  | {
      /** With the capability `policy`: add the turn's persona to the output. */
      say_persona: true;
    }
  | {
      /** With the capability `delegate`: send task.spawn with this payload, and add the task's id to the output. */
      spawn: object;
    }
  | {
      /** With the capability `delegate`: send task.wait with `{}`, and add each outcome's output to the output. */
      await_tasks: true;
    }
  | {
      /** With the capability `approve`: send approval.request with this payload, and add the action to the output. */
      ask: object;
    }
  | {
      /** With the capability `resume`: do work that adds this text to the output, and save it as one step. */
      step: string;
    }
  | {
      /** With the capability `typed`: make the start's `output_schema` the turn's value. */
      return_schema: true;
    }
  | {
      /** With the capability `attachments`: add a line for each attachment to the output. */
      say_attachments: true;
    }
  | {
      /** Only for the loopback model: end the answer as one that reached its limit of output tokens. */
      token_limit: true;
    }
  | {
      /** Only for the loopback model: end the answer as a refusal, with this text. */
      refuse: string;
    }
  | {
      /** Only for the loopback model: break off an answer that has begun, with this error. */
      stream_error: string;
    };

/** What follows `turnwire:` in a prompt of the conformance kit. */
export type Script = ScriptStep[];
