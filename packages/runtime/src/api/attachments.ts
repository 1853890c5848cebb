// Prepares a caller's attachments for the call `send`, which takes only JSON.
import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { ATTACHMENTS_TOO_LARGE, MAX_ATTACHED_BYTES, MAX_ATTACHMENTS } from "../base/attachments.js";
import { HostError } from "../base/errors.js";
import { parse, strict } from "../base/parse.js";

/** The first bytes of the formats that models take, as Latin-1. */
const SIGNATURES: [start: RegExp, mediaType: string][] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^RIFF.{4}WAVE/s, "audio/wav"],
  [/^%PDF-/, "application/pdf"],
];

const given = strict({
  attachments: z
    .array(
      strict({
        name: z.string(),
        mediaType: z.string().optional(),
        data: z.union([z.string(), z.instanceof(Uint8Array)], "must be a Uint8Array, a Buffer or a string"),
      }),
    )
    .max(MAX_ATTACHMENTS, `a prompt may have ${MAX_ATTACHMENTS} at most`),
});

export function encodeAttachments(attachments: unknown): { name: string; mediaType: string; data: string }[] {
  const files = parse(given, { attachments }, "send").attachments;
  if (files.reduce((sum, { data }) => sum + Buffer.byteLength(data), 0) > MAX_ATTACHED_BYTES) {
    throw new HostError("prompt_too_large", ATTACHMENTS_TOO_LARGE);
  }
  return files.map(({ name, mediaType, data }) => {
    const bytes = Buffer.from(data);
    const [bareType = ""] = (mediaType ?? mediaTypeOf(bytes)).split(";", 1);
    return { name, mediaType: bareType.trim().toLowerCase(), data: bytes.toString("base64") };
  });
}

function mediaTypeOf(bytes: Buffer): string {
  const start = bytes.toString("latin1", 0, 16);
  const known = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  return known ?? (isUtf8(bytes) && !bytes.includes(0) ? "text/plain" : "application/octet-stream");
}
