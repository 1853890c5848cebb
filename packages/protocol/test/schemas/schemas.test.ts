import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateSchemas } from "../../scripts/generate-schemas.js";

test("the committed schemas are what the types generate (fix: npm run generate)", () => {
  const folder = new URL("../../schemas/", import.meta.url);
  const committed = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => [name, readFileSync(new URL(name, folder), "utf8")]);
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(generateSchemas()));
});
