// What the command line shares with the kit. It is no part of the public API, and loads none of the heavy parts.
import type { FILTER_FORM_SCRIPT, htmlDocument, markup, Secrets, scriptData } from "./report/page/shared.js";
import type { ReferenceAgentOptions } from "./suites/acp-client/agent/reference.js";

export { decodeText } from "./base/encoding.js";
export { causeOf, InputError } from "./base/input-error.js";
export { parseJsonc, readJsonFile, readTextFile } from "./base/user-files/json-file.js";
export { assertWritable, realPathOf } from "./base/user-files/writable.js";
export { InboxSocket } from "./process/inbox-socket.js";
export { json, printable, quoted, wrap } from "./report/terminal.js";
export { withoutCredentials } from "./suites/acp/credentials.js";
export { redact as redactAcp } from "./suites/acp/redact.js";
export { redact } from "./suites/wire/redact.js";
export { logsIn } from "./transcript/folder.js";

/** Loads and runs the program behind `turnwire reference acp-agent`. */
export async function serveReferenceAgent(options: ReferenceAgentOptions): Promise<void> {
  await (await import("./suites/acp-client/agent/reference.js")).serveReferenceAgent(options);
}

/** The parts from which a page is built. */
export interface PageParts {
  Secrets: typeof Secrets;
  markup: typeof markup;
  scriptData: typeof scriptData;
  htmlDocument: typeof htmlDocument;
  FILTER_FORM_SCRIPT: typeof FILTER_FORM_SCRIPT;
}

export function loadPageParts(): Promise<PageParts> {
  return import("./report/page/shared.js");
}
