import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Secrets } from "./secrets.js";

const KEY = "sk-sk-0123456789";

test("however a text is cut into pieces, no more than three characters of a secret show, and nothing else is lost", () => {
  const secrets = new Secrets();
  secrets.add(KEY);
  const words = fc.array(fc.constantFrom(KEY, "s", "sk-", "sk-sk-0", " ", "x"));
  fc.assert(
    fc.property(words, fc.infiniteStream(fc.integer({ min: 1, max: 20 })), (parts, sizes) => {
      const text = `${parts.join("")}.`;
      const stream = secrets.stream();
      let shown = "";
      for (let at = 0; at < text.length; ) {
        const size = sizes.next().value;
        shown += stream.add(text.slice(at, at + size));
        at += size;
      }
      const pattern = text.replace(".", "\\.").split(KEY).join("(s|sk|sk-)?\\[secret\\]");
      expect(shown + stream.end()).toMatch(new RegExp(`^${pattern}$`));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a variable is taken for a secret by its name, unless it is short or a path", () => {
  const variables = {
    A_TOKEN: "a".repeat(16),
    MONKEY: "b".repeat(16),
    A_PASSWORD: "postgres",
    A_KEY: "/home/me/.ssh/id_rsa",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const values = Object.values(variables);
  expect(JSON.parse(new Secrets().json(values))).toEqual(["[secret]", ...values.slice(1)]);
});
