import type { DescribedResult } from "../described.js";
import { type Content, type Markup, markup } from "../markup.js";
import { type Standing, standingOf } from "../outline.js";

/** Each standing has a word and a shape as well as a colour. */
export const STANDINGS: readonly { standing: Standing; word: string }[] = [
  { standing: "violated", word: "violated" },
  { standing: "excused", word: "excused" },
  { standing: "unknown", word: "unknown" },
  { standing: "holds", word: "hold" },
];

/** The class that colours a rule. A violation that doesn't fail the run is only a warning. */
export function colorClassOf(rule: DescribedResult): string {
  const standing = standingOf(rule);
  return standing === "violated" && !rule.fails && rule.level === "SHOULD" ? "violated mild" : standing;
}

/** A rule's sentence of specification, with what is between backticks as code. */
export function ruleText({ text }: DescribedResult): Content {
  return text.split("`").map((part, index) => (index % 2 === 0 ? part : markup`<code>${part}</code>`));
}

export function icon(label: string): Markup {
  return markup`<span class="icon" role="img" aria-label="${label}"></span>`;
}
