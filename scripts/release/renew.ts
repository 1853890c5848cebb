// Usage: npm run snapshots
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { API_FOLDER, apiReports } from "./api-reports.js";
import { currentSchemas, releasedSchemas, renewed, writeSnapshot } from "./released-schemas.js";

const snapshot = renewed(releasedSchemas(), currentSchemas());
const reports = apiReports();
writeSnapshot(snapshot);
for (const file of readdirSync(API_FOLDER)) if (file.endsWith(".api.md")) rmSync(join(API_FOLDER, file));
for (const [name, text] of reports) writeFileSync(join(API_FOLDER, name), text);
console.log(`api/ has ${reports.size} reports, and the schemas of ${snapshot.release}.`);
