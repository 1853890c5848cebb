import type { Launch } from "@turnwire/protocol";
import type { AgentSpec } from "../agent/state.js";
import type { AgentDefinition } from "../api/definitions.js";
import { SECRETS_VARIABLE } from "../base/secrets.js";
import { fillPlaceholders } from "../launchers/launcher.js";

/** What a program needs to start and to find its files. None of it is a credential. */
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

/** A worker's whole environment, which names its secret variables in `SECRETS_VARIABLE`. Later sources win. */
export function environmentOf(
  definition: AgentDefinition,
  spec: Pick<AgentSpec, "env">,
  settings: Launch,
  secrets: Record<string, string>,
): Record<string, string> {
  const allowed = inherited([...ALLOWED, ...(process.platform === "win32" ? ALLOWED_ON_WINDOWS : [])]);
  const passed = inherited(definition.passEnv ?? []);
  const given = Object.entries({ ...definition.env, ...spec.env });
  const filled = Object.fromEntries(given.map(([name, value]) => [name, fillPlaceholders(value, settings)]));
  const names = Object.keys({ ...passed, ...secrets }).join(",");
  return { ...allowed, ...passed, ...filled, ...secrets, ...(names && { [SECRETS_VARIABLE]: names }) };
}

function inherited(names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}
