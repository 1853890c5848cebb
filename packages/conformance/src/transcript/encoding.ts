/** The encoding of a JSON file, from its first bytes. A PowerShell redirect writes UTF-16. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}

/** The same text in UTF-8. */
export async function* asUtf8(source: AsyncIterable<Uint8Array | string>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const piece of source) {
    let chunk = Buffer.isBuffer(piece) ? piece : Buffer.from(piece);
    if (head !== undefined) {
      chunk = Buffer.concat([head, chunk]);
      head = chunk.length < 2 ? chunk : undefined;
      if (head !== undefined) continue;
      if (encodingOf(chunk) !== "utf-8") decoder = new TextDecoder(encodingOf(chunk));
    }
    yield decoder === undefined ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
  if (head !== undefined) yield head;
}
