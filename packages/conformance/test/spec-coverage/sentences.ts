import { readdirSync, readFileSync } from "node:fs";

const SPEC = new URL("../../../protocol/spec/", import.meta.url);

/** One sentence of the specification. `section` is its page and heading, such as "README.md#Framing". */
export interface Sentence {
  section: string;
  text: string;
}

/** The sentences of a page's paragraphs, lists and table rows, without the targets of links. Examples are left out. */
export function sentencesOf(page: string, markdown: string): Sentence[] {
  const lines = markdown.replace(/^```.*?^```/gms, "").split(/\r?\n/);
  const isRuler = (line = ""): boolean => /^\|[-| :]+\|$/.test(line);
  let section = page;
  return lines.flatMap((line, index) => {
    const heading = /^#+ (.*)/.exec(line);
    if (heading !== null) section = `${page}#${heading[1]}`;
    if (heading !== null || isRuler(line) || isRuler(lines[index + 1])) return [];
    return line
      .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
      .replace(/\*\*|^- |^\d+\. |^\| | \|$/g, "")
      .split(/(?<=[^.]\.) (?=[A-Z`"])/)
      .filter((text) => text.trim() !== "")
      .map((text) => ({ section, text: text.trim() }));
  });
}

/** Every sentence of every page. The pages under rules/ are generated from the rules, so they are not read. */
export function specification(): Sentence[] {
  const pages = readdirSync(SPEC).filter((name) => name.endsWith(".md"));
  return pages.flatMap((page) => sentencesOf(page, readFileSync(new URL(page, SPEC), "utf8")));
}

/** The rules that check each sentence. In their place, `unobservable` says why no check can see the behaviour. */
export type Table = Record<string, string[] | { unobservable: string }>;
