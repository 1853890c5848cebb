import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { decode, isCommandType, isEventType, LineSplitter, validate } from "../../src/index.js";

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));
const messages = read("vectors/v1/messages.json");
const documents = read("vectors/v1/documents.json");
const schemaFiles = readdirSync(new URL("../../schemas/v1", import.meta.url));
const ajv = new Ajv({ strictTypes: false });
for (const file of schemaFiles) ajv.addSchema(read(`schemas/v1/${file}`), file);

test.each(schemaFiles)("%s has a valid and an invalid vector", (file) => {
  const vectors = [...messages, ...documents].filter(({ schema }) => `${schema}.json` === file);
  expect(new Set(vectors.map(({ valid }) => valid))).toEqual(new Set([true, false]));
});

describe("document vectors", () => {
  test.each(documents)("$schema: $name", ({ schema, value, valid, field }) => {
    expect(ajv.validate(`${schema}.json`, value)).toBe(valid);
    if (valid) return;
    const fields = ajv.errors.map(({ instancePath, params }) =>
      [...instancePath.split("/").slice(1), params.missingProperty ?? []].flat().join("."),
    );
    expect(fields).toContain(field);
  });
});

describe("message vectors", () => {
  test.each(messages)("$schema: $name", ({ schema, value, valid, field }) => {
    const result = validate(schema, value);
    expect(result).toMatchObject(valid ? { ok: true } : { ok: false, field });
    if (!valid) expect(result.message).toMatch(new RegExp(`^${field || "payload"} `));
  });

  test("the published schemas agree, for payloads and for whole messages", () => {
    for (const { name, schema, value, valid } of messages) {
      expect(ajv.validate(`${schema}.json`, value), name).toBe(valid);
      const side = isCommandType(schema) ? "command" : isEventType(schema) && "event";
      const whole = { ...messages[0].value, type: schema, turn_id: "t1", payload: value };
      if (side) expect(ajv.validate(`${side}.json`, whole), name).toBe(valid);
    }
  });
});

describe("framing vectors", () => {
  test.each(read("vectors/v1/framing.json"))("$name", ({ reads, yields }) => {
    const splitter = new LineSplitter();
    const chunks = reads.map(({ base64, times = 1 }) =>
      Buffer.alloc(Buffer.byteLength(base64, "base64") * times, base64, "base64"),
    );
    const decoded = [...chunks.flatMap((chunk) => splitter.push(chunk)), ...splitter.end()].map(decode);
    expect(decoded.filter(({ kind }) => kind !== "blank").map((line) => line.message ?? line.kind)).toEqual(yields);
  });
});
