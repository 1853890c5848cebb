// `turnwire init` hands out the examples themselves, so there is one copy of each to keep right.
import { cpSync, readdirSync, rmSync } from "node:fs";

const SOURCES = { ts: "templates/ts", python: "../../examples/python-worker", go: "../../examples/go-worker" };

rmSync("dist/templates", { recursive: true, force: true });
for (const [language, folder] of Object.entries(SOURCES)) {
  for (const file of readdirSync(folder).filter((name) => /\.(ts|json|py|go|mod)$/.test(name)))
    cpSync(`${folder}/${file}`, `dist/templates/${language}/${file}`);
}
