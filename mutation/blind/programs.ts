// The programs that are mutated, and how a mutant of each is built and checked.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Transport } from "@turnwire/protocol";
import { build } from "esbuild";
import { type Mutant, pythonMutants, typeScriptMutants } from "./mutators.js";

export interface Program {
  side: "worker" | "host";
  /** A mutant that passes the default check on the first of these is checked on the next too. */
  transports: readonly (Transport | undefined)[];
  mutants(python: string): Promise<Mutant[]>;
  /** Writes the program to a folder, with the mutant if there is one. Resolves to the command that starts it. */
  write(folder: string, mutant: Mutant | undefined): Promise<string[]>;
}

const SDK = "packages/runtime/src/worker";
/** A mutant of the code that chooses which processes to kill could kill any process. No process runs `thread.ts`. */
const LEFT_OUT_OF_SDK = /^(descendants|thread)\.ts$|\.test\.ts$/;
const SENDS_SIGNAL = /\bos\.kill/;

function inPython(side: Program["side"], transports: Program["transports"], from: string, files: string[]): Program {
  const [entry = "", mutated = entry] = files;
  return {
    side,
    transports,
    async mutants(python) {
      const lines = readFileSync(join(from, mutated), "utf8").split("\n");
      return pythonMutants(join(from, mutated), python).filter(({ line }) => !SENDS_SIGNAL.test(lines[line - 1] ?? ""));
    },
    async write(folder, mutant) {
      for (const file of files) copyFileSync(join(from, file), join(folder, file));
      if (mutant !== undefined) writeFileSync(join(folder, mutated), mutant.source());
      return ["python3", join(folder, entry)];
    },
  };
}

const sdk: Program = {
  side: "worker",
  transports: ["stdio", "inbox"],
  async mutants() {
    const files = readdirSync(SDK).filter((file) => file.endsWith(".ts") && !LEFT_OUT_OF_SDK.test(file));
    return (await Promise.all(files.map((file) => typeScriptMutants(join(SDK, file))))).flat();
  },
  async write(folder, mutant) {
    const outfile = join(folder, "worker.mjs");
    await build({
      entryPoints: ["packages/cli/src/reference/worker.ts"],
      alias: { "@turnwire/runtime/worker": resolve(SDK, "index.ts") },
      bundle: true,
      platform: "node",
      format: "esm",
      outfile,
      logLevel: "silent",
      plugins: [
        {
          name: "mutant",
          setup: (plugin) =>
            plugin.onLoad({ filter: /\.ts$/ }, ({ path }) =>
              mutant && path === resolve(mutant.file) ? { contents: mutant.source(), loader: "ts" } : undefined,
            ),
        },
      ],
    });
    return [process.execPath, outfile];
  },
};

export const PROGRAMS: Record<string, Program> = {
  "python-worker": inPython("worker", ["stdio", "inbox"], "examples/python-worker", ["worker.py"]),
  sdk,
  "python-host": inPython("host", [undefined], "examples/python-host", ["driver.py", "host.py"]),
};
