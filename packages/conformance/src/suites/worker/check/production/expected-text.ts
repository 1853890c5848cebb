const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/**
 * A text without the differences that wrapping it brings: the escapes of JSON, XML and Markdown, white space, and
 * Unicode's two ways to write an accent.
 */
function unwrapped(text: string): string {
  const character = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : "");
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => character(Number.parseInt(hex, 16)))
    .replace(/&#(x[\da-f]{1,6}|\d{1,7});/gi, (_, code: string) => character(Number(`0${code}`)))
    .replace(/&(amp|lt|gt|quot|apos);/g, (whole, name: string) => ENTITIES[name] ?? whole)
    .replace(/[\s\\]+/g, "")
    .normalize("NFKC");
}

/** A text that should reach the model. It is looked for line by line, as an agent may quote, number or split it. */
export class ExpectedText {
  readonly #lines: readonly string[];
  #missing: number[];

  constructor(text: string) {
    this.#lines = text.split("\n").map(unwrapped);
    this.#missing = [...this.#lines.keys()];
  }

  /** Takes in the text of one request. Returns the numbers, from 1, of the lines that no request has had so far. */
  missingAfter(request: string): number[] {
    const arrived = this.#missing.length === 0 ? "" : unwrapped(request);
    this.#missing = this.#missing.filter((index) => !arrived.includes(this.#lines[index] ?? ""));
    return this.#missing.map((index) => index + 1);
  }
}
