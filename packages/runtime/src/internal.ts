// What the command line shares with the runtime. It is no part of the public API.
// API Extractor can't read `export * as`.
import type * as zod from "zod";
import * as z from "./base/zod-parts.js";

export type { ConfigSource, OnDemand, Project } from "./api/on-demand.js";
export {
  agentLimitFields,
  COMMAND_FIELDS,
  DEFINITION_FIELDS,
  environment,
  limitFields,
  optional,
  parseOutputSchema,
} from "./api/schemas.js";
export { ATTACHMENTS_TOO_LARGE, MAX_ATTACHED_BYTES } from "./base/attachments.js";
export type { Caller, CallerContext } from "./base/caller.js";
export { hasSdk } from "./base/open-telemetry.js";
export { parse, strict } from "./base/parse.js";
export { Secrets } from "./base/secrets.js";
export { NO_USAGE, sumOf } from "./base/usage.js";
export { type CommandClient, connectCommand, retireOnDemandHost } from "./control/command-client.js";
export { fleetFields, NATS_FIELDS } from "./fleet/options.js";
export { checkDefinitions } from "./host/definitions.js";
export { type Inspector, inspect } from "./host/inspect.js";
export { openConfiguredHost, openPassiveHost, serveOnDemand } from "./host/open-host.js";
export { withoutMarks } from "./processes/marks.js";
export { loadSqlite } from "./stores/sqlite.js";
export { listenOnInbox } from "./worker/command-channel.js";
export { z, type zod };
