import { type Script, TRUNCATION_MARKER } from "@turnwire/protocol";
import { textOf } from "../../../base/json.js";
import { mask } from "../../wire/mask.js";
import type { Turn } from "./entities.js";
import type { Facts } from "./facts.js";
import type { WorkerState } from "./state.js";

/** Texts are compared over this many UTF-16 units, so a script that says a gigabyte costs no more than a short one. */
export const MAX_COMPARED = 8192;

/** What a script does if it is left alone. */
export interface Plot {
  /** The start of what it says. */
  text: string;
  bytes: number;
  lines: number;
  sleepMs: number;
  /** What `depends` on a policy or on replies is for `courseOf` to follow. */
  ending: "succeeds" | "fails" | "holds" | "awaits" | "depends";
}

export function plotOf(script: Script): Plot {
  const plot: Plot = { text: "", bytes: 0, lines: 0, sleepMs: 0, ending: "succeeds" };
  for (const step of script) {
    if ("say" in step) {
      const times = step.times ?? 1;
      const room = MAX_COMPARED - plot.text.length;
      plot.text += step.say.repeat(Math.min(times, Math.ceil(room / (step.say.length || 1)))).slice(0, room);
      plot.bytes += Buffer.byteLength(step.say) * times;
      plot.lines += (step.say.split("\n").length - 1) * times;
    } else if ("sleep" in step) {
      plot.sleepMs += step.sleep;
    } else {
      return {
        ...plot,
        ending: "hold" in step ? "holds" : "fail" in step ? "fails" : "await_steer" in step ? "awaits" : "depends",
      };
    }
  }
  return plot;
}

/** What the turn will do if it is left alone, where that is known. A steer may send it anywhere. */
export function plotFor(state: WorkerState, turn: Turn | undefined): Plot | undefined {
  if (!state.scripted || turn?.start?.script === undefined || turn.taken !== undefined) return undefined;
  const plot = plotOf(turn.start.script);
  return plot.ending === "awaits" || plot.ending === "depends" ? undefined : plot;
}

/** The shape of all that a turn said. Undefined if it showed nothing, or if some of it may be missing. */
export function wholeOutput({ launch }: WorkerState, { turn, payload }: Facts["result"]): string | undefined {
  const output = textOf(payload.output) ?? turn.streamed;
  const cut = output.includes(TRUNCATION_MARKER) || (launch?.max_output_bytes ?? 100) <= TRUNCATION_MARKER.length;
  return output === "" || cut || output.length >= MAX_COMPARED ? undefined : shapeOf(output);
}

/**
 * What rules compare in place of a text: the byte width of each character, without white space. It survives
 * redaction, so a redacted transcript gets the same verdicts, and it allows a line break between two sayings.
 */
export function shapeOf(text: string): string {
  const whole = text.slice(0, MAX_COMPARED).replace(/[\ud800-\udbff]$/, "");
  return mask(whole, false).replace(/[ \t\r\n]/g, "");
}
