/** One line of JSON with its LF. U+2028 and U+2029 are escaped, because some line readers split there. */
export function encode(value: object): string {
  return `${JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
}
