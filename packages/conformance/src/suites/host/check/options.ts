import type { Transport } from "@turnwire/protocol";
import type { DriverGreeting, HostScenario } from "@turnwire/protocol/files";
import { type CheckOptions, commandOf, type RunContext, runContextOf } from "../../../engine/options.js";
import type { SubjectCommand } from "../../../process/command.js";

/** What `checkHost` takes. */
export interface CheckHostOptions extends CheckOptions {
  /** The driver's program and its arguments. */
  command: readonly string[];
  /** Added to this process's environment. */
  env?: Readonly<Record<string, string>> | undefined;
  /** Variables that the driver inherits as they are. Without this, it gets a placeholder for each secret. */
  passEnv?: readonly string[] | undefined;
  /** Default: each that the driver declares. */
  transport?: Transport | undefined;
  /** How long the host may take to act. It may take twice as long to get a prompt to a worker. Default: 5,000. */
  timeoutMs?: number | undefined;
  /** How many sequences to generate. Default: 40. */
  runs?: number | undefined;
  /** How many drivers may run at once. Default: three for each core, and 12 at most. */
  jobs?: number | undefined;
}

/** What every scenario of one check of a host shares. */
export interface HostContext extends RunContext {
  readonly driver: SubjectCommand;
  /** Called when the host has refused a follow-up at every try, so that a scenario tested less than it should. */
  readonly onRefusal?: ((reason: string) => void) | undefined;
  /** Called when a shortened timeout ran out before the scenario had tested it. */
  readonly onEarlyTimeout?: ((scenario: HostScenario) => void) | undefined;
  readonly onGreeting?: ((greeting: DriverGreeting) => void) | undefined;
}

export function hostContext(options: CheckHostOptions): HostContext {
  return {
    ...runContextOf(options, "turnwire check host -- python3 driver.py"),
    driver: commandOf(options),
  };
}
