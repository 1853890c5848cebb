import { expect, onTestFinished, test, vi } from "vitest";
import { newCommandId } from "../../src/host/command-id.js";

test("a command id is a UUID of version 7, which begins with the time", () => {
  const now = vi.spyOn(Date, "now").mockReturnValue(0x0192_3456_789a);
  onTestFinished(() => now.mockRestore());
  const ids = Array.from({ length: 1000 }, newCommandId);
  for (const id of ids) expect(id).toMatch(/^01923456-789a-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(new Set(ids).size).toBe(ids.length);
  now.mockReturnValue(0x0192_3456_789b);
  expect(newCommandId()).toMatch(/^01923456-789b-7/);
});
