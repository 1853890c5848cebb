// Licences ask that their text goes wherever the code goes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.md";

/** The folders of the installed packages to which these files belong. */
export function packagesOf(files: string[]): string[] {
  const folders = files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)];
}

/** A page with the licence of the package in each folder. It throws for one that has none. */
export function notices(folders: string[]): string {
  const sections = folders.map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    if (files.length === 0) throw new Error(`${name} has no licence file, so we can't ship its code.`);
    const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
    return `## ${name} ${version}\n\n${texts.join("\n\n")}\n`;
  });
  return ["# Third-party notices\n\nThis package includes code from the following.\n", ...sections.sort()].join("\n");
}
