import { InputError } from "../../../base/input-error.js";
import {
  type CheckOptions,
  commandOf,
  type RunContext,
  runContextOf,
  type SubjectOptions,
} from "../../../engine/options.js";
import type { SubjectCommand } from "../../../process/command.js";

const EXAMPLE = "turnwire check acp-client -- my-client --agent {agent} {prompt}";

/**
 * What `checkAcpClient` takes. In the command and in `env`, `{agent}` stands for the agent's program, which needs no
 * arguments, and `{prompt}` for the prompt. Without `{prompt}`, the prompt is a line on the client's standard input.
 * `{workspace}` and `{state_dir}` are empty folders.
 */
export type CheckAcpClientOptions = Omit<CheckOptions, "transport">;

/** What the scenarios of one check of a client share. */
export interface ClientContext extends RunContext {
  readonly client: SubjectCommand;
}

export function mentions({ command, env }: SubjectCommand, placeholder: string): boolean {
  return [...command, ...Object.values(env)].some((text) => text.includes(placeholder));
}

export function clientContext(options: SubjectOptions): ClientContext {
  const context = { ...runContextOf(options, EXAMPLE), client: commandOf(options) };
  if (mentions(context.client, "{agent}")) return context;
  throw new InputError(
    `The command has no {agent}. Put that where the client takes the agent's program, or in an --env value: ${EXAMPLE}`,
  );
}
