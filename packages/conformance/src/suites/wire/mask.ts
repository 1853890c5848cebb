import { TRUNCATION_MARKER } from "@turnwire/protocol";

/** White space decides what is blank and where lines end; U+FFFD and lone surrogates show a character cut in two. */
const HIDDEN = /[^\s\ufffd\ud800-\udfff]/gu;

/** Replaces each character with a stand-in that has as many bytes in UTF-8. */
export function mask(text: string, keepMarker = true): string {
  const parts = keepMarker ? text.split(TRUNCATION_MARKER) : [text];
  return parts.map((part) => part.replace(HIDDEN, standIn)).join(TRUNCATION_MARKER);
}

function standIn(character: string): string {
  if (character.length === 2) return "𝑥";
  return character < "\u0080" ? "x" : character < "\u0800" ? "×" : "✕";
}
