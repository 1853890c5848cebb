// Compiles the committed schemas to plain functions, so that nothing is compiled at start-up.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";

const output = new URL("../generated/", import.meta.url);

function readSchema(name: string): { allOf?: { if: { properties: { type: { const: string } } } }[] } {
  return JSON.parse(readFileSync(new URL(`../schemas/v1/${name}.json`, import.meta.url), "utf8"));
}

function typesOf(name: "command" | "event"): string[] {
  return (readSchema(name).allOf ?? []).map((branch) => branch.if.properties.type.const);
}

function write(file: string, names: string[], lists: Record<string, string[]>): void {
  // `unicode: false` keeps ajv's run-time helper out. The only length that is ever tested is "not empty".
  const ajv = new Ajv({ code: { source: true, esm: true }, strictTypes: false, unicode: false, logger: false });
  for (const name of names) ajv.addSchema(withoutProse(readSchema(name)), name);
  const compiled = standalone.default(ajv, Object.fromEntries(names.map((name, index) => [`v${index}`, name])));
  if (compiled.includes("require(")) throw new Error(`The ${file} validators need ajv at run time.`);

  const quoted = names.map((name) => JSON.stringify(name));
  const code = [
    withoutUnread(compiled),
    `export const validators = {${quoted.map((name, index) => `${name}: v${index}`).join()}};`,
  ];
  const types = [`export declare const validators: Record<${quoted.join(" | ")}, (value: unknown) => boolean>;`];
  for (const [name, list] of Object.entries(lists)) {
    code.push(`export const ${name} = ${JSON.stringify(list)};`);
    types.push(`export declare const ${name}: string[];`);
  }
  writeFileSync(new URL(`${file}.js`, output), code.join("\n"));
  writeFileSync(new URL(`${file}.d.ts`, output), types.join("\n"));
}

/** ajv copies each schema into the code, and every worker would parse the descriptions as it starts. */
function withoutProse(schema: object): object {
  return JSON.parse(
    JSON.stringify(schema, (key, value) =>
      /^(description|\$id)$/.test(key) && typeof value === "string" ? undefined : value,
    ),
  );
}

/** explain.ts never reads an error's `schemaPath`, and has its own words for the commonest errors. */
function withoutUnread(code: string): string {
  return code
    .replaceAll(/schemaPath:"[^"\\]*",/g, "")
    .replaceAll(/(keyword:"(?:required|type|const|enum)",params:\{[^{}]*\}),message:"[^{}]*"(?=\})/g, "$1");
}

const commandTypes = typesOf("command");
const eventTypes = typesOf("event");
mkdirSync(output, { recursive: true });
write("wire", ["envelope", "counters", "launch", "script", ...commandTypes, ...eventTypes], {
  commandTypes,
  eventTypes,
});
const stored = ["transcript-header", "transcript-record", "report", "baseline", "replay", "host-replay"];
write(
  "files",
  [
    ...stored,
    "acp-agent-replay",
    "acp-client-replay",
    "acp-script",
    "driver-greeting",
    "driver-request",
    "driver-answer",
  ],
  {},
);
