// A report for each entry point of each package, and one of the commands and their flags.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { ROOT } from "../run-step.js";

export const API_FOLDER = join(ROOT, "api");

/** The entry points in a package's `exports` that have types, by subpath. */
export function entryPoints(folder: string): [subpath: string, types: string][] {
  const { exports = {} } = JSON.parse(readFileSync(join(ROOT, "packages", folder, "package.json"), "utf8"));
  return Object.entries<string | { types: string }>(exports).flatMap(([subpath, target]): [string, string][] =>
    typeof target === "string" ? [] : [[subpath, target.types]],
  );
}

/** The text of each report, by file name. It reads what was built. */
export function apiReports(): Map<string, string> {
  const scratch = mkdtempSync(join(tmpdir(), "turnwire-api-"));
  try {
    const libraries = readdirSync(join(ROOT, "packages")).flatMap((folder) => libraryReports(folder, scratch));
    const commands = `## The commands of "turnwire"\n\n\`\`\`\n${commandReport([]).join("\n")}\n\`\`\`\n`;
    return new Map([...libraries, ["cli.api.md", commands]]);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function libraryReports(folder: string, scratch: string): [string, string][] {
  const projectFolder = join(ROOT, "packages", folder);
  const entries = entryPoints(folder);
  const files = entries.map(([, types]) => join(projectFolder, types));
  const compilerOptions = { module: "nodenext", target: "esnext", types: ["node"], strict: true, skipLibCheck: true };
  let compilerState: CompilerState | undefined;
  return entries.map(([subpath, types]) => {
    const name = `${folder}${subpath.slice(1).replaceAll("/", "-")}.api.md`;
    const config = ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: join(projectFolder, "package.json"),
      configObject: {
        projectFolder,
        mainEntryPointFilePath: join(projectFolder, types),
        newlineKind: "lf",
        compiler: { overrideTsconfig: { compilerOptions, files } },
        apiReport: {
          enabled: true,
          reportFileName: name,
          reportFolder: scratch,
          reportTempFolder: join(scratch, "temp"),
          // A type that users can reach is part of the API, whether it is exported or not.
          includeForgottenExports: true,
        },
        messages: { compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } } },
      },
    });
    compilerState ??= CompilerState.create(config, { additionalEntryPoints: files });
    const errors: string[] = [];
    Extractor.invoke(config, {
      compilerState,
      localBuild: true,
      messageCallback: (message) => {
        if (message.logLevel === ExtractorLogLevel.Error) errors.push(message.formatMessageWithLocation(ROOT));
        message.handled = true;
      },
    });
    if (errors.length > 0) throw new Error(errors.join("\n"));
    return [name, readFileSync(join(scratch, name), "utf8")];
  });
}

/** Each command's usage, and its flags with their choices. Descriptions are left out, as they promise nothing. */
function commandReport(path: string[]): string[] {
  const launcher = join(ROOT, "packages/cli/bin/turnwire.js");
  const help = execFileSync(process.execPath, [launcher, ...path, "--help"], { encoding: "utf8" });
  const items = (title: string): string[] =>
    new RegExp(`^${title}:\\n((?: .*\\n)+)`, "m")
      .exec(help)?.[1]
      ?.split(/^ {2}(?=\S)/m)
      .slice(1) ?? [];
  const flags = items("Options")
    .filter((item) => !item.includes("--help"))
    .map((item) => {
      const choices = /choices: ("[^"]*"(?:, "[^"]*")*)/.exec(item.replace(/\s+/g, " "))?.[1];
      return `  ${item.split(/ {2}|\n/, 1)[0]}${choices === undefined ? "" : `: ${choices}`}`;
    });
  const commands = items("Commands").flatMap((item) => /^(?!help )[\w-]+/.exec(item) ?? []);
  const usage = help.slice("Usage: ".length, help.indexOf("\n"));
  return [usage, ...flags.sort(), ...commands.sort().flatMap((name) => commandReport([...path, name]))];
}
