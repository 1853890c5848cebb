import type { ContentBlock } from "@agentclientprotocol/sdk";

/** Returns the text of a content block, or undefined for an image, audio or a binary resource. */
export function textOf(content: ContentBlock): string | undefined {
  if (content.type === "text") return content.text;
  if (content.type === "resource_link") return `[${content.name}](${content.uri})`;
  return content.type === "resource" && "text" in content.resource ? content.resource.text : undefined;
}
