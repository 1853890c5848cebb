const SEPARATORS = /[\u2028\u2029]/g;

/** One line of JSON with its LF. U+2028 and U+2029 are escaped, because some line readers split there. */
export function encode(value: object): string {
  return `${JSON.stringify(value).replace(SEPARATORS, (mark) => (mark === "\u2028" ? "\\u2028" : "\\u2029"))}\n`;
}
