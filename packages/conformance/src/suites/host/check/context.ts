import type { DriverGreeting, HostScenario } from "@turnwire/protocol/files";
import type { RunContext } from "../../../engine/options.js";
import type { SubjectCommand } from "../../../process/command.js";

/** What every scenario of one check of a host shares. */
export interface HostContext extends RunContext {
  readonly driver: SubjectCommand;
  /** The host refused a follow-up however often it was asked, so a scenario has missed its point. */
  readonly onRefusal?: ((reason: string) => void) | undefined;
  /** A timeout ran out before the scenario had put it to the test. */
  readonly onEarlyTimeout?: ((scenario: HostScenario) => void) | undefined;
  readonly onGreeting?: ((greeting: DriverGreeting) => void) | undefined;
}
