import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HostError } from "./errors.js";

/** npm's global folder on POSIX and on Windows. A library is found from there only if it is global too. */
const GLOBAL_FOLDER = /[\\/](?:lib|npm)[\\/]node_modules[\\/]/;

/**
 * Runs `load`, a dynamic import of code that needs optional peers. If any is missing, it rejects with the command
 * that installs them. `peers` gives each name the version to install, and `user` is the subject of the message.
 */
export async function loadPeers<Loaded>(
  user: string,
  peers: Readonly<Record<string, string>>,
  load: () => Promise<Loaded>,
): Promise<Loaded> {
  try {
    return await load();
  } catch (cause) {
    const missing = Object.keys(peers).filter((name) => !isInstalled(name));
    if (missing.length === 0) throw cause;
    const scope = GLOBAL_FOLDER.test(fileURLToPath(import.meta.url)) ? "--global " : "";
    const command = `npm install ${scope}${missing.map((name) => `${name}@${peers[name]}`).join(" ")}`;
    const message = `${user} needs ${new Intl.ListFormat("en").format(missing)}. Run: ${command}`;
    throw new HostError("library_missing", message, { cause });
  }
}

/** Looks for the package's folder, since a package need not export its root. Like `import`, this ignores NODE_PATH. */
function isInstalled(name: string): boolean {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const here = fileURLToPath(import.meta.url);
  return folders.some((folder) => here.startsWith(join(folder, "..")) && existsSync(join(folder, name)));
}
