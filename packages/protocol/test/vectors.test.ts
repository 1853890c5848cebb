import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { decode, isCommandType, isEventType, LineSplitter, validate } from "../src/index.js";

const read = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));
const messages = read("vectors/v1/messages.json");

describe("message vectors", () => {
  test.each(messages)("$schema: $name", ({ schema, value, valid, field }) => {
    const result = validate(schema, value);
    expect(result).toMatchObject(valid ? { ok: true } : { ok: false, field });
    if (!valid) expect(result.message).toMatch(new RegExp(`^${field || "payload"} `));
  });

  test("the published schemas agree, for payloads and for whole messages", () => {
    const ajv = new Ajv({ strictTypes: false });
    for (const file of readdirSync(new URL("../schemas/v1", import.meta.url)))
      ajv.addSchema(read(`schemas/v1/${file}`), file);
    for (const { name, schema, value, valid } of messages) {
      expect(ajv.validate(`${schema}.json`, value), name).toBe(valid);
      const side = isCommandType(schema) ? "command" : isEventType(schema) && "event";
      const whole = { ...messages[0].value, type: schema, payload: value };
      if (side) expect(ajv.validate(`${side}.json`, whole), name).toBe(valid);
    }
  });

  test("every message type has a valid and an invalid vector", () => {
    const types = ["command", "event"].flatMap((side) =>
      read(`schemas/v1/${side}.json`).allOf.map((part) => part.if.properties.type.const),
    );
    for (const type of types) {
      expect(new Set(messages.filter(({ schema }) => schema === type).map(({ valid }) => valid)).size, type).toBe(2);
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
