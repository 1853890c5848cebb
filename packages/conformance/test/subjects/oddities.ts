/** Workers that are odd and legal, as switches of worker.mjs. Each passes in strict mode. */
export const ODDITIES: Record<string, string> = {
  slow: "slow tidy-child",
  chatty: "inbox:chatty minds-blank-lines repeats-itself",
  coalesced: "coalesced crlf capable agent wraps-in-json",
  capable: "inbox:capable resume typed attachments chatty repeats-itself",
  paced: "inbox:capable delegating paced one-pong-for-a-read",
  minimal: "minimal dribbles",
  delegating: "inbox:capable delegating chatty repeats-itself",
  "slow delegating": "delegating slow coalesced",
};

/** It follows the MUSTs and breaks each SHOULD that it can break along with the others. It passes, but not in strict mode. */
export const ONLY_THE_MUSTS =
  "delegating minimal no-result-command-id drops-partial-output keeps-bom drops-last-line any-version no-heartbeat runs-blank registers-late unfenced dies-of-sigterm raw-separators needs-message-id turn-ids-restart drops-cause keeps-surrogates value-on-failure counts-from-one";
