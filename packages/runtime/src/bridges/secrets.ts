import { isAbsolute } from "node:path";
import { MASK, startOfOverlap } from "../host/stderr-tail.js";

const SECRET_NAME = /(?:^|[_-])(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|AUTHORIZATION)(?:$|[_-])/i;
/** Local servers take keys such as "ollama", and masking those would garble the text. */
const MIN_KNOWN_UNITS = 8;
/** A variable's name is only a hint, and a password such as "postgres" is a word in the user's files too. */
const MIN_GUESSED_UNITS = 16;
/** So short a start of a secret tells nothing, and holding it back would delay every text that ends in "s". */
const HARMLESS_UNITS = 3;

/** Text that comes in pieces, which may split a secret. */
export interface MaskedStream {
  /** Returns what is safe to show. */
  add(piece: string): string;
  /** Returns what was held back. */
  end(): string;
}

/** The values that a bridge keeps out of all that it says and stores. */
export class Secrets {
  #forms: string[] = [];

  /** Begins with the variables whose names say that they are secret. */
  constructor() {
    this.guess(Object.entries(process.env));
  }

  /** Adds the values whose names say that they are secret: variables, headers, or the fields of a query. */
  guess(named: Iterable<[string, string | undefined]>): void {
    for (const [name, whole = ""] of named) {
      // A server may echo the credentials without their scheme.
      const value = whole.trim().replace(/^(?:Bearer|Basic|Token) +(?=\S+$)/i, "");
      const isSecret = value !== whole.trim() || SECRET_NAME.test(name);
      if (isSecret && value.length >= MIN_GUESSED_UNITS && !isAbsolute(value)) this.add(value);
    }
  }

  /** A server may echo a value inside JSON or a URL, so those spellings count too. */
  add(value: string): void {
    const secret = value.trim().toWellFormed();
    if (secret.length < MIN_KNOWN_UNITS) return;
    const inJson = JSON.stringify(secret).slice(1, -1);
    const forms = [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)];
    this.#forms = [...new Set([...this.#forms, ...forms])].sort((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.#forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
  }

  /** The JSON of a value, with its strings and its keys masked. */
  json(value: unknown): string {
    const text = JSON.stringify(value) ?? "null";
    if (this.mask(text) === text) return text;
    return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (quoted) => JSON.stringify(this.mask(JSON.parse(quoted))));
  }

  stream(): MaskedStream {
    /** An end that could be the start of a secret, and how much of it has been shown. */
    let open = "";
    let shown = 0;
    return {
      add: (piece) => {
        const text = this.mask(open + piece);
        const from = text.startsWith(open.slice(0, shown)) ? shown : 0;
        const cut = Math.min(text.length, ...this.#forms.map((form) => startOfOverlap(text, form)));
        const to = text.length - cut <= HARMLESS_UNITS ? text.length : Math.max(from, cut);
        open = text.slice(cut);
        shown = to - cut;
        return text.slice(from, to);
      },
      end() {
        const rest = open.length < MIN_KNOWN_UNITS ? open.slice(shown) : MASK;
        [open, shown] = ["", 0];
        return rest;
      },
    };
  }
}
