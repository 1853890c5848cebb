import { expect, test } from "vitest";
import { parseScript } from "./script.js";

test("a script may nest 256 deep, and no deeper", () => {
  const nesting = (depth) => `turnwire:[{"tool":"ls","args":{"a":${"[".repeat(depth - 3)}${"]".repeat(depth - 3)}}}]`;
  expect([256, 257, 20_000].map((depth) => parseScript(nesting(depth))?.length)).toEqual([1, undefined, undefined]);
});
