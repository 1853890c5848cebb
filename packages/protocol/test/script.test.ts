import { expect, test } from "vitest";
import { formatScript, parseScript } from "../src/script.js";

test("a script may nest 256 deep, and no deeper", () => {
  const nesting = (depth) => `turnwire:[{"tool":"ls","args":{"a":${"[".repeat(depth - 3)}${"]".repeat(depth - 3)}}}]`;
  expect([256, 257, 20_000].map((depth) => parseScript(nesting(depth))?.length)).toEqual([1, undefined, undefined]);
});

test("a script is the prefix and then its steps as JSON", () => {
  expect(formatScript([{ say: "so far" }, { hold: true }])).toBe('turnwire:[{"say":"so far"},{"hold":true}]');
});

test("every kind of step is read back", () => {
  const script = [
    { say: "a", times: 2 },
    { sleep: 1 },
    { hold: true },
    { fail: "no" },
    { await_steer: true },
    { tool: "ls" },
    { use_tokens: 1 },
    { say_persona: true },
    { spawn: {} },
    { await_tasks: true },
    { ask: {} },
  ];
  expect(parseScript(formatScript(script))).toEqual(script);
});

test.each([
  ["another prefix", 'turnwire;[{"say":"a"}]'],
  ["no JSON", "turnwire:say a"],
  ["a step that doesn't fit its schema", 'turnwire:[{"say":1}]'],
  ["one step of two kinds", 'turnwire:[{"say":"a"},{"say":"a","sleep":"long"}]'],
])("a prompt with %s is no script", (_, prompt) => {
  expect(parseScript(prompt)).toBeUndefined();
});
