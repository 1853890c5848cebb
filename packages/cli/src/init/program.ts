import { basename, delimiter, dirname, resolve, sep } from "node:path";
import { quoted } from "@turnwire/conformance/internal";

/** What the user can type, in this working directory, to start this same turnwire. */
export function programName(): string {
  return shortName() ?? `node ${quoted(process.argv[1] ?? "")}`;
}

/** Returns a command that starts this turnwire and has no absolute path in it, if there is one. */
export function shortName(): string | undefined {
  const { TURNWIRE_PROGRAM, PATH = "" } = process.env;
  if (TURNWIRE_PROGRAM) return TURNWIRE_PROGRAM;
  const launcher = process.argv[1] ?? "";
  const folder = dirname(launcher);
  if (basename(folder) === ".bin") {
    // Outside the project that has it, npx would ask the registry.
    if (`${process.cwd()}${sep}`.startsWith(`${resolve(folder, "../..")}${sep}`)) return "npx turnwire";
  } else if (basename(launcher) === "turnwire" && PATH.split(delimiter).includes(folder)) return "turnwire";
  return undefined;
}
