import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runStep } from "./run-step.js";

/**
 * Packs the built packages as they would be published, and returns the tarballs' paths by package folder.
 * @param {string} folder An absolute path.
 * @returns {Map<string, string>}
 */
export function pack(folder) {
  mkdirSync(folder, { recursive: true });
  runStep("pnpm", ["--filter", "./packages/*", "pack", "--pack-destination", folder]);
  return new Map(
    readdirSync(join(ROOT, "packages")).map((entry) => {
      const { name, version } = JSON.parse(readFileSync(join(ROOT, "packages", entry, "package.json"), "utf8"));
      return [entry, join(folder, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`)];
    }),
  );
}
