// The rules for a client that offers its files or its terminals. It may refuse any request with an error.

import { fieldsOf, textOf } from "../../../base/json.js";
import type { Handlers } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import type { Call } from "../../acp/conversation.js";
import { specUrl } from "../../acp/spec.js";
import type { ClientFacts } from "../tracking/state.js";
import { EXIT_CODE, FILE_LINES, FILE_TO_CREATE, FILE_TO_READ, FILE_TO_REPLACE, OUTPUT_VARIABLE } from "./fixtures.js";
import { type ClientChecker, clientRules } from "./rule.js";

const REFUSED = "If the client refuses, let it work in {workspace} without asking.";
const NO_TERMINAL = `The client ran no command for the kit's agent. ${REFUSED}`;

const isFor = ({ params }: Call, file: string): boolean => textOf(params.path)?.endsWith(file) ?? false;

/** Calls `judge` for each of the client's results in a live check. */
function onResult(checker: ClientChecker, judge: (call: Call, result: Call["params"], line: Line) => void) {
  return ({ call, line }: ClientFacts["response"]): void => {
    if (checker.state.live && call?.from === "agent" && call.response && call.response.error === undefined)
      judge(call, call.response.result, line);
  };
}

/** Calls `judge` for each result about a terminal that runs the kit's command, with the text that the command prints. */
function onTerminal(
  checker: ClientChecker,
  judge: (call: Call, result: Call["params"], terminal: { printed: string; limit: number; created: Line }) => void,
): Handlers<ClientFacts> {
  const terminals = new Map<unknown, Parameters<typeof judge>[2]>();
  return {
    response: onResult(checker, (call, result) => {
      const { env, outputByteLimit = Number.POSITIVE_INFINITY, terminalId } = call.params;
      const { name, value } = fieldsOf(Array.isArray(env) ? env[0] : undefined);
      if (call.method === "terminal/create" && name === OUTPUT_VARIABLE)
        terminals.set(result.terminalId, {
          printed: String(value),
          limit: Number(outputByteLimit),
          created: call.line,
        });
      const terminal = terminals.get(terminalId);
      if (terminal !== undefined) judge(call, result, terminal);
    }),
  };
}

function endsCommand(method: string): (checker: ClientChecker) => Handlers<ClientFacts> {
  return (checker) => {
    let running = false;
    let tested = false;
    return {
      os({ record: { event } }) {
        if (event.startsWith("command-")) running = event === "command-spawn";
      },
      request({ call }) {
        if (call.method === method) tested = running;
      },
      response: onResult(checker, (call, _, line) => {
        if (call.method === method && tested)
          checker.expect({ from: line, expected: "the command to end", context: [call.line], met: () => !running });
      }),
    };
  };
}

export const SERVICE_RULES = clientRules(
  {
    id: "acp-client-fs:read",
    level: "SHOULD",
    text: "`fs/read_text_file` gives the file's text, from `line` on, and `limit` lines at most.",
    hint: "Count lines from 1, and apply both `line` and `limit`.",
    spec: specUrl("file-system#reading-files"),
    capability: "fs.readTextFile",
    unseen: `The client read no file for the kit's agent. ${REFUSED}`,
    scenarios: [{ steps: [{ do: "read-file" }] }],
    check: (checker) => ({
      response: onResult(checker, (call, { content }, line) => {
        if (call.method !== "fs/read_text_file" || !isFor(call, FILE_TO_READ) || typeof content !== "string") return;
        const first = Number(call.params.line ?? 1);
        const wanted = FILE_LINES.slice(first - 1).slice(0, Number(call.params.limit ?? FILE_LINES.length));
        if (content.trimEnd() === wanted.join("\n")) checker.hold();
        else checker.violate(`Expected ${JSON.stringify(wanted.join("\n"))}.`, line, [call.line]);
      }),
    }),
  },
  {
    id: "acp-client-fs:write",
    level: "MUST",
    text: "`fs/write_text_file` writes the text, and creates the file if it doesn't exist.",
    hint: "Open the file so that it is created or emptied, write the text as UTF-8, and answer only after that.",
    spec: specUrl("file-system#writing-files"),
    capability: "fs.writeTextFile",
    unseen: `The client wrote no file for the kit's agent. ${REFUSED}`,
    scenarios: [{ steps: [{ do: "write-file" }] }],
    check(checker) {
      let last: Call | undefined;
      let replaces = false;
      return {
        response({ call, line, message }) {
          if (call?.method !== "fs/write_text_file") return;
          last = call;
          if (replaces && isFor(call, FILE_TO_CREATE) && message.error !== undefined)
            checker.violate("The client replaces a file, but doesn't create one beside it.", line, [call.line]);
        },
        os({ line, record: { event } }) {
          if (last === undefined) return;
          if (event === "file-differs")
            checker.violate("Expected the file to hold the text.", line, [last.line, last.response?.line]);
          else if (event === "file-matches" && isFor(last, FILE_TO_REPLACE)) replaces = true;
          else if (event === "file-matches") checker.hold();
        },
      };
    },
  },
  {
    id: "acp-client-terminal:output",
    level: "SHOULD",
    text: "A terminal runs its command with the given arguments and variables, and reports the exit code and the output. Past `outputByteLimit`, it keeps the end of the output.",
    hint: "Add `env` to the command's environment, drop output from the start, and set `truncated` if you have dropped any.",
    spec: specUrl("terminals#getting-output"),
    capability: "terminal",
    unseen: NO_TERMINAL,
    scenarios: [{ steps: [{ do: "run-command" }, { do: "limit-output" }] }],
    check: (checker) =>
      onTerminal(checker, ({ method, line: asked, response }, result, { printed, limit, created }) => {
        const fail = (detail: string): void => checker.violate(detail, response?.line ?? asked, [created, asked]);
        if (method === "terminal/wait_for_exit" && result.exitCode !== EXIT_CODE)
          fail(`Expected the exit code ${EXIT_CODE}.`);
        if (method !== "terminal/output" || typeof result.output !== "string") return;
        // A broken character is the next rule's fault.
        const output = result.output.replaceAll("\ufffd", "");
        const cut = Buffer.byteLength(printed) > limit;
        if (!cut && !output.includes(printed)) fail("Expected the text that the command has printed.");
        else if (cut && Buffer.byteLength(output) > limit) fail(`Expected ${limit} bytes at most.`);
        else if (cut && (output === "" || !printed.endsWith(output))) fail("Expected the end of the output.");
        else if (result.truncated !== cut) fail(`Expected truncated to be ${cut}.`);
        else checker.hold();
      }),
  },
  {
    id: "acp-client-terminal:whole-characters",
    level: "MUST",
    text: "A client that truncates a terminal's output cuts it between characters.",
    hint: "After you have dropped bytes, also drop those that continue a character, which are 0x80 to 0xBF.",
    spec: specUrl("terminals#executing-commands"),
    capability: "terminal",
    unseen: NO_TERMINAL,
    scenarios: [{ steps: [{ do: "limit-output" }] }],
    check: (checker) =>
      onTerminal(checker, ({ line: asked, response }, { output, truncated }, { created }) => {
        if (typeof output !== "string" || truncated !== true) return;
        if (output.isWellFormed() && !output.includes("\ufffd")) checker.hold();
        else checker.violate("The output has part of a character.", response?.line ?? asked, [created, asked]);
      }),
  },
  {
    id: "acp-client-terminal:kill",
    level: "SHOULD",
    text: "`terminal/kill` ends the terminal's command.",
    hint: "Signal the command's own process, and not only a shell that has started it.",
    spec: specUrl("terminals#killing-commands"),
    capability: "terminal",
    unseen: NO_TERMINAL,
    scenarios: [{ steps: [{ do: "kill-command" }] }],
    check: endsCommand("terminal/kill"),
  },
  {
    id: "acp-client-terminal:release",
    level: "SHOULD",
    text: "`terminal/release` ends the terminal's command if it still runs.",
    hint: "Kill the command before you forget the terminal.",
    spec: specUrl("terminals#releasing-terminals"),
    capability: "terminal",
    unseen: NO_TERMINAL,
    scenarios: [{ steps: [{ do: "release-command" }] }],
    check: endsCommand("terminal/release"),
  },
);
