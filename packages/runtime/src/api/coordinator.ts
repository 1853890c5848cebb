import type { RequestResults } from "@turnwire/protocol";
import { HostError } from "../base/errors.js";
import { activeTrace } from "../base/open-telemetry.js";
import type { SchemaSources } from "../base/schema-sources.js";
import { createDelegation, parsedOutcome, type Requester, withSchemaFailures } from "../delegation/client.js";
import { coordinatorTools } from "../delegation/tools.js";
import type { Ask, CallResults } from "./calls.js";
import type { Coordinator } from "./host.js";

/** Builds the public `Coordinator` object from a host's calls. */
export function createCoordinatorHandle(
  ask: Ask,
  agentId: string,
  opened: CallResults["coordinator"],
  sources: SchemaSources,
): Coordinator {
  const { delegates, deniedTools } = opened;
  const request: Requester = async (type, payload, signal) =>
    (await ask("request", { agentId, type, payload, trace: activeTrace() }, { signal })) as RequestResults[typeof type];
  return {
    ...createDelegation(request, delegates, agentId, sources),
    id: agentId,
    tools: coordinatorTools(withSchemaFailures(request, sources), delegates).filter(
      ({ name }) => !deniedTools.includes(name),
    ),
    outcomes: (options) => ({
      async *[Symbol.asyncIterator]() {
        for (let first = true; ; first = false) {
          const outcome = await ask("nextOutcome", { agentId, first }, options).catch((error: unknown) => {
            if (!(error instanceof HostError && error.code === "host_closed")) throw error;
          });
          if (outcome === undefined) return;
          yield await parsedOutcome(outcome, sources);
        }
      },
    }),
    acknowledge: async (taskId, options) => void (await ask("acknowledge", { agentId, taskId }, options)),
  };
}
