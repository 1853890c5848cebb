import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../packages/conformance/test/support.js";
import { ROOT } from "../support/turnwire.js";

export const samples = (page, language) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(
    ([, text]) => text,
  );

export function project() {
  const cwd = scratch();
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "package.json"), '{"type":"module"}');
  writeFileSync(join(cwd, "worker.js"), samples("docs/worker-sdk.md", "js")[0]);
  return cwd;
}

/** The environment of a shell that has the clone's `bin/` on its PATH, as the README says, and then `cwd`. */
export function shellIn(cwd) {
  return { ...process.env, PATH: `${join(ROOT, "bin")}:${cwd}:${process.env.PATH}` };
}
