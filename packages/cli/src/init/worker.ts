import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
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
  const files = new Map<string, string | Buffer>(sources(language));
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
  for (const [name, bytes] of packAll(packages))
    if (!isTaken(join(folder, PACKAGES_FOLDER, name))) files.set(`${PACKAGES_FOLDER}/${name}`, bytes);
  writeNew(folder, files);

  return [
    "Wrote:",
    ...[...files.keys()].map((name) => `  ${join(folder, name)}`),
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

function sources(language: Language): [string, Buffer][] {
  const templates = new URL(`../templates/${language}/`, import.meta.url);
  return readdirSync(templates).map((name) => [name, readFileSync(new URL(name, templates))]);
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
