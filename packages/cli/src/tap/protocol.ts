import type { Frame } from "@turnwire/protocol";

/** The protocol that a line is a message of, or undefined if it is no message. */
export function protocolOf({ text }: Frame): "turnwire" | "acp" | undefined {
  try {
    const [message] = [JSON.parse(text.trim())].flat();
    if (typeof message.method === "string" || message.jsonrpc === "2.0") return "acp";
    return typeof message.type === "string" && "version" in message ? "turnwire" : undefined;
  } catch {
    return undefined;
  }
}
