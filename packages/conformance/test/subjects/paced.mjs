import { Writable } from "node:stream";

/** Leaves a gap after each write, so that the host reads a worker's lines one by one. */
export function paced(stream) {
  return new Writable({
    write(text, _encoding, done) {
      stream.write(text, () => setTimeout(done, 5));
    },
  });
}
