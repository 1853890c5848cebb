import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf, encodingOf, InputError } from "@turnwire/conformance/internal";
import { parse } from "@turnwire/runtime/internal";
import jsonc from "jsonc-parser";
import { configFile } from "./file.js";
import { type Config, configSchema } from "./schema.js";

const MAX_CONFIG_BYTES = 1024 * 1024;
/** Nothing in a config nests this deep, and the parser is recursive. */
const MAX_DEPTH = 16;

/** A config, and the folder that its paths are relative to. */
export interface LoadedConfig extends Config {
  file: string | undefined;
  folder: string;
}

export function readConfig(flag: string | undefined): LoadedConfig {
  const file = configFile(flag);
  if (file === undefined) return { file, folder: process.cwd() };
  return { ...parse(configSchema, parseJsonc(readText(file), file) ?? {}, file), file, folder: dirname(resolve(file)) };
}

/** Text as an editor or a PowerShell redirect saves it. Undefined if it is in no encoding that can be told. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = bytes.length < 2 ? "utf-8" : encodingOf(bytes);
  return encoding === "utf-8" && !isUtf8(bytes) ? undefined : new TextDecoder(encoding).decode(bytes);
}

export function readText(file: string, what = "the config"): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= MAX_CONFIG_BYTES) bytes = readFileSync(file);
  } catch (error) {
    throw new InputError(`Can't read ${what} ${file}: ${causeOf(error)}.`);
  }
  if (bytes === undefined) throw new InputError(`${file} is larger than 1 MiB, which no config is.`);
  const text = decodeText(bytes);
  if (text === undefined) throw new InputError(`${file} is not UTF-8. Save it as UTF-8.`);
  return text;
}

export function parseJsonc(text: string, file: string): unknown {
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const refuse = (what: string, line: number, column: number): never => {
    throw new InputError(`${file}:${line + 1}:${column + 1}: ${what}.`);
  };
  const keys: Set<string>[] = [];
  const open = (_offset: number, _length: number, line: number, column: number): void => {
    if (keys.push(new Set()) > MAX_DEPTH) refuse("it nests too deep", line, column);
  };
  const close = (): void => void keys.pop();
  jsonc.visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, _offset, _length, line, column) {
        // JSON would keep the second without a word, and JavaScript would lose the other.
        if (keys.at(-1)?.has(key)) refuse(`the key ${JSON.stringify(key)} is there twice. Remove one`, line, column);
        if (key === "__proto__") refuse("__proto__ can't be a key", line, column);
        keys.at(-1)?.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const words = jsonc.printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
        refuse(`this is not JSON: ${words.toLowerCase()}`, line, column);
      },
    },
    options,
  );
  return jsonc.parse(text, [], options);
}
