// What the command line shares with the kit. It is no part of the public API, and loads none of the heavy parts.

export { decodeText } from "./base/encoding.js";
export { causeOf, InputError } from "./base/input-error.js";
export { readJsonFile, readTextFile } from "./base/user-files/json-file.js";
export { assertWritable, realPathOf } from "./base/user-files/writable.js";
export { InboxSocket } from "./process/inbox-socket.js";
export { json, printable, quoted, wrap } from "./report/terminal.js";
export { withoutCredentials } from "./suites/acp/credentials.js";
export { redact as redactAcp } from "./suites/acp/redact.js";
export { redact } from "./suites/wire/redact.js";
export { logsIn } from "./transcript/folder.js";

/** Loads the program behind `turnwire reference acp-agent`. */
export const loadReferenceAgent = (): Promise<typeof import("./suites/acp-client/agent/reference.js")> =>
  import("./suites/acp-client/agent/reference.js");
