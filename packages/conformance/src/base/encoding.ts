// Text is UTF-8 unless it starts with a byte order mark (BOM), as the UTF-16 from a PowerShell redirect does.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

const BOM_BYTES = 2;

/** Decodes a whole file. Returns undefined if the bytes are not valid text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Converts a stream to UTF-8. UTF-8 passes through untouched, because invalid bytes in a log are a finding. */
export async function* asUtf8(source: AsyncIterable<Uint8Array | string>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const piece of source) {
    let chunk = Buffer.isBuffer(piece) ? piece : Buffer.from(piece);
    if (head !== undefined) {
      chunk = Buffer.concat([head, chunk]);
      head = chunk.length < BOM_BYTES ? chunk : undefined;
      if (head !== undefined) continue;
      const encoding = getBOMEncoding(chunk) ?? "utf-8";
      if (encoding !== "utf-8") decoder = new TextDecoder(encoding);
    }
    yield decoder === undefined ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
  if (head !== undefined) yield head;
}
