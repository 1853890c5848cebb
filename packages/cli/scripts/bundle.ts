// Node spends about a millisecond on each module, and every command waits for those that define the flags.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative, sep } from "node:path";
import { build, type Plugin } from "esbuild";
import { NOTICES_FILE, notices, packagesOf } from "../../../scripts/notices.js";

const OUTPUT = "dist/bundle";

/** A module finds its files from the place where tsc put it, bundled or not. */
const keepLocations: Plugin = {
  name: "keep-locations",
  setup(plugin) {
    plugin.onLoad({ filter: /[\\/]cli[\\/]dist[\\/].*\.js$/ }, ({ path }) => {
      const place = JSON.stringify(relative(OUTPUT, path).replaceAll(sep, "/"));
      const own = `(new URL(${place}, import.meta.url).href)`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", () => own) };
    });
  },
};

/** commander loads child_process for subcommands that are programs of their own, and we have none. */
const spawnOnDemand: Plugin = {
  name: "spawn-on-demand",
  setup(plugin) {
    plugin.onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: "on-demand" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "on-demand" }, () => ({
      contents: 'module.exports = new Proxy({}, { get: (_, name) => require("node:child_process")[name] });',
    }));
  },
};

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync(OUTPUT, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["dist/main.js"],
  outdir: OUTPUT,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== "commander"),
  // commander is CommonJS.
  banner: { js: 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);' },
  plugins: [keepLocations, spawnOnDemand],
  // Names stay, for the stack of a fault.
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
  logLevel: "warning",
});
writeFileSync(`dist/${NOTICES_FILE}`, notices(packagesOf(Object.keys(metafile.inputs))));

const help = execFileSync(process.execPath, [`${OUTPUT}/main.js`, "--help"], { encoding: "utf8" });
writeFileSync(`${OUTPUT}/help.js`, `console.log("%s", ${JSON.stringify(help.trimEnd())});\n`);
