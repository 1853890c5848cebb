import { encode, MAX_LINE_BYTES, TRUNCATION_MARKER } from "@turnwire/protocol";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Output } from "../../src/worker/output.js";

function finish(pieces, maxBytes, maxLines) {
  const output = new Output(maxBytes, maxLines);
  for (const piece of pieces) output.add(piece);
  return output.finish();
}

test("an output is whole if it fits, and otherwise a start of the text with the marker, inside both caps", () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "\n", "é", "€", "😀") });
  fc.assert(
    fc.property(
      fc.array(piece),
      fc.integer({ min: 21, max: 80 }),
      fc.integer({ min: 1, max: 6 }),
      (pieces, maxBytes, maxLines) => {
        const text = pieces.join("");
        const fits = (some) =>
          Buffer.byteLength(some) <= maxBytes && some.replace(/\n$/, "").split("\n").length <= maxLines;
        const { output, summary } = finish(pieces, maxBytes, maxLines);
        expect(summary).toBe(text.split("\n")[0]);
        if (fits(text)) return void expect(output).toBe(text);
        expect(fits(output) && output.endsWith(TRUNCATION_MARKER) && output.isWellFormed()).toBe(true);
        expect(text.startsWith(output.slice(0, -TRUNCATION_MARKER.length))).toBe(true);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test("a cap smaller than the marker gives text alone", () => {
  expect(finish(["😀😀"], 7, 5).output).toBe("😀");
});

test("the summary comes from the uncut text, and has 4,096 bytes at most", () => {
  expect(finish(["€".repeat(5000)], 30, 5).summary).toBe("€".repeat(1365));
});

test("a result fits in a line whatever the launch allows", () => {
  const result = finish(["\u0001".repeat(4 * 2 ** 20)], 2 ** 30, 5);
  expect(Buffer.byteLength(encode(result))).toBeLessThan(MAX_LINE_BYTES);
  expect(result.output.endsWith(TRUNCATION_MARKER)).toBe(true);
});
