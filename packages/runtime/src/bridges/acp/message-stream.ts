import type { Readable, Writable } from "node:stream";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import { encode, type Frame, LineSplitter } from "@turnwire/protocol";
import type { Secrets } from "../../base/secrets.js";

/** What the message stream needs from its owner. */
export interface StreamOwner {
  /** An agent may quote its key in an error or a tool's output, and the host stores those. */
  secrets: Secrets;
  /** Settles when the owner can take another message. */
  ready(): Promise<void> | undefined;
  /** Receives each line that is not a JSON-RPC message, such as a banner. */
  stray(text: string): void;
}

/**
 * An agent's pipes as the SDK's stream. The SDK's own `ndJsonStream` reads ahead without limit, so a fast agent would
 * fill the memory, and it drops the lines that say why a command is not speaking the protocol.
 */
export function messageStream(input: Writable, output: Readable, reader: StreamOwner): Stream {
  const messages = messagesIn(output, reader);
  // Write errors are ignored. The end of the agent's output reports its exit, after its last messages have been read.
  input.on("error", () => {});
  return {
    writable: new WritableStream({ write: (message) => void input.write(encode(message)) }),
    readable: new ReadableStream({
      async pull(controller) {
        await reader.ready();
        const { done, value } = await messages.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    }),
  };
}

async function* messagesIn(output: Readable, reader: StreamOwner): AsyncGenerator<AnyMessage, void> {
  const splitter = new LineSplitter();
  for await (const chunk of output) yield* parsed(splitter.push(chunk), reader);
  yield* parsed(splitter.end(), reader);
}

function* parsed(frames: Frame[], reader: StreamOwner): Generator<AnyMessage> {
  for (const { text, fault } of frames) {
    // The dropped line may have been a request or a response, and the turn would hang without it.
    if (fault === "too-long") throw new RangeError("The agent wrote a line of more than 16 MiB.");
    const message = messageOf(text, reader.secrets);
    if (message !== undefined) yield message;
    else if (text.trim() !== "") reader.stray(text);
  }
}

function messageOf(text: string, secrets: Secrets): AnyMessage | undefined {
  try {
    const value = JSON.parse(text);
    if (value.jsonrpc !== "2.0") return undefined;
    return secrets.mask(text) === text ? value : JSON.parse(secrets.json(value));
  } catch {
    return undefined;
  }
}
