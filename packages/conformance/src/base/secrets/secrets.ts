import { existsSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import { isSecret, replaceUrlSecrets, URL_PASSWORD } from "./names.js";

export const MASK = "[masked]";

/** Evidence is cut to length and streamed in pieces, so any part of a secret that is this long is masked too. */
const PART_LENGTH = 12;
/** A shorter password is masked only inside its URL. */
const MIN_PASSWORD_LENGTH = 4;
/** The fields of a report or a replay file whose values are the kit's own words, or paths that must stay usable. */
const OWN_FIELDS = new Set(
  "format id rule level verdict hint blocked_by replay from event do type wait transport scripts cwd checked_in".split(
    " ",
  ),
);

/** Where a subject may have got a secret from, besides this process's environment. */
export interface SecretSources {
  readonly command?: readonly string[] | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** The values that are kept out of reports and replay files. */
export class Secrets {
  /** The parts to look for, by their length. */
  readonly #parts = new Map<number, Set<string>>();

  constructor({ command, env = {} }: SecretSources = {}) {
    for (const [name, value = ""] of [...Object.entries(process.env), ...Object.entries(env)]) this.#learn(name, value);
    const words = Array.isArray(command) ? command : [];
    for (const [index, word] of words.entries()) {
      const flag = /^--?[\w-]+$/.exec(words[index - 1] ?? "")?.[0] ?? "";
      this.#learn(word.startsWith("-") ? "" : flag, word);
      for (const [, name = "", value = ""] of word.matchAll(/(?:^|\s)([\w-]+)=["']?([^\s"']+)/g))
        this.#learn(name, value);
    }
  }

  mask(text: string): string {
    const hidden = new Uint8Array(text.length);
    for (const [length, parts] of this.#parts) {
      for (let at = 0; at + length <= text.length; at++)
        if (parts.has(text.slice(at, at + length))) hidden.fill(1, at, at + length);
    }
    let masked = "";
    let from = 0;
    for (let start = hidden.indexOf(1); start !== -1; start = hidden.indexOf(1, from)) {
      masked += text.slice(from, start) + MASK;
      const end = hidden.indexOf(0, start);
      from = end === -1 ? text.length : end;
    }
    return (masked + text.slice(from)).replace(URL_PASSWORD, `$1${MASK}`);
  }

  /** A copy of a report or a replay file, with the secrets masked in each of its texts. */
  maskAll<Value>(value: Value): Value {
    if (typeof value === "string") return this.mask(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.maskAll(item)) as Value;
    if (typeof value !== "object" || value === null) return value;
    const fields = Object.entries(value).map(([key, inner]) => [
      key,
      OWN_FIELDS.has(key) && typeof inner === "string" ? inner : this.maskAll(inner),
    ]);
    return Object.fromEntries(fields) as Value;
  }

  #learn(name: string, value: string): void {
    // The name of a key's file is no secret, and neither is a placeholder such as {agent_id}.
    if (isSecret(name, value) && !existsSync(value) && !/\{[a-z_]+\}/.test(value)) this.#add(value.trim());
    replaceUrlSecrets(value, (secret) => {
      if (secret.length >= MIN_PASSWORD_LENGTH) this.#add(secret, percentDecode(secret));
      return secret;
    });
  }

  /** A subject may print a value inside JSON or a URL, so those spellings count too. */
  #add(...secrets: string[]): void {
    const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
    const spellings = secrets.flatMap((secret) => [
      secret,
      inJson(secret),
      inJson(inJson(secret)),
      encodeURIComponent(secret.toWellFormed()),
    ]);
    for (const spelling of spellings) {
      const length = Math.min(PART_LENGTH, spelling.length);
      const parts = this.#parts.get(length) ?? new Set();
      for (let at = 0; at + length <= spelling.length; at++) parts.add(spelling.slice(at, at + length));
      this.#parts.set(length, parts);
    }
  }
}
