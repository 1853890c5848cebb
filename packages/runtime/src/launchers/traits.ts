import type { LauncherTraits } from "../core/launcher.js";
import { FLEET } from "./fleet.js";

const LOCAL: LauncherTraits = { isRemote: false, keepsEvents: false };
const ON_FLEET: LauncherTraits = { isRemote: true, keepsEvents: true };

/** Says what the launcher with this stored name can do, even if this host doesn't have that launcher. */
export function traitsOf(launcher: string | undefined): LauncherTraits {
  return launcher === FLEET ? ON_FLEET : LOCAL;
}
