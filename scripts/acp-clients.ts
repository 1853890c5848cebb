// Checks real ACP clients, each in a network namespace that has only loopback, with an empty environment and HOME.
// Usage: npm run acp-clients -- --from FOLDER [--out FOLDER] [--replay FILE] [NAME...] [-- FLAGS OF THE CHECK...]
// FOLDER has acpx and Node 22 in node_modules/, the Python packages in venv/, and the Python SDK's source in python-sdk/.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runIsolated } from "./isolated.js";

const given = process.argv.slice(2);
const flags = given.includes("--") ? given.splice(given.indexOf("--")).slice(1) : [];
const { values, positionals: names } = parseArgs({
  args: given,
  allowPositionals: true,
  options: { from: { type: "string" }, out: { type: "string" }, replay: { type: "string" } },
});
if (values.from === undefined) throw new Error("--from needs the folder in which the clients are installed.");
const from = resolve(values.from);
const cwd = resolve(values.out ?? ".turnwire/acp-clients");
const place = { programs: `${join(from, "node_modules/.bin")}:${join(from, "venv/bin")}`, cwd };
mkdirSync(cwd, { recursive: true });

const OUR_EXAMPLE = fileURLToPath(new URL("../examples/acp-client/client.py", import.meta.url));
const CLIENTS: Record<string, string[]> = {
  acpx: ["acpx", "--agent", "{agent}", "--cwd", "{workspace}", "--approve-all", "exec", "{prompt}"],
  "chuk-acp": ["chuk-acp", "client", "{agent}", "--prompt", "{prompt}"],
  "python-sdk": ["python", join(from, "python-sdk/examples/client.py"), "{agent}"],
  "our-python-example": ["python", OUR_EXAMPLE, "{prompt}", "{agent}"],
};

if (values.replay !== undefined) process.exit(runIsolated(["replay", resolve(values.replay), ...flags], place) ?? 2);

for (const name of names.length > 0 ? names : Object.keys(CLIENTS)) {
  const command = CLIENTS[name];
  if (command === undefined)
    throw new Error(`There is no client ${name}. There are: ${Object.keys(CLIENTS).join(", ")}.`);
  console.log(`\n# ${name}\n`);
  const own = ["--env=HOME={state_dir}", `--replay-dir=${name}`, `--report=html=${name}/report.html`];
  const status = runIsolated(["check", "acp-client", ...own, ...flags, "--", ...command], place);
  // A violated rule is a result. Only a client that could not be judged fails this script.
  if (status !== 0 && status !== 1) process.exitCode = 2;
}
