// A wrong text has several possible causes, each with a rule of its own, so that the report gives the right advice.
import { isRequestType, LAUNCH_DEFAULTS, TRUNCATION_MARKER } from "@turnwire/protocol";
import { textOf } from "../../../base/json.js";
import type { Facts } from "../tracking/facts.js";
import { isUndisturbed } from "../tracking/script-position.js";
import { comparedPart, expectedEffect, MAX_COMPARED, type ScriptEffect } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { deltaMismatch, isMisdecoded, outputMismatch, sameText, sideBySide } from "../tracking/text-comparison.js";
import { workerRules } from "./rule.js";
import { FAILED, start } from "./steps.js";

/** Deltas that repeat the text so far grow with its square. Past this size, that can make any later wait run out. */
const LONG_TEXT_BYTES = 8192;

const PIECES = { steps: [start({ say: "One, " }, { say: "two, ", times: 2 }, { say: "THREE.\nfour" })] };

/** A text may also be wrong because it was read wrongly, or because an earlier turn wrote into it. */
function otherCauses({ ended }: WorkerState, { turn }: Facts["result"]): string[] {
  return [
    "frame:utf8-input",
    "frame:split-input",
    "output:bounded",
    ...(turn.index > 1 || ended.length > 1 ? ["turn:quiet-after-result", "turn:one-result"] : []),
  ];
}

/** frame:split-input judges the text of a start that came in pieces, or with a character that some readers split at. */
function testsFraming({ turn }: Facts["result"]): boolean {
  return turn.start?.line.suspects?.includes("frame:split-input") ?? false;
}

/** Whether a long output, of which only the start has been compared, must be all that its script says and no more. */
function isWholeScript(
  state: WorkerState,
  { turn, payload }: Facts["result"],
  { text, bytes, lines }: ScriptEffect,
): boolean {
  const caps = { ...LAUNCH_DEFAULTS, ...state.launch };
  const fits = bytes <= caps.max_output_bytes && lines < caps.max_output_lines;
  const isCut = !fits || textOf(payload.output)?.includes(TRUNCATION_MARKER);
  return state.interprets && text.length >= MAX_COMPARED && !isCut && isUndisturbed(state, turn);
}

export const textRules = workerRules(
  {
    id: "output:text",
    level: "MUST",
    text: "The `output` of a turn that succeeded is the turn's text. An output that is cut keeps the start of it.",
    hint: "Add each piece of text to the output once, in order and unchanged. When you cut it, drop the end.",
    needsScripts: true,
    unseen: "No scripted turn succeeded with an output.",
    scenarios: [
      PIECES,
      // A worker that sends a long text in several deltas may lose or repeat a character between two of them.
      { steps: [start({ say: "0123456789".repeat(7000) })] },
      {
        launch: { max_output_bytes: 64, max_output_lines: 3 },
        steps: [start({ say: "first" }, { say: "-", times: 80 }, { say: "last" }), start({ say: "a\nb\nc\nd\ne" })],
      },
    ],
    check: (c) => ({
      result(fact) {
        const { line, turn, payload } = fact;
        const mismatch = outputMismatch(c.state, fact);
        if (mismatch === undefined) {
          const effect = payload.status === "succeeded" && payload.output ? expectedEffect(c.state, turn) : undefined;
          if (effect === undefined) return;
          const { length } = comparedPart(textOf(payload.output) ?? "");
          const detail = `Expected ${effect.compared} characters that are not white space, but the output has ${length}.`;
          if (length === effect.compared || !isWholeScript(c.state, fact, effect)) c.hold();
          else c.violate(detail, line, [turn.start?.line], { also: otherCauses(c.state, fact) });
        } else if (!isMisdecoded(mismatch) && !testsFraming(fact)) {
          const detail = `The output is not what the script says. ${sideBySide(c.state, mismatch)}`;
          c.violate(detail, line, [turn.start?.line], { also: otherCauses(c.state, fact) });
        }
      },
    }),
  },
  {
    id: "output:deltas",
    level: "MUST",
    text: "Each `message.delta` has more of the turn's text, so the deltas of a turn, joined, are that text. A worker may send none.",
    hint: "Put only the new text in a delta, not all the text so far, and send the last piece before the result.",
    needsScripts: true,
    unseen: "No scripted turn succeeded.",
    scenarios: [PIECES],
    check: (c) => ({
      admitted({ turn }) {
        if ((expectedEffect(c.state, turn)?.bytes ?? 0) > LONG_TEXT_BYTES) c.mayExplainLaterFaults();
      },
      result(fact) {
        const { line, turn, payload } = fact;
        const mismatch = deltaMismatch(c.state, fact);
        if (mismatch === undefined) {
          if (payload.status === "succeeded" && expectedEffect(c.state, turn) !== undefined) c.hold();
        } else if (!isMisdecoded(mismatch) && !testsFraming(fact) && outputMismatch(c.state, fact) === undefined) {
          const detail = `The deltas, joined, are not the turn's text. ${sideBySide(c.state, mismatch)}`;
          c.violate(detail, line, [turn.start?.line, turn.firstDelta], { also: otherCauses(c.state, fact) });
        }
      },
    }),
  },
  {
    id: "output:deltas-add-up",
    level: "SHOULD",
    text: "In a turn that calls no tool, the deltas, joined, are the `output`, whatever the prompt. A host that has to kill the worker has only the deltas.",
    hint: "Build the output from the same pieces that you stream, and put only the new text in each delta.",
    unseen: "No turn succeeded with an uncut output.",
    scenarios: [PIECES],
    check(c) {
      let plain = true;
      return {
        admitted() {
          plain = true;
        },
        event({ type }) {
          plain &&= type !== "tool.started" && !isRequestType(type);
        },
        result({ line, turn, payload }) {
          const output = textOf(payload.output);
          const maxBytes = c.state.launch?.max_output_bytes ?? Number.POSITIVE_INFINITY;
          if (payload.status !== "succeeded" || turn.taken !== undefined || output === undefined) return;
          if (output.includes(TRUNCATION_MARKER) || maxBytes <= TRUNCATION_MARKER.length) return;
          if (turn.firstDelta === undefined || sameText(turn.streamed, output)) return c.hold();
          if (!plain) return;
          // The text of a script is known, so the rules above can tell which of the two is wrong.
          if (c.state.scripted && turn.start?.script !== undefined) return;
          const texts = sideBySide(c.state, { expected: output, actual: turn.streamed });
          c.violate(`The deltas, joined, are not the output. ${texts}`, line, [turn.firstDelta], {
            also: ["output:deltas", "output:text", "output:bounded", "turn:quiet-after-result"],
          });
        },
      };
    },
  },
  {
    id: "output:well-formed",
    level: "SHOULD",
    text: "A worker replaces a lone surrogate in its `output` with U+FFFD.",
    hint: "JSON can carry half a character and UTF-8 can't. Replace it before you encode the text or count its bytes.",
    needsScripts: true,
    unseen: "No turn said a lone surrogate.",
    scenarios: [{ steps: [start({ say: "half \ud83d of it" })] }],
    check: (c) => ({
      start({ start }) {
        if (start.script?.some((step) => "say" in step && !step.say.isWellFormed())) c.holdIfHandled(start.line);
      },
      result({ line, turn, payload }) {
        const output = textOf(payload.output);
        // Half a character at a cut is for output:bounded to report.
        if (output !== undefined && !output.isWellFormed() && !output.includes(TRUNCATION_MARKER))
          c.violate("Expected U+FFFD in place of the lone surrogate.", line, [turn.start?.line]);
      },
    }),
  },
  {
    id: "output:value",
    level: "SHOULD",
    text: "A result has a `value` only if its turn succeeded, and that has at most 1 MiB as JSON.",
    hint: "Leave the value out of a failed or canceled result. Put the bulk of a large one in a file, and return its path.",
    unseen: "No turn ended.",
    scenarios: [FAILED],
    check: (c) => ({
      result({ line, payload: { value = null, status } }) {
        const bytes = Buffer.byteLength(JSON.stringify(value));
        if (value !== null && status !== "succeeded") c.violate("Expected no value: the turn did not succeed.", line);
        else if (bytes > 2 ** 20) c.violate(`Expected a value of at most 1 MiB, but it has ${bytes} bytes.`, line);
        else c.hold();
      },
    }),
  },
);
