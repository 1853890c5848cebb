import { TRUNCATION_MARKER } from "@turnwire/protocol";

/** The characters to mask. Rules need white space to find line ends, and U+FFFD and surrogates to find bad cuts. */
const HIDDEN = /[^\s\ufffd\ud800-\udfff]/gu;

/** Replaces each character with a stand-in that has as many bytes in UTF-8. */
export function mask(text: string, keepMarker = true): string {
  const parts = keepMarker ? text.split(TRUNCATION_MARKER) : [text];
  return parts.map((part) => part.replace(HIDDEN, standIn)).join(TRUNCATION_MARKER);
}

/** Masks a value whose keys are the user's too, and keeps only its shape. */
export function hide(value: unknown): unknown {
  if (typeof value === "string") return mask(value);
  if (typeof value === "number") return 0;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(hide);
  return Object.fromEntries(Object.values(value).map((inner, index) => [`x${index}`, hide(inner)]));
}

function standIn(character: string): string {
  if (character.length === 2) return "𝑥";
  return character < "\u0080" ? "x" : character < "\u0800" ? "×" : "✕";
}
