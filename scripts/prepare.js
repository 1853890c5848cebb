// npm runs this in its own clone when it installs from a git URL, and then takes `dist` as the package.
// `dist` is an installation of the four tarballs. What is optional is left out, and is found further up, in the
// user's own node_modules: the native SQLite for their platform, and a bridge's libraries.
import { copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pack } from "./pack.js";
import { ROOT, runStep } from "./run-step.js";

const dist = join(ROOT, "dist");
// pnpm runs it too, after each install of a developer's or of build.js.
const byNpm = /^npm(-cli)?\b/.test(basename(process.env.npm_execpath ?? ""));
const inNpmsClone = basename(ROOT).startsWith("git-clone");
// npm runs it twice there.
const done = inNpmsClone && existsSync(join(dist, "node_modules"));

if (
  byNpm &&
  inNpmsClone &&
  (process.env.npm_config_global === "true" || process.env.npm_config_location === "global")
) {
  // It would link to this clone, delete the clone, and report a success.
  console.error("npm can't install turnwire globally from a git URL. Leave out --global, or run this in a clone:");
  console.error("  npm run tarballs && npm install --global ./turnwire-packages/*.tgz");
  process.exit(1);
}

if (byNpm && !done) {
  await import("./build.js");
  rmSync(dist, { recursive: true, force: true });
  const tarballs = pack(join(dist, "turnwire-packages")).values();
  writeFileSync(join(dist, "package.json"), '{ "private": true }\n');
  const flags = ["--omit=optional", "--ignore-scripts", "--no-save", "--no-bin-links", "--no-audit", "--no-fund"];
  runStep("npm", ["install", ...flags, ...tarballs], dist);
  // A config's `$schema` points here.
  copyFileSync(join(ROOT, "packages/cli/config.schema.json"), join(ROOT, "config.schema.json"));
  // It holds the paths of this clone.
  rmSync(join(dist, "node_modules", ".package-lock.json"), { force: true });
}
