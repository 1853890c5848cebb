// Hosts, workers and commands start often, and loading a few hundred modules takes most of that time.
// package.json says what to bundle: an export with the types dist/X.d.ts is built from src/X.ts.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isCommandType, isRequestType } from "@turnwire/protocol";
import { type BuildOptions, build } from "esbuild";
import { NOTICES_FILE, notices, packagesOf } from "../../../scripts/notices.js";
import { importBuiltins, markPeersOptional } from "./bundler-friendly.js";
import { lazyBuiltins } from "./lazy-builtins.js";
import { lazyValidators } from "./lazy-validators.js";

/** Every other dependency, and every peer, is loaded from the user's installation. */
const INLINED = ["@turnwire/protocol", "cross-spawn", "fastest-levenshtein", "tinyqueue", "zod"];

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const declared = { ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies };
const entries = Object.values<string | { types: string; default: string }>(manifest.exports).flatMap((target) =>
  typeof target !== "string" && target.default.endsWith(".bundle.js")
    ? {
        in: target.types.replace(/^\.\/dist\/(.*)\.d\.ts$/, "src/$1.ts"),
        out: target.default.replace(/^\.\/dist\/(.*)\.js$/, "$1"),
      }
    : [],
);

/** A worker checks what it is given and the requests that it makes, but not its other events. */
function isCheckedBySdk(schema: string): boolean {
  return isCommandType(schema) || isRequestType(schema) || schema === "launch" || schema === "script";
}

/** Resolves to the files that went in. */
async function bundle(entryPoints: typeof entries, options: BuildOptions): Promise<string[]> {
  const { metafile, outputFiles = [] } = await build({
    entryPoints,
    ...options,
    plugins: [importBuiltins, ...(options.plugins ?? [])],
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    outdir: "dist",
    chunkNames: "shared-[hash].bundle",
    external: Object.keys(declared).filter((name) => !INLINED.includes(name)),
    metafile: true,
    write: false,
    logLevel: "warning",
  });
  const peers = Object.keys(manifest.peerDependencies);
  for (const { path, text } of outputFiles) writeFileSync(path, markPeersOptional(text, peers));
  return Object.keys(metafile.inputs);
}

for (const file of readdirSync("dist")) if (file.endsWith(".bundle.js")) rmSync(`dist/${file}`);
// The SDK is one file. The others share chunks, so that there is one HostError and one shared registry.
const sdk = entries.filter(({ out }) => out === "worker.bundle");
const others = entries.filter((entry) => !sdk.includes(entry));
const inputs = [
  ...(await bundle(sdk, { plugins: [lazyBuiltins, lazyValidators(isCheckedBySdk)] })),
  ...(await bundle(others, { splitting: true })),
];
writeFileSync(`dist/${NOTICES_FILE}`, notices(packagesOf(inputs)));
