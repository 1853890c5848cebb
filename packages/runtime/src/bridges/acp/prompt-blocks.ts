import { isUtf8 } from "node:buffer";
import type { ContentBlock, PromptCapabilities } from "@agentclientprotocol/sdk";
import type { Attachment } from "../../base/attachments.js";
import { quote } from "../../base/errors.js";
import type { Turn } from "../../worker/turn.js";
import { TurnFailure } from "../../worker/turn-failure.js";

/** The prompt, its attachments and its schema, in the forms that the agent takes. It throws if there is none for some file. */
export function promptBlocks(
  { prompt, attachments, outputSchema }: Turn,
  takes: PromptCapabilities = {},
): ContentBlock[] {
  const blocks: ContentBlock[] = [{ type: "text", text: prompt }, ...attachments.map((file) => blockOf(file, takes))];
  // ACP has no structured output, so the host reads the agent's text as JSON.
  const text = `Say nothing but one JSON value that fits this JSON Schema: ${JSON.stringify(outputSchema)}`;
  return outputSchema === undefined ? blocks : [...blocks, { type: "text", text }];
}

function blockOf({ name, mediaType: mimeType, data }: Attachment, takes: PromptCapabilities): ContentBlock {
  const bytes = Buffer.from(data);
  if (takes.image && mimeType.startsWith("image/")) return { type: "image", mimeType, data: bytes.toString("base64") };
  if (takes.audio && mimeType.startsWith("audio/")) return { type: "audio", mimeType, data: bytes.toString("base64") };
  const text = isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
  if (takes.embeddedContext) {
    // An agent would take a file: address for a path.
    const uri = `attachment:${encodeURIComponent(name.toWellFormed())}`;
    const content = text === undefined ? { blob: bytes.toString("base64") } : { text };
    return { type: "resource", resource: { uri, mimeType, ...content } };
  }
  if (text !== undefined)
    return { type: "text", text: `[The attached file ${JSON.stringify(name)}:]\n${text}\n[The end of that file.]\n` };
  throw new TurnFailure(
    "attachment_unsupported",
    `The agent doesn't take ${mimeType}, so it can't be given ${quote(name)}.`,
  );
}
