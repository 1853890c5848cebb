// `npm start -- ARGS` runs `turnwire ARGS`; without arguments it checks the reference worker.
import "./build.js";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";

const launcher = new URL("../packages/cli/bin/turnwire.js", import.meta.url);
if (process.argv.length === 2) {
  process.argv.push(
    "check",
    "worker",
    "--strict",
    "--",
    process.execPath,
    fileURLToPath(launcher),
    "reference",
    "worker",
  );
}
// npm moves to the package's root, but the user's paths are relative to where they typed.
process.chdir(process.env.INIT_CWD ?? ".");
// Reports print commands to paste, and in a clone `turnwire` is not on the user's PATH.
process.env.TURNWIRE_PROGRAM = "npm start --";
// A worker's command may itself be `turnwire`, as in `-- turnwire reference worker`.
process.env.PATH = `${fileURLToPath(new URL("../bin", import.meta.url))}${delimiter}${process.env.PATH}`;
await import(launcher.href);
