import { serve } from "../../worker/serve.js";
import { loadPeers } from "../peer.js";
import type { AcpOptions } from "./options.js";

export type { AcpOptions };

/** Most agents confirm a cancel well within this, and then nothing of the turn is still running at its result. */
const CLEANUP_MS = 2000;

/** Makes this process a worker that gives its turns to an ACP agent. */
export async function serveAcp(options: AcpOptions): Promise<void> {
  const peers = { "@agentclientprotocol/sdk": "2" };
  const { Bridge } = await loadPeers("turnwire worker acp", peers, () => import("./bridge.js"));
  const bridge = new Bridge(options);
  serve((turn) => bridge.run(turn), {
    version: options.version,
    cleanupMs: CLEANUP_MS,
    // The agent calls its tools and its model unseen, and ACP has no way into a running turn.
    without: ["steer", "policy", "delegate", ...(options.permissions === "ask" ? [] : (["approve"] as const))],
    // A check that never reached the agent would pass whatever it does.
    scripts: false,
  });
}
