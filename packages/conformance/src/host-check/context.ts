import type { DriverGreeting, HostScenario } from "@turnwire/protocol/files";
import type { Context } from "../live/context.js";
import type { Target } from "../live/target.js";

/** What every scenario of one check of a host shares. */
export interface HostContext extends Pick<Context, "timeoutMs" | "redact" | "patience" | "startGate" | "signal"> {
  readonly driver: Pick<Target, "command" | "cwd" | "env" | "passEnv">;
  /** The host refused a follow-up however often it was asked, so a scenario has missed its point. */
  readonly onRefusal?: ((reason: string) => void) | undefined;
  /** A timeout ran out before the scenario had put it to the test. */
  readonly onHurried?: ((scenario: HostScenario) => void) | undefined;
  readonly onGreeting?: ((greeting: DriverGreeting) => void) | undefined;
}
