import { sourceOf } from "../markup.js";

/** As much of a text as takes `bytes` on the page, once it is escaped. This is what bounds the page's size. */
export function clip(text: string, bytes = 1000): string {
  const size = (part: string): number => Buffer.byteLength(sourceOf(part));
  if (text.length <= bytes && size(text) <= bytes) return text;
  let kept = text.slice(0, bytes);
  for (let now = size(kept); now > bytes; now = size(kept)) kept = kept.slice(0, (kept.length * bytes) / now);
  return `${kept.replace(/[\ud800-\udbff]$/, "")}…`;
}
