import type { Launch, Transport } from "@turnwire/protocol";
import type { SubjectCommand } from "../../../process/command.js";
import { safeEnvironment } from "../../../process/environment.js";
import { MARKER_VARIABLE } from "../../../process/process-tree.js";

/** How to start the worker under test. */
export interface Target extends SubjectCommand {
  readonly transport: Transport;
  readonly modelUrl: string;
  /** The user has asked for scripts to go to the model, so a worker that could interpret them should not. */
  readonly scriptsToModel: boolean;
  readonly testMode: boolean;
}

/** Whether the worker's arguments or environment use a placeholder. */
export function usesPlaceholder({ command, env }: Pick<Target, "command" | "env">, name: string): boolean {
  return [...command, ...Object.values(env)].some((text) => text.includes(`{${name}}`));
}

/** The arguments and environment of one launch. No shell is involved, and unknown placeholders stay as they are. */
export function invocation(target: Target, launch: Launch, marker: string): { argv: string[]; env: NodeJS.ProcessEnv } {
  const values = new Map<string, unknown>(Object.entries({ ...launch, model_url: target.modelUrl }));
  const fill = (text: string): string =>
    text.replace(/\{([a-z_]+)\}/g, (whole, name: string) => String(values.get(name) ?? whole));
  return {
    argv: target.command.map(fill),
    env: {
      ...safeEnvironment(target.modelUrl, target.passEnv),
      TURNWIRE_TEST: "1",
      TURNWIRE_MODEL_URL: target.scriptsToModel ? target.modelUrl : undefined,
      ...Object.fromEntries(Object.entries(target.env).map(([name, value]) => [name, fill(value)])),
      ...(!target.testMode && { TURNWIRE_TEST: undefined }),
      TURNWIRE_LAUNCH: JSON.stringify(launch),
      [MARKER_VARIABLE]: marker,
    },
  };
}
