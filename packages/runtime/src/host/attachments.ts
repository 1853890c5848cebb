import { createHash } from "node:crypto";
import type { Params } from "../api/calls.js";
import { PROMPT_ROOM_BYTES } from "../api/schemas.js";
import { HostError } from "../base/errors.js";
import type { Prompt } from "../core/tree/caller-requests.js";

/** Gives each attachment of a send the hash under which it is stored. It throws unless all fit in the start's line. */
export function hashAttachments({ prompt, attachments }: Params<"send">): Prompt["attachments"] {
  if (!attachments?.length) return undefined;
  if (Buffer.byteLength(JSON.stringify([prompt, attachments])) > PROMPT_ROOM_BYTES) {
    const message =
      "A prompt and its attachments in base64 may have 15 MiB together. Shorten the prompt, or attach less.";
    throw new HostError("prompt_too_large", message);
  }
  return attachments.map((each) => ({ ...each, hash: createHash("sha256").update(each.data).digest("hex") }));
}
