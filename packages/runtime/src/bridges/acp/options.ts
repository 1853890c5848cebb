/** How to run an agent that speaks the Agent Client Protocol. */
export interface AcpOptions {
  command: readonly string[];
  /** The bridge's own, which the agent and the host are told. */
  version: string;
  /** Who answers a request for permission: the host, or the bridge with always the same answer. */
  permissions: "ask" | "allow" | "deny";
  /** The time from the launch until the session is ready. */
  startMs: number;
  /** The id of a login method that needs no person. */
  auth?: string;
  /** The id of the session's mode. */
  mode?: string;
  /** Values for the session's config options, by id. */
  set?: Readonly<Record<string, string>>;
}
