import { Socket } from "node:net";

/**
 * A connection to an inbox that is read to its end. A command may cross the worker's exit, and Node would answer that
 * failed write by destroying the socket, with the worker's last events still in it.
 */
export class InboxSocket extends Socket {
  override _write(chunk: Buffer, encoding: BufferEncoding, done: () => void): void {
    super._write(chunk, encoding, () => done());
  }

  override _writev(chunks: { chunk: Buffer; encoding: BufferEncoding }[], done: () => void): void {
    super._writev?.(chunks, () => done());
  }
}
