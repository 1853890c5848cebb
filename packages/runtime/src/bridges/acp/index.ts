import { loadPeers } from "../../base/optional-peers.js";
import { serve } from "../../worker/serve.js";
import type { AcpOptions } from "./options.js";

export type { AcpOptions };

/** How long a canceled turn waits for the agent to confirm. Most agents confirm much sooner. */
const CLEANUP_MS = 2000;

/** Makes this process a worker that gives its turns to an ACP agent. */
export async function serveAcp(options: AcpOptions): Promise<void> {
  const peers = { "@agentclientprotocol/sdk": "2" };
  const { Bridge } = await loadPeers("turnwire worker acp", peers, () => import("./bridge.js"));
  const bridge = new Bridge(options);
  serve((turn) => bridge.run(turn), {
    version: options.version,
    cleanupMs: CLEANUP_MS,
    attachments: true,
    // The bridge can't control the agent's tools and model calls, and ACP can't add text to a running turn.
    without: ["steer", "policy", "delegate", ...(options.permissions === "ask" ? [] : (["approve"] as const))],
    // The kit's scripts go to the agent. If the SDK ran them, the check would pass whatever the agent does.
    scripts: false,
  });
}
