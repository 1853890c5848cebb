/** Control characters, line separators, and the marks that reorder or hide text. */
const UNSAFE = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\p{Cs}]/gu;

/** Makes a subject's text safe to print: it can't move the cursor, change colours or start a line. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Breaks prose at spaces. */
export function wrap(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(" ")) {
    const last = lines.pop() ?? "";
    if (last === "" || last.length + 1 + word.length <= width) lines.push(last === "" ? word : `${last} ${word}`);
    else lines.push(last, word);
  }
  return lines;
}

/** Breaks any text into at most `maxRows` rows, after a comma where there is one, and marks what is left out. */
export function fold(text: string, width: number, maxRows: number): string[] {
  const rows: string[] = [];
  let rest = [...text];
  while (rest.length > width && rows.length < maxRows - 1) {
    const comma = rest.lastIndexOf(",", width - 1);
    const end = comma > width / 2 ? comma + 1 : width;
    rows.push(rest.slice(0, end).join(""));
    rest = rest.slice(end);
  }
  return [...rows, rest.length > width ? `${rest.slice(0, width - 1).join("")}…` : rest.join("")];
}

/** An argument as it must be typed in a POSIX shell. */
export function quoted(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
