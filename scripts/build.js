// Usage: build.js [--all]. Installs and builds. It runs before anything is installed, so it uses Node's own modules alone.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runStep } from "./run-step.js";

const modules = join(ROOT, "node_modules");
// npm has been here, and npx would run the pnpm in the very folder that pnpm replaces.
if (existsSync(join(modules, ".package-lock.json"))) rmSync(modules, { recursive: true });

const stamp = join(modules, ".installed-lockfile");
const lockfile = createHash("sha256")
  .update(readFileSync(join(ROOT, "pnpm-lock.yaml")))
  .digest("hex");
// What only bench/ and mutation/ need is installed for those who ask.
const all = process.argv.includes("--all");
const wanted = all ? `${lockfile} all` : lockfile;
if (!existsSync(stamp) || !readFileSync(stamp, "utf8").startsWith(wanted)) {
  console.error("Installing and building...");
  const { packageManager } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  runStep("npx", [
    "-y",
    packageManager,
    "install",
    "--frozen-lockfile",
    "--prod=false",
    "--config.confirmModulesPurge=false",
    ...(all ? [] : ["--filter=!turnwire-bench", "--filter=!turnwire-mutation"]),
  ]);
  writeFileSync(stamp, wanted);
}
runStep("turbo", ["run", "build", "--output-logs=errors-only"]);
