import { expect, test } from "vitest";
import { decode } from "../../src/framing/decode.js";

const NOT_JSON = ["not-json", "the line is not a JSON object"];
const NO_TYPE = ["no-type", "type is missing, or is not a non-empty string"];
const TOO_DEEP = ["too-deep", "the JSON nests deeper than 256"];

const withField = (json) => `{"version":1,"type":"x","field":${json}}`;

test.each([
  ["a line that was too long", { text: "{", fault: "too-long" }, "too-long", "the line is longer than 16 MiB"],
  ["bad bytes", { text: withField("1"), fault: "not-utf8" }, "not-utf8", "the line is not valid UTF-8"],
  ["a log line", { text: "starting up " }, ...NOT_JSON],
  ["an object in an array", { text: `[${withField("1")}]` }, ...NOT_JSON],
  ["an object that is cut off", { text: '{"version":1' }, ...NOT_JSON],
  ["an empty type", { text: '{"version":1,"type":""}' }, ...NO_TYPE],
  ["a type that is a number", { text: '{"version":1,"type":7}' }, ...NO_TYPE],
  ["257 objects in each other", { text: withField(`${'{"a":'.repeat(256)}1${"}".repeat(256)}`) }, ...TOO_DEEP],
  ["depth after an escape", { text: withField(`["\\\\",${"[".repeat(255)}${"]".repeat(256)}`) }, ...TOO_DEEP],
])("%s is no message, and the reason is given", (_, frame, fault, reason) => {
  expect(decode(frame)).toEqual({ kind: "invalid", fault, reason });
});

test("a line of another version keeps its object, so that the answer can name it", () => {
  expect(decode({ text: '{"version":2,"type":"x","message_id":"m"}' })).toEqual({
    kind: "invalid",
    fault: "bad-version",
    reason: "version must be 1",
    value: { version: 2, type: "x", message_id: "m" },
  });
});

test.each([
  ["white space before the object", ` \t\r${withField("1")}`],
  ["300 arrays side by side", withField(`[${Array(300).fill("[]")}]`)],
  ["300 objects side by side", withField(`[${Array(300).fill("{}")}]`)],
  ["brackets after an escaped quote", withField(`"\\"${"[".repeat(600)}"`)],
])("a line with %s is a message", (_, text) => {
  expect(decode({ text })).toMatchObject({ kind: "message", message: { type: "x", payload: {} } });
});
