import { isCount, isEventType } from "@turnwire/protocol";
import type { HostFacts } from "../tracking/facts.js";
import { judgeLaunchCounters } from "./launch-counters.js";
import { despiteStrays } from "./reader-strays.js";
import { type HostRule, hostRules } from "./rule.js";
import { CRASH, followUp, HOLD, RELEASE, SAME_RUN, SEND, SPAWN, send, spawn } from "./steps.js";
import { type EventFlaw, strayScenario } from "./strays.js";

/** A line counts as large above this size, which is a common limit of line readers. */
const LARGE_BYTES = 65_536;

/** The rule holds if a turn ends as it should although its worker wrote such a line, or strays with this flaw. */
function despite(test: (output: HostFacts["output"]) => boolean, flaw?: EventFlaw): HostRule["check"] {
  return (c) => ({
    ...(flaw && despiteStrays(c, flaw)),
    output({ worker, ...output }) {
      if (!test({ worker, ...output })) return;
      // A worker that is not ready has no turn yet, so judge by the agent's first prompt.
      c.holdIfHandled(worker.ready === undefined ? worker.agent.prompts[0] : worker.open?.prompt);
    },
  });
}

export const readerRules = hostRules(
  {
    id: "reader:survives-garbage",
    level: "MUST",
    text: "A line from a worker that is no message harms neither the host nor the turn.",
    hint: "Catch decoding and parsing errors for each line, test that the value is an object with a string type, and go on with the next line.",
    unseen: "No turn had a line that is no message.",
    scenarios: [followUp("garbage", SEND), strayScenario("garbage")],
    check: despite(({ decoded, record }) => decoded.kind === "invalid" && record.fault !== "too-long", "garbage"),
  },
  {
    id: "reader:unknown-event",
    level: "MUST",
    text: "A host ignores event types and fields that it doesn't know, whenever they come.",
    hint: "Give the switch on the type a default that does nothing, and don't parse with a schema that forbids other fields.",
    unseen: "No turn had an event of an unknown type.",
    scenarios: [followUp("unknown-events", SEND), strayScenario("unknown")],
    check: despite(({ decoded }) => decoded.kind === "message" && !isEventType(decoded.message.type), "unknown"),
  },
  {
    id: "reader:bare-envelope",
    level: "MUST",
    text: "A host needs only `version` and `type` in an envelope. It takes a missing payload for `{}`, a null `error` for none, and `1.0` for an integer.",
    hint: "Read the ids from the payload, give the payload a default, and compare numbers by their value.",
    unseen: "No worker left out the optional parts of its envelopes.",
    scenarios: [{ steps: [spawn({ traits: ["terse"] }), HOLD, SEND, RELEASE, CRASH, SAME_RUN] }],
    check: despite(({ decoded }) => decoded.kind === "message" && decoded.message.message_id === undefined),
  },
  {
    id: "reader:bom",
    level: "MUST",
    text: "A host accepts a BOM at the start of a worker's output.",
    hint: "Take the bytes EF BB BF off the first line before you parse it.",
    unseen: "No worker began its output with a BOM.",
    scenarios: [{ steps: [spawn({ traits: ["bom"] })] }],
    check: despite(({ record }) => record.line.startsWith("\ufeff")),
  },
  {
    id: "reader:split-output",
    level: "MUST",
    text: "A host reads a line however it is cut into writes, even inside a character. It splits at LF alone, and accepts CRLF.",
    hint: "Collect bytes until an LF, and only then decode them. Don't use a line reader that also splits at U+2028.",
    unseen: "No turn had a line that came in pieces.",
    scenarios: [followUp("split", SEND)],
    check: despite(({ record }) => record.split === true),
  },
  {
    id: "reader:large-line",
    level: "MUST",
    text: "A host reads a line of up to 16 MiB that nests up to 256 objects and arrays. It drops a longer one, and goes on after it.",
    hint: "Raise the line reader's limit, which is often 64 KiB. Past 16 MiB, discard up to the next LF.",
    unseen: "No turn had a large line.",
    scenarios: [followUp("large-line", SEND), followUp("overlong-line", SEND)],
    check: despite(({ record }) => (record.bytes ?? 0) > LARGE_BYTES),
  },
  {
    id: "reader:last-line",
    level: "MUST",
    text: "A host reads a worker's output to the end, a last line without LF included, before it decides how the worker ended.",
    hint: "Judge the exit after the end of the output, not when the process ends, and take what is left in the buffer for a line.",
    unseen: "No worker exited right after its result.",
    scenarios: [followUp("die-after-result")],
    check: (c) => ({
      exit({ worker: { open, killed, exitedEvent } }) {
        if (open?.result !== undefined && !killed && exitedEvent === undefined) c.holdIfHandled(open.prompt);
      },
    }),
  },
  {
    id: "reader:drains-stderr",
    level: "MUST",
    text: "A host never lets a worker block on its standard error.",
    hint: "Read standard error all the time, in chunks, and keep only its end. Or send it to a file.",
    unseen: "No worker wrote much to standard error.",
    scenarios: [followUp("flood-stderr")],
    check: (c) => ({
      stderr({ worker, line }) {
        c.holdIfHandled(worker.open?.prompt);
        c.expect({
          from: line,
          expected: "the host to read the worker's standard error, but the worker is still blocked on it",
          limitMs: () => 2 * c.state.timeoutMs,
          met: () => worker.last.number > line.number,
          proves: () => false,
          waived: () => worker.exit !== undefined || worker.life < c.state.life,
        });
      },
    }),
  },
  {
    id: "reader:bad-counter",
    level: "MUST",
    text: "A host takes a counter that is negative, fractional, too large or no number for absent. It keeps the value that it had, and still acts on the event.",
    hint: "Accept a counter only if it is an integer from 0 to 2^53 - 1, and test each by itself, not as part of parsing the event.",
    unseen: "No turn had a bad counter.",
    scenarios: [
      // After two good turns, a counter that the host has set back to 0 or 1 shows in the next launch.
      ...[1, 3].map((turns) => ({
        steps: [SPAWN, SAME_RUN, ...Array(turns).fill(send({ act: "bad-counters", new_run: false })), CRASH, SAME_RUN],
      })),
    ],
    check: (c) => ({
      output({ worker, payload }) {
        if ([payload.lifetime_turns, payload.current_run_turns].every((count) => count === undefined || isCount(count)))
          return;
        worker.agent.sentBadCounter = true;
        c.holdIfHandled(worker.open?.prompt);
      },
      asked: ({ prompt }) => prompt.agent.sentBadCounter && c.addSuspect(prompt),
      launched({ worker, record }) {
        if (!worker.agent.sentBadCounter) return;
        if (record.error !== undefined)
          c.violate(`Expected a valid launch, but ${record.error}.`, worker.spawn, [], {
            also: ["delivery:well-formed"],
          });
        else judgeLaunchCounters(c, worker, ["delivery:restarts-worker", "recovery:counters-survive"]);
      },
    }),
  },
);
