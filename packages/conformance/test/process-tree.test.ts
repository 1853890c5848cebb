import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ProcessTree } from "../src/live/process-tree.js";

function isInGroupZero(pid) {
  try {
    return /^.*\) \S \d+ 0 /s.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

/** Linux shows 0 for the kernel's threads, and for a group whose leader is outside the container. */
const inGroupZero = process.platform === "linux" ? readdirSync("/proc").map(Number).filter(isInGroupZero) : [];

test.skipIf(inGroupZero.length === 0)("a tree whose command never started claims nobody's process", () => {
  const tree = new ProcessTree("no process has this marker");
  expect(inGroupZero.filter((pid) => tree.has(pid))).toEqual([]);
});
