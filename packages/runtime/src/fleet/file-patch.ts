// The difference between two versions of a file, found by the hashes of its blocks, so that no old copy is needed.
import { createHash } from "node:crypto";
import { closeSync, fdatasyncSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { replaceFile } from "../worker/durable-file.js";
import type { Patch } from "./messages.js";

/** The usual size of a database's page. */
const BLOCK_BYTES = 4096;

/** What is remembered of a version that the other end has. */
export interface Signature {
  size: number;
  hashes: string[];
}

const hashOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("base64");

export function signatureOf(bytes: Buffer): Signature {
  const hashes: string[] = [];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) hashes.push(hashOf(bytes.subarray(at, at + BLOCK_BYTES)));
  return { size: bytes.length, hashes };
}

/** The blocks of `bytes` that differ from the earlier version, and all that lies past its end. */
export function patchOf(earlier: Signature, bytes: Buffer, current: Signature): Patch {
  const spans: [start: number, end: number][] = [];
  for (const [index, hash] of current.hashes.entries()) {
    if (hash === earlier.hashes[index]) continue;
    let start = index * BLOCK_BYTES;
    const end = Math.min(start + BLOCK_BYTES, bytes.length);
    const holdsOldEnd = start < earlier.size && earlier.size < end;
    if (holdsOldEnd && hashOf(bytes.subarray(start, earlier.size)) === earlier.hashes[index]) start = earlier.size;
    const last = spans.at(-1);
    if (last?.[1] === start) last[1] = end;
    else spans.push([start, end]);
  }
  return { size: bytes.length, ranges: spans.map(([start, end]) => [start, bytes.toString("base64", start, end)]) };
}

/**
 * Applies a patch to a file, and is safe to repeat. A crash leaves the old version, the new one, or a part of an
 * append.
 */
export function applyPatch(file: string, patch: Patch): void {
  const ranges = patch.ranges.map(([start, text]) => ({ start, bytes: Buffer.from(text, "base64") }));
  const { size } = statSync(file);
  const reach = ranges.reduce(
    (end, { start, bytes }) => (start > end ? end : Math.max(end, start + bytes.length)),
    size,
  );
  if (reach < patch.size) throw new Error("a file in it was changed on the host while its worker ran");
  const [first] = ranges;
  if (first?.start === size && ranges.length === 1) {
    append(file, first.bytes);
    return;
  }
  const whole = Buffer.alloc(patch.size);
  readFileSync(file).copy(whole);
  for (const { start, bytes } of ranges) bytes.copy(whole, start);
  replaceFile(file, whole);
}

function append(file: string, bytes: Buffer): void {
  const fd = openSync(file, "a");
  try {
    writeFileSync(fd, bytes);
    fdatasyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
