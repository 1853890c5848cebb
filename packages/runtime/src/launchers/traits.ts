import type { AgentRecord, LaunchRecord } from "../core/agent/state.js";
import { fleetTraits } from "../fleet/handle.js";
import { FLEET } from "./fleet.js";
import type { Traits } from "./launcher.js";
import { subprocessTraits } from "./survivor.js";

/** By the name that the store has. The other launchers give no handle. */
const TRAITS: Record<string, Traits> = { subprocess: subprocessTraits, [FLEET]: fleetTraits };

/** Where the worker is, as far as its launcher has said. */
export function locate(launch: LaunchRecord | undefined): ReturnType<Traits["locate"]> {
  return (launch?.handle === undefined ? undefined : TRAITS[launch.launcher]?.locate(launch.handle)) ?? {};
}

/** Whether the worker can be left running for the next host. */
export function canDetach({ launch, capabilities = [] }: AgentRecord): boolean {
  if (launch?.handle === undefined || launch.leaving !== undefined) return false;
  return TRAITS[launch.launcher]?.canDetach(launch.handle, launch.ready && capabilities.includes("replay")) ?? false;
}
