import type { Launch } from "@turnwire/protocol";
import { SECRETS_VARIABLE } from "../base/secrets.js";
import type { AgentSpec } from "../core/agent/state.js";
import type { AgentDefinition } from "../launchers/definitions.js";
import { fillPlaceholders } from "../launchers/launcher.js";

/** The variables that a program needs to start and to find its files. None of them is a credential. */
const ALLOWED = ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"];
const ALLOWED_ON_WINDOWS = [
  "PATHEXT",
  "SYSTEMROOT",
  "COMSPEC",
  "TEMP",
  "TMP",
  "USERPROFILE",
  "APPDATA",
  "LOCALAPPDATA",
];

type Source = Record<string, string | null | undefined>;

/** The environments from which a worker inherits the `basic` variables, and those that its definition names. */
export interface Variables {
  basic: Source;
  passed: Source;
}

/** A worker's whole environment, which names its secret variables in `SECRETS_VARIABLE`. Later sources win. */
export function environmentOf(
  definition: AgentDefinition,
  spec: Pick<AgentSpec, "env">,
  settings: Launch,
  secrets: Record<string, string>,
  from: Variables = { basic: process.env, passed: process.env },
): Record<string, string> {
  const allowed = inherited([...ALLOWED, ...(process.platform === "win32" ? ALLOWED_ON_WINDOWS : [])], from.basic);
  const plain = inherited(definition.plainEnv ?? [], from.passed);
  const passed = inherited(definition.passEnv ?? [], from.passed);
  const given = Object.entries({ ...definition.env, ...spec.env });
  const filled = Object.fromEntries(given.map(([name, value]) => [name, fillPlaceholders(value, settings)]));
  const names = Object.keys({ ...passed, ...secrets }).join(",");
  return { ...allowed, ...plain, ...passed, ...filled, ...secrets, ...(names && { [SECRETS_VARIABLE]: names }) };
}

export function inherited(names: string[], source: Source): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = source[spelledIn(source, name)];
      return typeof value === "string" ? [[name, value]] : [];
    }),
  );
}

/**
 * Returns the name as `source` spells it. Windows ignores case in the names of variables, but a copy of an environment
 * doesn't.
 */
function spelledIn(source: Source, name: string): string {
  if (process.platform !== "win32") return name;
  return Object.keys(source).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}
