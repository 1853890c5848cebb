import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { applyChanges, StateFiles } from "../../src/fleet/state-files.js";

/** A file that a host has sent to a node. `write` changes the node's copy, and gives what the node then sends. */
function sentFile(bytes) {
  const root = mkdtempSync(join(tmpdir(), "turnwire-files-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [host, node] = [join(root, "host"), join(root, "node")];
  applyChanges(host, [["f", bytes.toString("base64")]]);
  const files = new StateFiles(node, "node");
  files.unpack(new StateFiles(host, "host").changes());
  const write = (next) => {
    applyChanges(node, [["f", next.toString("base64")]]);
    return files.changes();
  };
  return { host, write, stored: () => readFileSync(join(host, "f")) };
}

test("the host's copy follows any edit, also if it gets a change twice", () => {
  const size = fc.oneof(fc.constantFrom(0, 1, 4095, 4096, 4097, 8192), fc.nat(10_000));
  const edit = fc.record({ at: size, removed: size, added: size, fill: fc.nat(255) });
  const follows = (start, edits) => {
    let bytes = Buffer.alloc(start, "start");
    const { host, write, stored } = sentFile(bytes);
    for (const { at, removed, added, fill } of edits) {
      bytes = Buffer.concat([bytes.subarray(0, at), Buffer.alloc(added, fill), bytes.subarray(at + removed)]);
      const changes = write(bytes);
      for (let times = 0; times < 2; times++) {
        applyChanges(host, changes);
        expect(stored().equals(bytes)).toBe(true);
      }
    }
  };
  fc.assert(fc.property(size, fc.array(edit, { maxLength: 5 }), follows), { seed: 1, numRuns: 40 });
});

test.each([
  ["an append", (bytes) => Buffer.concat([bytes, Buffer.from("more")]), 100],
  ["a change in the middle", (bytes) => Buffer.from(bytes).fill("y", 500_000, 500_010), 6000],
])("%s to a large file is sent without the rest", (_, change, most) => {
  const bytes = Buffer.alloc(1_000_001, "x");
  expect(JSON.stringify(sentFile(bytes).write(change(bytes))).length).toBeLessThan(most);
});

test("a patch that would leave a hole in the host's copy is refused", () => {
  const { host, write, stored } = sentFile(Buffer.from("one"));
  writeFileSync(join(host, "f"), "o");
  expect(() => applyChanges(host, write(Buffer.from("one two")))).toThrow("changed on the host");
  expect(String(stored())).toBe("o");
});

test("archived files go to the host, stay there, and count towards no limit once they are sent", () => {
  const { host } = sentFile(Buffer.from("one"));
  const node = new StateFiles(join(host, "../node"), "node");
  node.markSent();
  for (const name of ["a", "b"]) {
    applyChanges(node.folder, [[`turnwire-archive/${name}`, ""]]);
    truncateSync(join(node.folder, "turnwire-archive", name), 17 * 2 ** 20);
    applyChanges(host, node.changes());
  }
  rmSync(join(node.folder, "turnwire-archive"), { recursive: true });
  expect(node.changes()).toEqual([]);
  expect(readdirSync(join(host, "turnwire-archive"))).toEqual(["a", "b"]);
  const forNode = new StateFiles(host, "host");
  expect([forNode.changes().map(([path]) => path), forNode.digest]).toEqual([["f"], node.digest]);
});
