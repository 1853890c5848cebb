// The files of a conversation: the attachments of prompts, and the images that tools return.
import { isUtf8 } from "node:buffer";
import type { LanguageModelV3FilePart, LanguageModelV3Message, LanguageModelV3TextPart } from "@ai-sdk/provider";
import type { Attachment } from "../../base/attachments.js";
import type { Turn } from "../../worker/turn.js";

/** The types that every API takes. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
/** The images of one result, in base64. They are stored in one step, together with the result's text. */
const MAX_IMAGE_UNITS = 5 * 1024 * 1024;

export function promptMessage({ prompt, attachments }: Pick<Turn, "prompt" | "attachments">): LanguageModelV3Message {
  return { role: "user", content: [...attachments.flatMap(partsOf), { type: "text", text: prompt }] };
}

/** A text file is sent as text, which every model takes, whatever its media type. */
function partsOf({ name, mediaType, data }: Attachment): (LanguageModelV3TextPart | LanguageModelV3FilePart)[] {
  const bytes = Buffer.from(data);
  const label = `[The attached file ${JSON.stringify(name)}:]`;
  const isMedia = IMAGE_TYPE.test(mediaType) || /^(audio|video)\/|^application\/pdf$/.test(mediaType);
  if (!isMedia && isUtf8(bytes) && !bytes.includes(0)) {
    return [{ type: "text", text: `${label}\n${bytes}\n[The end of that file.]\n` }];
  }
  return [
    { type: "text", text: label },
    { type: "file", filename: name, mediaType, data: bytes.toString("base64") },
  ];
}

/** Splits what a tool has returned. A result has images if it is in MCP's form: `{content: [{type: "image", ...}]}`. */
export function splitImages(result: unknown): { text: string; images: LanguageModelV3FilePart[] } {
  const { content } = Object(result) as { content?: unknown };
  const parts: { type?: unknown; text?: unknown; data?: unknown; mimeType?: unknown }[] = Array.isArray(content)
    ? content.map(Object)
    : [];
  if (!parts.some(({ type, data }) => type === "image" && typeof data === "string")) {
    return { text: typeof result === "string" ? result : JSON.stringify(result), images: [] };
  }
  const images: LanguageModelV3FilePart[] = [];
  let units = 0;
  const texts = parts.map((part) => {
    const { type, text, data, mimeType } = part;
    if (type !== "image" || typeof data !== "string") return typeof text === "string" ? text : JSON.stringify(part);
    units += data.length;
    if (units > MAX_IMAGE_UNITS || !IMAGE_TYPE.test(String(mimeType))) {
      return "[An image is left out, because it is too large or is not PNG, JPEG, GIF or WebP.]";
    }
    images.push({ type: "file", mediaType: String(mimeType), data });
    return "[An image, which follows if the model takes images.]";
  });
  return { text: texts.join("\n"), images };
}
