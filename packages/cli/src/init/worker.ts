import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, printable, quoted } from "@turnwire/conformance/internal";
import { commandOf, type Language, manifest, STARTERS, workflow } from "./languages.js";
import { installedPackages, PACKAGES_FOLDER, packAll } from "./packages.js";
import { programName } from "./program.js";
import { isTaken, writeNew } from "./write-new.js";

const WORKFLOW = ".github/workflows/turnwire.yml";

/** Writes a new worker's project, and returns what to tell the user. */
export function initWorker(language: Language, folder: string): string {
  if (folder === "") throw new InputError("The folder's name is empty. Leave it out to write here.");
  const packages = installedPackages();
  const files = new Map<string, string | Buffer>(templates(language));
  if (language === "ts")
    files.set("package.json", manifest(new Map(packages.map((each) => [each.manifest.name, each.tarball]))));
  files.set(WORKFLOW, workflow(language));

  const taken = [...files.keys()].map((name) => join(folder, name)).filter(isTaken);
  if (taken.length > 0) {
    const again = `${programName()} init worker --lang ${language} ${quoted(join(folder, "new-worker"))}`;
    throw new InputError(`Nothing was written, so as to keep ${taken.join(", ")}. Name another folder: ${again}`);
  }

  const ignored = [".turnwire/", ...STARTERS[language].ignored];
  const hasIgnoreFile = isTaken(join(folder, ".gitignore"));
  if (!hasIgnoreFile) files.set(".gitignore", `${ignored.join("\n")}\n`);
  // The user may have installed turnwire from tarballs in this very folder.
  const written = [...files.keys()];
  const isFree = (name: string): boolean => !isTaken(join(folder, PACKAGES_FOLDER, name));
  for (const [name, bytes] of packAll(packages)) {
    if (!isFree(name)) continue;
    files.set(`${PACKAGES_FOLDER}/${name}`, bytes);
    written.push(`${PACKAGES_FOLDER}/${name}`);
  }
  if (language === "python" && isFree("python")) {
    for (const [name, bytes] of templates("python-sdk")) files.set(`${PACKAGES_FOLDER}/python/${name}`, bytes);
    written.push(`${PACKAGES_FOLDER}/python/`);
  }
  writeNew(folder, files);

  return [
    "Wrote:",
    ...written.map((name) => `  ${join(folder, name)}`),
    ...(hasIgnoreFile ? [`Your .gitignore is unchanged. It should have: ${ignored.join(" ")}`] : []),
    "",
    "Check it, and give it a turn:",
    ...nextSteps(language, folder).map((step) => `  ${step}`),
    "",
    `Your agent goes in ${STARTERS[language].agent}.`,
    "The check runs it on ordinary prompts and on yours from --prompt, against a local model that needs no key.",
    `The workflow expects these files at the root of a repository, with ${PACKAGES_FOLDER}/ committed.`,
  ]
    .map((line) => `${printable(line)}\n`)
    .join("");
}

function templates(name: Language | "python-sdk"): [string, Buffer][] {
  const folder = fileURLToPath(new URL(`../templates/${name}/`, import.meta.url));
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(join(folder, file)).isFile())
    .map((file) => [file, readFileSync(join(folder, file))]);
}

/** None of these commands changes the working directory, since `npx turnwire` and `npm start --` work only there. */
function nextSteps(language: Language, folder: string): string[] {
  const starter = STARTERS[language];
  const isHere = resolve(folder) === process.cwd();
  const target = quoted(folder.startsWith("-") ? `./${folder}` : folder);
  const build =
    isHere || starter.build.length === 0 ? starter.build : [`(${[`cd ${target}`, ...starter.build].join(" && ")})`];
  const command = commandOf(starter, isHere ? "" : join(folder, "/"))
    .map(quoted)
    .join(" ");
  const program = programName();
  return [...build, `${program} check worker --strict -- ${command}`, `${program} run Hello -- ${command}`];
}
