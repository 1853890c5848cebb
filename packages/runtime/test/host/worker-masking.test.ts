import { expect, test } from "vitest";
import { describeHeldText, restoreHeldText } from "../../src/base/held-text.js";
import { Secrets } from "../../src/base/secrets.js";
import { readEvents } from "../../src/core/agent/read-event.js";
import { WorkerMasking } from "../../src/host/worker-masking.js";

test("a line that is no message is quoted with its secrets masked", () => {
  const events = [];
  const secrets = new Secrets({ API_KEY: "hunter2-hunter2" });
  const masking = new WorkerMasking(secrets, { lines: (frames) => events.push(...readEvents(frames)), stderr() {} });
  masking.lines([{ text: "key hunter2-hunter2" }]);
  masking.end();
  const masked = secrets.mask("key hunter2-hunter2");
  expect(masked).not.toContain("hunter2");
  expect(events).toEqual([{ type: "garbage", text: `"${masked}" (the line is not a JSON object)` }]);
});

test("text that was held for a secret that has changed since shows nothing of the new secret", () => {
  const held = describeHeldText(
    { text: "old-val", released: 0, mask: "[secret:KEY]" },
    new Secrets({ KEY: "old-value" }),
  );
  expect(JSON.stringify(held)).not.toContain("old");
  expect(restoreHeldText(held, new Secrets({ KEY: "old-value" }))).toEqual({ text: "old-val", released: 0 });
  expect(restoreHeldText(held, new Secrets({ KEY: "new-value" }))).toEqual({ text: "[secret:KEY]", released: 0 });
});
