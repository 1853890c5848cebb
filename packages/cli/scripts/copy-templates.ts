// `turnwire init` hands out the Go example and the Python SDK themselves, so there is one copy of each to keep right.
import { cpSync, readdirSync, rmSync } from "node:fs";

const SOURCES: Record<string, [folder: string, files: RegExp]> = {
  ts: ["templates/ts", /\.(ts|json)$/],
  python: ["templates/python", /\.(py|txt)$/],
  "python-sdk": ["../../sdks/python", /^(pyproject\.toml|README\.md|LICENSE|src[\\/].*\.(py|typed))$/],
  go: ["../../examples/go-worker", /\.(go|mod)$/],
};

rmSync("dist/templates", { recursive: true, force: true });
for (const [name, [folder, files]] of Object.entries(SOURCES)) {
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => files.test(path)))
    cpSync(`${folder}/${file}`, `dist/templates/${name}/${file}`);
}
