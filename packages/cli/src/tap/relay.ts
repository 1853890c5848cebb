import type { Readable, Writable } from "node:stream";
import { LineSplitter } from "@turnwire/protocol";
import type { LineRecord } from "@turnwire/protocol/files";
import type { TranscriptFile } from "./transcript-file.js";

/** Passes bytes on unchanged, at the pace of the reader, and records their lines. Resolves when the source ends. */
export function relay(source: Readable, sink: Writable, from: LineRecord["from"], file: TranscriptFile): Promise<void> {
  const splitter = new LineSplitter();
  source.on("data", (chunk: Buffer) => file.lines(from, splitter.push(chunk)));
  source.pipe(sink, { end: false });
  return new Promise((resolve) => {
    source.on("end", () => {
      file.lines(from, splitter.end());
      resolve();
    });
    source.on("close", resolve).on("error", () => resolve());
  });
}
