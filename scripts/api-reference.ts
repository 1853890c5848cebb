// Writes docs/api/ from the TSDoc of the built packages: one page for each public entry point, and an index.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Application, Converter, type TypeDocOptions } from "typedoc";
import type { PluginOptions } from "typedoc-plugin-markdown";
import { entryPoints } from "./release/api-reports.js";
import { ROOT } from "./run-step.js";

const FOLDER = join(ROOT, "docs/api");

const entries = ["runtime", "conformance", "protocol"].flatMap((folder) =>
  entryPoints(folder)
    .filter(([subpath]) => subpath !== "./internal")
    .map(([subpath, types]) => ({
      specifier: `@turnwire/${folder}${subpath.slice(1)}`,
      page: `${folder}${subpath.slice(1).replaceAll("/", "-")}`,
      file: join(ROOT, "packages", folder, types),
    })),
);
// TypeDoc describes a shared type on the first page that exports it, and `Turn` belongs on the worker SDK's page.
const workerFirst = entries.toSorted(
  (a, b) => Number(b.page === "runtime-worker") - Number(a.page === "runtime-worker"),
);

const options: TypeDocOptions & PluginOptions = {
  plugin: ["typedoc-plugin-markdown"],
  entryPoints: workerFirst.map(({ file }) => file),
  tsconfig: join(ROOT, "scripts/api-reference.tsconfig.json"),
  out: FOLDER,
  router: "module",
  readme: "none",
  logLevel: "Warn",
  skipErrorChecking: true,
  disableSources: true,
  excludeExternals: true,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  useCodeBlocks: true,
  useHTMLAnchors: true,
  // These tags are for the JSON Schemas, and Markdown would garble them.
  excludeTags: ["@pattern", "@if", "@then"],
  expandParameters: true,
  parametersFormat: "table",
  interfacePropertiesFormat: "table",
  classPropertiesFormat: "table",
  typeAliasPropertiesFormat: "table",
  typeDeclarationFormat: "table",
  propertyMembersFormat: "table",
  tableColumnSettings: { hideInherited: true, hideModifiers: true, hideOverrides: true, hideSources: true },
  pageTitleTemplates: { module: ({ rawName }) => entries.find(({ page }) => page === rawName)?.specifier ?? rawName },
};
const typedoc = await Application.bootstrapWithPlugins(options);

// TypeDoc names a page after its module, and a module after its path, which means nothing to a user.
typedoc.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  const source = context.getSymbolFromReflection(reflection)?.valueDeclaration;
  const entry = entries.find(({ file }) => source !== undefined && "fileName" in source && source.fileName === file);
  if (entry !== undefined) reflection.name = entry.page;
});

const project = await typedoc.convert();
if (project !== undefined) await typedoc.generateOutputs(project);
if (project === undefined || typedoc.logger.hasErrors()) throw new Error("TypeDoc failed. Its errors are above.");

writeFileSync(
  join(FOLDER, "README.md"),
  `# API reference

Each page lists what one entry point exports. \`npm run generate\` writes these pages from the comments in the source, so make changes there. For examples, start with [the guides](../../README.md#docs).

${entries.map(({ specifier, page }) => `- [\`${specifier}\`](${page}.md)`).join("\n")}
`,
);
