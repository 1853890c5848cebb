/** Enough for a stack trace. */
const TAIL_UNITS = 4096;
/** A shorter value, such as "1" or "true", is no secret, and masking it would garble the text. */
const MIN_SECRET_UNITS = 6;
export const MASK = "[secret]";

/** Masks the secrets in a worker's standard error, and keeps its end. */
export class StderrTail {
  readonly #secrets: string[];
  #undecided = "";
  #tail = "";

  constructor(secrets: string[] = []) {
    this.#secrets = secrets.filter(({ length }) => length >= MIN_SECRET_UNITS).sort((a, b) => b.length - a.length);
  }

  get tail(): string {
    return this.#tail.toWellFormed();
  }

  /** Returns the text that is safe to store. An end that could be the start of a secret waits for the next piece. */
  add(piece: string): string {
    const text = this.mask(this.#undecided + piece);
    const cut = Math.min(text.length, ...this.#secrets.map((secret) => startOfOverlap(text, secret)));
    this.#undecided = text.slice(cut);
    return this.#keep(text.slice(0, cut));
  }

  end(): string {
    const rest = this.#undecided;
    this.#undecided = "";
    return this.#keep(rest.length < MIN_SECRET_UNITS ? rest : MASK);
  }

  mask(text: string): string {
    return this.#secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  #keep(text: string): string {
    this.#tail = (this.#tail + text.slice(-TAIL_UNITS)).slice(-TAIL_UNITS);
    return text;
  }
}

/** Where the longest end of `text` begins that is a start of `secret`. */
export function startOfOverlap(text: string, secret: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, Math.max(0, text.length - secret.length + 1));
  while (at !== -1 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at === -1 ? text.length : at;
}
