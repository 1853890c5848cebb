// Each of the kit's prompts has a random tag, which the loopback model repeats in its answer. So a text can be traced
// to its turn wherever it shows up: in an update, in a replay, or in a later request to the model.

export type TagKind = "prompt" | "answer";

/** A tag is 8 hexadecimal digits. */
export function tagged(kind: TagKind, tag: string): string {
  return `turnwire-${kind}-${tag}`;
}

export function tagsIn(kind: TagKind, text: string): string[] {
  return [...text.matchAll(new RegExp(tagged(kind, "([0-9a-f]{8})"), "g"))].map(([, tag = ""]) => tag);
}
