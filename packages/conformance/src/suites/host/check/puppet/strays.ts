import { MAX_LINE_BYTES } from "@turnwire/protocol";
import type { Stray } from "@turnwire/protocol/files";
import type { OutputLine } from "./lines.js";

/** The line of a stray, with each placeholder such as `"{turn_id}"` replaced by what `lookUp` gives for its name. */
export function strayLine({ line, flaw, damage, repeated }: Stray, lookUp: (name: string) => unknown): OutputLine {
  const text = line.replaceAll(/"\{(\w+)\}"/g, (placeholder, name) => JSON.stringify(lookUp(name)) ?? placeholder);
  const stray = { flaw, repeated };
  if (damage === "too-long") return { text, stray, padTo: MAX_LINE_BYTES + 1 };
  if (damage === undefined) return { text, stray };
  // The bad byte goes inside the last string, so that the line is valid JSON for a reader that replaces it.
  const end = text.lastIndexOf('"');
  return {
    text: Buffer.concat([Buffer.from(text.slice(0, end)), Buffer.of(0xff), Buffer.from(text.slice(end))]),
    stray,
  };
}
