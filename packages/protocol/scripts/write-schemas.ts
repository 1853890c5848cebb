import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { generateSchemas } from "./generate-schemas.js";

const folder = new URL("../schemas/", import.meta.url);
const schemas = generateSchemas();
rmSync(folder, { recursive: true, force: true });
mkdirSync(new URL("v1", folder), { recursive: true });
for (const [name, text] of schemas) writeFileSync(new URL(name, folder), text);
