/** Control characters, line separators, and the marks that reorder or hide text. */
const UNSAFE = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff\p{Cs}]/gu;
/**
 * A CI runner obeys `##[name]` anywhere in a line, and `::name::` after white space at its start. It may compare by
 * culture, which skips invisible characters.
 */
const INLINE_COMMAND = /\[(?<=#\p{DI}*#[\w\p{DI}]*\[)/gu;
const LINE_COMMAND = /:(?=\p{DI}*:)(?<=^[\s\p{DI}]*:)/gmu;

/** Makes a subject's text safe to print: it can't move the cursor, change colours, start a line or command a CI runner. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped).replace(INLINE_COMMAND, escaped);
}

/** Makes finished output safe for a CI log. It comes last, since wrapping decides what starts a line. */
export function inert(output: string): string {
  return output.replace(INLINE_COMMAND, escaped).replace(LINE_COMMAND, escaped);
}

/** JSON that is safe on a terminal and in a CI log too: JSON.stringify leaves the C1 controls as they are. */
export function json(value: unknown, indent = 2): string {
  return inert(
    `${JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`,
  );
}

function escaped(mark: string): string {
  return `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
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
