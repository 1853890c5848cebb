import type { Host } from "../../api/host.js";
import type { CoordinatorOptions } from "../../base/coordinator-options.js";

/** How to serve the coordinator tools. */
export interface McpOptions {
  /** Connects to a host that outlives this process. It is called again whenever that host has gone. */
  connect(): Promise<Host>;
  coordinator: CoordinatorOptions;
  /** The longest that a call waits before it answers with what there is. */
  maxWaitMs: number;
  /** The server's version, which is reported to the client. */
  version: string;
  /** The command with which a person answers approvals. */
  approveCommand: string;
}
