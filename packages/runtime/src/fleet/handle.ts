import type { Traits } from "../launchers/launcher.js";
import { nodeOf } from "./names.js";

/** What the store holds of a launch on a node. It is synced before the node is told to start the worker. */
export interface FleetHandle {
  tenure: string;
  /** Random, and new for each node that the launch is given to. */
  launch: string;
  pid?: number;
  /** The last news that was taken in, and its place in the stream. They are stored with its effects. */
  heard: number;
  cursor: number;
  /** The last command id that the node has claimed. */
  claimed?: string;
  /** News was lost, so neither `claimed` nor the host's copy of the state_dir can be trusted. */
  broken?: boolean;
}

export const fleetTraits: Traits = {
  locate: (handle) => ({ pid: (handle as FleetHandle).pid, node: nodeOf((handle as FleetHandle).tenure) }),
  // The stream keeps what a worker says, so it needs no capability for that.
  canDetach: () => true,
};
