import { dirname, resolve } from "node:path";
import { readJsonFile } from "@turnwire/conformance/internal";
import { parse } from "@turnwire/runtime/internal";
import { configFile } from "./file.js";
import { type Config, configSchema } from "./schema.js";

/** A config, and the folder that its paths are relative to. */
export interface LoadedConfig extends Config {
  file: string | undefined;
  folder: string;
}

export function readConfig(flag: string | undefined): LoadedConfig {
  const file = configFile(flag);
  if (file === undefined) return { file, folder: process.cwd() };
  return {
    ...parse(configSchema, readJsonFile(file, "config").value ?? {}, file),
    file,
    folder: dirname(resolve(file)),
  };
}
