import { expect, test } from "vitest";
import { lineRecord, validateFile } from "../../src/files/index.js";

const baseline = (rules) => ({ format: "turnwire-baseline", version: 1, rules });

test.each([
  ["nothing more for a sound line", {}],
  ["what was wrong with its bytes", { fault: "not-utf8" }],
  ["that the stream ended in it", { unterminated: true }],
])("a line's record has %s", (_, marks) => {
  expect(lineRecord("worker", 5, { text: "a", ...marks })).toStrictEqual({
    from: "worker",
    at: 5,
    line: "a",
    ...marks,
  });
});

test("a file that fits its schema is given back", () => {
  const value = baseline({ "ping:answered": { reason: "known" } });
  expect(validateFile("baseline", value)).toEqual({ ok: true, value });
});

test.each([
  [[], "baseline must be of type object"],
  [{ ...baseline({}), format: "other" }, 'format must be "turnwire-baseline"'],
  [baseline({ a: { reason: "known", flakey: true } }), 'rules.a can\'t have the key "flakey"'],
])("a file that doesn't fit is explained: %j", (value, message) => {
  expect(validateFile("baseline", value)).toMatchObject({ ok: false, message });
});

test("a field that may have several types is told all of them", () => {
  const record = { from: "os", at: 0, event: "exit", code: "0" };
  expect(validateFile("transcript-record", record).message).toBe("code must be of type integer or null");
});
