import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));
const bundle = read("schemas/v1.bundle.json");
const vectors = [...read("vectors/v1/messages.json"), ...read("vectors/v1/documents.json")];
const names = Object.keys(bundle.properties).filter((name) => !name.includes(":"));
const ajv = new Ajv({ strictTypes: false, discriminator: true });
ajv.addSchema(bundle);

/** The value, and copies in which one part is missing or has another value. */
function* variationsOf(value) {
  yield* [value, null, 7, -1.5, "", "other", true, [], {}];
  if (typeof value === "string") yield* [value.slice(0, -1), `${value}x`];
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    const rebuild = (entries) => (Array.isArray(value) ? entries.map(([, one]) => one) : Object.fromEntries(entries));
    yield rebuild(Object.entries(value).filter(([name]) => name !== key));
    for (const other of variationsOf(item))
      yield rebuild(Object.entries(value).map(([name, one]) => [name, name === key ? other : one]));
  }
}

function valuesFor(name) {
  const own = vectors.filter(({ schema }) => schema === name).map(({ value }) => value);
  const asMessages = vectors
    .filter(({ schema }) => `${name}:${schema}` in bundle.properties)
    .map(({ schema, value }) => ({ ...vectors[0].value, type: schema, turn_id: "t1", payload: value }));
  return [...own, ...asMessages].flatMap((value) => [...variationsOf(value)]);
}

test.each(names)("the bundle's %s accepts what that schema's own file accepts", (name) => {
  const inFile = ajv.compile(read(`schemas/v1/${name}.json`));
  const inBundle = ajv.getSchema(`${bundle.$id}#/properties/${name}`);
  expect(valuesFor(name).filter((value) => inFile(value) !== inBundle(value))).toEqual([]);
});

test("the bundle has no conditions, and defines each enum once", () => {
  const enums = [
    ...JSON.stringify(bundle.definitions, (key, value) => (key === "not" ? undefined : value)).matchAll(
      /"enum":\[.*?\]/g,
    ),
  ].map(([text]) => text);
  expect(enums).toEqual([...new Set(enums)]);
  expect(JSON.stringify(bundle)).not.toMatch(/"(if|then)":/);
});
