// What the command line shares with the kit. It is no part of the public API, and loads none of the heavy parts.
export { causeOf, InputError } from "./input-error.js";
export { InboxSocket } from "./live/inbox-socket.js";
export { printable, quoted, wrap } from "./report/terminal.js";
export { encodingOf } from "./transcript/encoding.js";
export { redact } from "./transcript/redact.js";
