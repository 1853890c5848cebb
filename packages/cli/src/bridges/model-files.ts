import { Console } from "node:console";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, readTextFile } from "@turnwire/conformance/internal";
import type { ModelOptions } from "@turnwire/runtime/model";

export { serversIn } from "./mcp-file.js";

export function instructionsIn(file: string): string {
  return readTextFile(file, "instructions").replaceAll("\r\n", "\n").trim();
}

export async function toolsIn(file: string): Promise<ModelOptions["tools"]> {
  // The module may print before the worker has claimed standard output.
  globalThis.console = new Console(process.stderr);
  const { default: tools } = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new InputError(`Can't load the tools in ${file}: ${error instanceof Error ? error.message : error}`);
  });
  if (typeof tools !== "object" || tools === null)
    throw new InputError(`${file} must export its tools as its default.`);
  return tools;
}
