// The end of a turn's text waits in the masker while it could be the start of a secret. If a step is stored meanwhile,
// the next worker doesn't say that text again, so the step must carry it, without showing it.
import { createHash } from "node:crypto";
import * as z from "zod";
import type { HeldText, Secrets } from "./secrets.js";

/** The field of a step.save, and of a start's `resume`, that has each masker's description. Workers ignore it. */
export const HELD_TEXT_FIELD = "turnwire_held_text";

/** `shape` has a star for each character of the secret, and `check` tells whether the secret has changed since. */
const description = z.object({ mask: z.string(), check: z.string(), shape: z.string(), released: z.int().min(0) });

export function describeHeldText({ text, released, mask }: HeldText, secrets: Secrets): object {
  return { mask, check: checkOf(secrets.unmask(mask)), shape: text.replace(/\S/g, "*"), released };
}

/** If the secret is no longer the same, the text can't be restored, and its mask takes its place. */
export function restoreHeldText(value: unknown, secrets: Secrets): Omit<HeldText, "mask"> | undefined {
  const { data } = description.safeParse(value);
  if (data === undefined) return undefined;
  const { mask, check, shape, released } = data;
  const secret = secrets.unmask(mask);
  if (checkOf(secret) !== check) return { text: shape.trimEnd().length > released ? mask : "", released: 0 };
  const characters = secret.replace(/\s/g, "");
  let next = 0;
  return { text: shape.replaceAll("*", () => characters.charAt(next++)), released };
}

/** It is too short to confirm a guess of the secret. */
function checkOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex").slice(0, 4);
}
