import fc from "fast-check";
import { expect, test } from "vitest";
import { StderrTail } from "./stderr-tail.js";

test("a secret is masked wherever the reads cut it, and all other text is kept", () => {
  const secret = "sk-sk-12\n34";
  const parts = fc.array(fc.constantFrom(secret, "sk-", "s", " text ", "\n"), { maxLength: 12 });
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 9 }), (words, size) => {
      const text = `${words.join("")}.`;
      const tail = new StderrTail([secret, "true"]);
      const pieces = text.match(new RegExp(`.{1,${size}}`, "gs")).map((piece) => tail.add(piece));
      const expected = text.replaceAll(secret, "[secret]");
      expect([pieces.join("") + tail.end(), tail.tail]).toEqual([expected, expected]);
    }),
    { seed: 1 },
  );
});
