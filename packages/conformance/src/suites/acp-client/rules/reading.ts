// Each rule here names a hurdle among the agent's lines. The client has got past it once it answers a later request.

import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { jsonRpcUrl, specUrl } from "../../acp/spec.js";
import { type ClientChecker, clientRules } from "./rule.js";
import { PING, SAY, VARIED_TEXT } from "./steps.js";

/** This is above the buffers that languages give a line by default, such as Python's and Go's 64 KiB. */
const LONG_LINE_BYTES = 1024 * 1024;
const FUTURE_UPDATE = "future_update";

/** JSON allows these characters in a string, and some readers take them for line breaks. */
const FALSE_BREAKS = "a\u2028b\u0085c";

/** The request is cut inside a character of its id, so a client that decodes each read by itself can't answer it. */
export const SPLIT_LINES = [
  { say: VARIED_TEXT, split: true },
  { ...PING, id: "世界", split: true },
];
export const JOINED_LINES = [
  { say: VARIED_TEXT, times: 500, joined: true },
  { ...PING, params: { text: FALSE_BREAKS } },
];
/** The request is in the same write, so that it is on record even if the client stops reading. */
export const LONG_LINE = [{ say: "0123456789abcde\n", repeat: LONG_LINE_BYTES / 16, joined: true }, PING];
export const UNKNOWN_UPDATE = [{ update: { sessionUpdate: FUTURE_UPDATE, futureField: 1 } }, PING];
export const UNKNOWN_NOTIFICATION = [{ notify: "_turnwire/notice" }, PING];
export const LOG_FLOOD = [{ log: " ", repeat: 1024 * 1024 }];

function holdIfReadPast({ state, holdIfHandled }: ClientChecker, line: Line): void {
  if (state.live) holdIfHandled(() => state.answeredUpTo >= line.number);
}

export const READING_RULES = clientRules(
  {
    id: "acp-client-read:split-lines",
    level: "MUST",
    text: "A client answers a request that arrives in several reads, even if one of them ends inside a character.",
    hint: "Collect bytes until an LF, and only then decode them.",
    spec: jsonRpcUrl("response_object"),
    unseen: "The kit's agent sent no request in several writes.",
    scenarios: [{ steps: SPLIT_LINES }],
    check: (checker) => ({
      line({ from, line, record }) {
        if (from !== "agent" || !record.split) return;
        holdIfReadPast(checker, line);
        // A client that has damaged a request's id also answers a request that was never sent.
        checker.mayExplainLaterFaults();
      },
    }),
  },
  {
    id: "acp-client-read:joined-lines",
    level: "MUST",
    text: "A client answers a request that arrives in one read with other messages. Only LF ends a message.",
    hint: "Handle every whole line of a read, and keep the rest. Don't split at U+2028 or U+0085.",
    spec: jsonRpcUrl("response_object"),
    unseen: "The kit's agent sent no request in one write with other messages.",
    scenarios: [{ steps: JOINED_LINES }],
    check: (checker) => ({
      request({ from, line }) {
        if (from === "agent" && "joined" in line.record && line.record.joined) holdIfReadPast(checker, line);
      },
    }),
  },
  {
    id: "acp-client-read:long-lines",
    level: "SHOULD",
    text: "Our advice: a client reads a line of 1 MiB. ACP sets no limit, and one update can hold a whole file or image.",
    hint: "Raise the limit of your line reader. Python's asyncio streams and Go's `bufio.Scanner` stop at 64 KiB by default.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent sent no long line.",
    scenarios: [{ steps: LONG_LINE }],
    check: (checker) => ({
      line({ from, line, record }) {
        if (from === "agent" && record.line.length >= LONG_LINE_BYTES) holdIfReadPast(checker, line);
      },
    }),
  },
  {
    id: "acp-client-read:unknown-updates",
    level: "SHOULD",
    text: "Our advice: a client goes on after a kind of `session/update` that it doesn't know. New kinds are added within version 1.",
    hint: "Skip an update whose `sessionUpdate` you don't know.",
    spec: specUrl("prompt-turn#3-agent-reports-output"),
    unseen: "The kit's agent sent no unknown update.",
    scenarios: [{ steps: UNKNOWN_UPDATE }],
    check: (checker) => ({
      notification({ from, line, params }) {
        if (from === "agent" && fieldsOf(params.update).sessionUpdate === FUTURE_UPDATE) holdIfReadPast(checker, line);
      },
    }),
  },
  {
    id: "acp-client-read:unknown-notifications",
    level: "SHOULD",
    text: "A client ignores a custom notification that it doesn't know.",
    hint: "Skip the notification, and send no answer to it.",
    spec: specUrl("extensibility#custom-notifications"),
    unseen: "The kit's agent sent no custom notification.",
    scenarios: [{ steps: UNKNOWN_NOTIFICATION }],
    check: (checker) => ({
      notification({ from, line, method }) {
        if (from === "agent" && method.startsWith("_")) holdIfReadPast(checker, line);
      },
    }),
  },
  {
    id: "acp-client-read:standard-error",
    level: "SHOULD",
    text: "Our advice: a client doesn't let the agent block on its standard error, to which the agent may write any amount.",
    hint: "Read the agent's standard error all the time, or let the agent inherit yours, or discard it.",
    spec: specUrl("transports#stdio"),
    unseen: "The kit's agent did not flood its standard error.",
    scenarios: [{ steps: [...LOG_FLOOD, SAY] }],
    check(checker) {
      let written = false;
      return {
        os({ line, record: { event } }) {
          if (event === "log-end") written = true;
          if (event !== "log-start") return;
          written = false;
          checker.expect({
            from: line,
            expected: "the client to take what the agent writes to standard error",
            met: () => written,
            waived: () => !checker.state.connected,
          });
        },
      };
    },
  },
);
