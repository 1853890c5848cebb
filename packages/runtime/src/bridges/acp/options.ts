/** How to run an agent that speaks the Agent Client Protocol. */
export interface AcpOptions {
  command: readonly string[];
  /** The bridge's version, which is reported to the agent and to the host. */
  version: string;
  /** Who answers a request for permission: the host, or the bridge with always the same answer. */
  permissions: "ask" | "allow" | "deny";
  /** How long the agent may take from its launch until its session is ready. */
  startMs: number;
  /** The id of a login method that needs no person. */
  auth?: string;
  /** The id of the session's mode. */
  mode?: string;
  /** Values for the session's config options, by id. */
  set?: Readonly<Record<string, string>>;
}
