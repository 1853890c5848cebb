import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../packages/cli/src/config/schema.js";

const file = new URL("../packages/cli/config.schema.json", import.meta.url);
writeFileSync(file, `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
