// Hosts, workers and commands start often, and loading a few hundred modules takes most of that time.
import { type BuildOptions, build } from "esbuild";

const common: BuildOptions = { bundle: true, platform: "node", format: "esm", target: "node20", logLevel: "warning" };

await build({ ...common, entryPoints: ["src/worker/index.ts"], outfile: "dist/worker.bundle.js" });
// These two share a chunk, so that there is one HostError and one shared registry.
await build({
  ...common,
  entryPoints: ["src/index.ts", "src/internal.ts"],
  splitting: true,
  outdir: "dist",
  entryNames: "[name].bundle",
  chunkNames: "shared.bundle",
  external: ["cross-spawn"],
});
