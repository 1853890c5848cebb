import { spellingsOf } from "./secret-spellings.js";

/** The variable in which a host tells a worker which of its variables are secret: their names, joined by commas. */
export const SECRETS_VARIABLE = "TURNWIRE_SECRETS";
/** The shortest value that is masked. A shorter one, such as "1" or "true", also occurs in ordinary text. */
const MIN_SECRET_UNITS = 6;
/** A prefix of a secret that is this short reveals nothing useful. */
const HARMLESS_UNITS = 3;
/** A text that ends in this much of a secret, or in half of it, is taken to have been cut in the middle of it. */
const CUT_SECRET_UNITS = 12;
/** A line break inside a secret, with the next line's indentation. Programs wrap long lines, as `base64` does. */
const LINE_BREAK = /(?:\r?\n[ \t]{0,32}|\r$)/y;
const MASK = /\[secret:[^\]\s]+\]/g;
/** Stands in for both maps until a value is added, because a host may have thousands of workers without secrets. */
const NOTHING = new Map<never, never>();

/** Masks a text that arrives in pieces, even if a secret is split between two pieces. */
export interface MaskedStream {
  /** Returns what is safe to show. An end that could be the start of a secret waits for the next piece. */
  add(piece: string): string;
  /** Returns the held text if it is too short to reveal a secret. Call this when the stream pauses. */
  release(): string;
  /** Whether some text is waiting. */
  isHolding(): boolean;
  /**
   * Returns the held text, and resets the stream. Unless `isWhole` is set, a long prefix of a secret at the end is
   * masked too.
   */
  end(isWhole?: boolean): string;
}

/** What `Secrets.stream` really returns. Only a host needs this part, so it is kept out of the public API. */
export interface HoldingStream extends MaskedStream {
  /** The end of the text, if it could be the start of a secret. */
  held(): HeldText | undefined;
}

/** A text that could be the start of the secret with this mask. `released` of its characters have been shown. */
export interface HeldText {
  text: string;
  released: number;
  mask: string;
}

interface Spelling {
  text: string;
  mask: string;
}

/** The masked start of a text, and the `rest`, which could be the start of the secret that is `begun`. */
interface Scan {
  masked: string;
  rest: string;
  begun?: Spelling;
}

/**
 * Values that must not be stored or shown. Each is replaced by `[secret:NAME]`, and another spelling of it by a mask
 * such as `[secret:NAME:base64]`, so that `unmask` can restore the text.
 */
export class Secrets {
  /** The names of the values that are too short to be masked. */
  readonly tooShort: string[] = [];
  /** The spellings of all secrets, grouped by first character. Each group has the longest spelling first. */
  #spellings: Map<string, Spelling[]> = NOTHING;
  readonly #values: [name: string, value: string][] = [];
  #textOfMask: Map<string, string> = NOTHING;
  /** Finds the places where a secret may begin. It is made when it is first needed. */
  #starts: RegExp | undefined;

  constructor(values: Record<string, string | undefined> = {}) {
    for (const [name, value] of Object.entries(values)) this.add(name, value ?? "");
  }

  /** The variables that the host has named as secret in a worker's environment. */
  static fromEnvironment(env: Record<string, string | undefined> = process.env): Secrets {
    const names = env[SECRETS_VARIABLE]?.split(",") ?? [];
    return new Secrets(Object.fromEntries(names.map((name) => [name, env[name]])));
  }

  get isEmpty(): boolean {
    return this.#spellings.size === 0;
  }

  /** Adds a value to mask. A value that is too short to mask safely is listed in `tooShort` instead. */
  add(name: string, value: string): void {
    const secret = value.trim().toWellFormed();
    if (secret.length < MIN_SECRET_UNITS) {
      if (secret !== "") this.tooShort.push(name);
      return;
    }
    if (this.#values.some((known) => known[0] === name && known[1] === secret)) return;
    if (this.#values.length === 0) [this.#spellings, this.#textOfMask] = [new Map(), new Map()];
    this.#values.push([name, secret]);
    const base = name.replace(/[\]\s]/g, "_");
    let unique = base;
    for (let count = 2; (this.#textOfMask.get(`[secret:${unique}]`) ?? secret) !== secret; count++) {
      unique = `${base}#${count}`;
    }
    for (const [label, text] of spellingsOf(secret)) {
      const mask = `[secret:${unique}${label && `:${label}`}]`;
      this.#textOfMask.set(mask, text);
      const others = this.#spellings.get(text.charAt(0)) ?? [];
      if (others.some((other) => other.text === text)) continue;
      const longestFirst = [...others, { text, mask }].sort((a, b) => b.text.length - a.text.length);
      this.#spellings.set(text.charAt(0), longestFirst);
    }
    this.#starts = undefined;
  }

  /** Adds the values of another set. */
  addAll(other: Secrets): void {
    // The SDK's bundle has its own copy of this class, whose private fields this copy can't read.
    other.addTo(this);
  }

  /** Adds these values to another set. */
  addTo(other: Secrets): void {
    for (const [name, value] of this.#values) other.add(name, value);
  }

  /** Replaces each secret in the text by its mask. */
  mask(text: string): string {
    return this.#scan(text, true).masked;
  }

  /** Masks a text that may have been cut in the middle of a secret. */
  maskCut(text: string): string {
    const stream = this.stream();
    return stream.add(text) + stream.end();
  }

  /** Puts the values back. A mask of a value that is not known here stays as it is. */
  unmask(text: string): string {
    return this.isEmpty ? text : text.replace(MASK, (mask) => this.#textOfMask.get(mask) ?? mask);
  }

  /** The JSON of a value, with its strings and its keys masked. */
  json(value: unknown): string {
    return this.maskJson(JSON.stringify(value) ?? "null");
  }

  /** Masks the strings and keys of a JSON text. */
  maskJson(json: string): string {
    return this.isEmpty ? json : mapStrings(json, (text) => this.mask(text));
  }

  /** Puts the values back into the strings and keys of a JSON text. */
  unmaskJson(json: string): string {
    return json.includes("[secret:") ? mapStrings(json, (text) => this.unmask(text)) : json;
  }

  /** Returns a masker for a text that arrives in pieces. */
  stream(): MaskedStream {
    let last: Scan = { masked: "", rest: "" };
    /** The start of `last.rest` that has been released. */
    let released = "";
    const unreleased = (masked: string): string => {
      if (released === "" || masked === "") return masked;
      const shown = masked.startsWith(released) ? released.length : 0;
      // If only some of it has been decided, the remainder is still at the start of the rest.
      const isPart = shown === 0 && released.startsWith(masked);
      released = isPart ? released.slice(masked.length) : "";
      return isPart ? "" : masked.slice(shown);
    };
    const stream: HoldingStream = {
      add: (piece) => {
        last = this.#scan(last.rest + piece, false);
        return unreleased(last.masked);
      },
      release: () => {
        if (last.rest.trimEnd().length > HARMLESS_UNITS) return "";
        const text = last.rest.slice(released.length);
        released = last.rest;
        return text;
      },
      isHolding: () => last.rest.length > released.length,
      held: () => last.begun && { text: last.rest, released: released.length, mask: last.begun.mask },
      end: (isWhole = false) => {
        const { rest, begun } = last;
        const masked = this.mask(rest);
        const { length } = rest.trimEnd();
        const isCut = !isWhole && masked === rest && begun !== undefined && isLongPrefix(length, begun);
        const text = unreleased(isCut ? begun.mask + rest.slice(length) : masked);
        [last, released] = [{ masked: "", rest: "" }, ""];
        return text;
      },
    };
    return stream;
  }

  #scan(text: string, isWhole: boolean): Scan {
    if (this.isEmpty) return { masked: text, rest: "" };
    this.#starts ??= startsOf([...this.#spellings.values()].flat());
    const starts = this.#starts;
    let masked = "";
    let copied = 0;
    starts.lastIndex = 0;
    for (let found = starts.exec(text); found !== null; found = starts.exec(text)) {
      const at = found.index;
      starts.lastIndex = at + 1;
      for (const spelling of this.#spellings.get(text.charAt(at)) ?? []) {
        const end = endOfMatch(text, at, spelling.text);
        if (end === "undecided" && !isWhole) {
          return { masked: masked + text.slice(copied, at), rest: text.slice(at), begun: spelling };
        }
        if (typeof end !== "number") continue;
        masked += text.slice(copied, at) + spelling.mask;
        copied = starts.lastIndex = end;
        break;
      }
    }
    return { masked: masked + text.slice(copied), rest: "" };
  }
}

export function tooShortWarning(name: string): string {
  return `${name} has fewer than ${MIN_SECRET_UNITS} characters, too few to mask safely, so it may be stored and shown. If it is no secret, pass it with plainEnv or --plain-env.`;
}

function isLongPrefix(length: number, { text }: Spelling): boolean {
  return length >= Math.max(MIN_SECRET_UNITS, Math.min(CUT_SECRET_UNITS, text.length / 2));
}

/** Matches the first three characters of any spelling, or fewer of them before the end of a line or of the text. */
function startsOf(spellings: Spelling[]): RegExp {
  const patterns = spellings.map(({ text }) => {
    const [a, b, c] = [0, 1, 2].map((at) => `\\u${text.charCodeAt(at).toString(16).padStart(4, "0")}`);
    return `${a}(?:${b}(?:${c}|[\\r\\n]|$)|[\\r\\n]|$)`;
  });
  return new RegExp([...new Set(patterns)].join("|"), "g");
}

/** Where `spelling` ends if it begins at `start`. The match is undecided if the text ends first. */
function endOfMatch(text: string, start: number, spelling: string): number | "undecided" | "different" {
  let at = start;
  for (let index = 0; index < spelling.length; index++, at++) {
    const wanted = spelling.charCodeAt(index);
    if (at < text.length && text.charCodeAt(at) !== wanted) {
      LINE_BREAK.lastIndex = at;
      if (LINE_BREAK.test(text)) at = LINE_BREAK.lastIndex;
    }
    if (at === text.length) return "undecided";
    if (text.charCodeAt(at) !== wanted) return "different";
  }
  return at;
}

function mapStrings(json: string, change: (text: string) => string): string {
  let mapped = "";
  let copied = 0;
  // A regular expression for a whole string would overflow its stack on a long one with many escapes.
  for (let open = json.indexOf('"'); open !== -1; ) {
    let close = open + 1;
    while (close < json.length && json[close] !== '"') close += json[close] === "\\" ? 2 : 1;
    const text: string = JSON.parse(json.slice(open, close + 1));
    const changed = change(text);
    if (changed !== text) {
      mapped += json.slice(copied, open) + JSON.stringify(changed);
      copied = close + 1;
    }
    open = json.indexOf('"', close + 1);
  }
  return mapped + json.slice(copied);
}

/**
 * Escapes each text that only looks like a mask, before a value is masked and stored. Otherwise any web page could get
 * a secret by writing its mask.
 */
export function escapeMasks(json: string): string {
  return json.replaceAll("[secret:", "[secret::");
}

/** Undoes `escapeMasks`, after the secrets have been put back. */
export function unescapeMasks(json: string): string {
  return json.replaceAll("[secret::", "[secret:");
}
