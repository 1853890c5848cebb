// What the command line shares with the kit. It is no part of the public API, and loads none of the heavy parts.
export { causeOf, InputError } from "./input-error.js";
export { InboxSocket } from "./live/inbox-socket.js";
export { json, printable, quoted, wrap } from "./report/terminal.js";
export { encodingOf } from "./transcript/encoding.js";
export { logsIn } from "./transcript/folder.js";
export { redact } from "./transcript/redact.js";
export { decodeText, readJsonFile, readTextFile } from "./user-files/json-file.js";
export { assertWritable, realPathOf } from "./user-files/writable.js";
