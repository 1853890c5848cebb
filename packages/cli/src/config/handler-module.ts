import { Console } from "node:console";
import { pathToFileURL } from "node:url";
import type { Handler } from "@turnwire/runtime";

/** Loads the handler of an agent that the config gives as a `module`. */
export async function handlerIn(file: string): Promise<Handler> {
  // Whatever the module prints goes to standard error, because standard output is the command's.
  globalThis.console = new Console(process.stderr);
  const { default: handler } = await import(pathToFileURL(file).href);
  if (typeof handler !== "function") throw new Error(`${file} must export a handler as its default.`);
  return handler;
}
