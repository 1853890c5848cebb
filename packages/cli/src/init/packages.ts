// The packages are on no registry, so a new project gets copies of the ones that are running.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { causeOf, InputError } from "@turnwire/conformance/internal";
import spawn from "cross-spawn";

/** The folder is not named `vendor`, because Go gives that name a meaning. */
export const PACKAGES_FOLDER = "turnwire-packages";

interface Manifest {
  name: string;
  version: string;
  files: string[];
  dependencies?: Record<string, string>;
}

/** One of our packages, as it is installed. */
export interface Installed {
  folder: string;
  manifest: Manifest;
  /** The name that npm gives its tarball. */
  tarball: string;
}

export function installedPackages(): Installed[] {
  const { resolve } = createRequire(import.meta.url);
  const libraries = ["protocol", "conformance", "runtime"].map((name) => resolve(`@turnwire/${name}/package.json`));
  return [...libraries, fileURLToPath(new URL("../../package.json", import.meta.url))].map((file) => {
    const manifest: Manifest = JSON.parse(readFileSync(file, "utf8"));
    const tarball = `${manifest.name.replace("@", "").replace("/", "-")}-${manifest.version}.tgz`;
    return { folder: dirname(file), manifest, tarball };
  });
}

/** The bytes of each package's tarball, by its file name. */
export function packAll(packages: Installed[]): Map<string, Buffer> {
  const cwd = mkdtempSync(join(tmpdir(), "turnwire-"));
  try {
    const copies = packages.map((installed, index) => {
      copy(installed, join(cwd, `${index}`), packages);
      return `./${index}`;
    });
    const flags = ["--ignore-scripts", "--no-dry-run", "--pack-destination=.", "--loglevel=error"];
    const { status, error, stderr } = spawn.sync("npm", ["pack", ...flags, ...copies], { cwd, encoding: "utf8" });
    if (status !== 0) {
      const cause = error ? `npm can't be started: ${causeOf(error)}` : `npm pack failed: ${stderr.trim()}`;
      throw new InputError(`A new project gets a copy of turnwire, but ${cause}. Nothing was written.`);
    }
    return new Map(packages.map(({ tarball }) => [tarball, readFileSync(join(cwd, tarball))]));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function copy({ folder, manifest }: Installed, to: string, siblings: Installed[]): void {
  for (const file of [...manifest.files, "LICENSE", "README.md"])
    if (existsSync(join(folder, file))) cpSync(join(folder, file), join(to, file), { recursive: true });
  // In a clone, the packages ask for each other as `workspace:*`.
  const dependencies = { ...manifest.dependencies };
  for (const { name, version } of siblings.map((sibling) => sibling.manifest))
    if (name in dependencies) dependencies[name] = version;
  writeFileSync(join(to, "package.json"), `${JSON.stringify({ ...manifest, dependencies }, null, 2)}\n`);
}
