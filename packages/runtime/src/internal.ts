// What the command line shares with the runtime. It is no part of the public API.
export { parse, strict } from "./api/parse.js";
export {
  AGENT_COUNTS,
  AGENT_TIMES,
  COMMAND_FIELDS,
  DEFINITION_FIELDS,
  environment,
  HOST_COUNTS,
  HOST_TIMES,
  optional,
} from "./api/schemas.js";
export { type Inspector, inspect } from "./host/inspect.js";
export { openPassiveHost } from "./host/open-host.js";
