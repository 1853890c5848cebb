import { readdirSync } from "node:fs";
import { decode, isEventType, validate } from "@turnwire/protocol";
import { expect, test } from "vitest";
import { strayLine } from "../../../../src/suites/host/check/puppet/lines.js";
import { straysOf } from "../../../../src/suites/host/check/scenario.js";
import { EVENT_EXAMPLES } from "../../../../src/suites/host/rules/event-examples.js";
import { strayScenario } from "../../../../src/suites/host/rules/strays.js";
import { NOT_LOST, rule } from "./harness.js";

const PHASES = ["starting", "offered", "running", "ended", "idle", "leaving"];
const TYPES = readdirSync(new URL("../../../../../protocol/schemas/v1", import.meta.url))
  .map((file) => file.replace(/\.json$/, ""))
  .filter(isEventType);
const filledIn = (stray) => strayLine(stray, (name) => (name.endsWith("_turns") ? 1 : name)).text.toString();
const straysWith = (flaw) => strayScenario(flaw).steps.flatMap(straysOf);

test("every event type has an example, and every example is valid", () => {
  expect([...new Set(EVENT_EXAMPLES.map(({ type }) => type))].sort()).toEqual(TYPES.sort());
  const checked = EVENT_EXAMPLES.map(({ type, payload }) =>
    validate(type, JSON.parse(filledIn({ line: JSON.stringify(payload) }))),
  );
  expect(checked.filter(({ ok }) => !ok)).toEqual([]);
});

test.each([
  ["version", []],
  ["unreadable", []],
  ["foreign", ["agent.ready", "agent.idle", "agent.exited"]],
  ["misplaced", ["agent.ready", "agent.idle", "agent.exited"]],
  ["shape", ["agent.ready", "agent.exited", "turn.progress", "task.list", "turn.steered"]],
])("the flaw %s comes with every event type in every phase, but for %j", (flaw, exceptions) => {
  const made = new Set(straysWith(flaw).map(({ phase, line }) => `${phase} ${JSON.parse(line).type}`));
  const wanted = TYPES.filter((type) => !exceptions.includes(type)).flatMap((type) =>
    PHASES.map((phase) => `${phase} ${type}`),
  );
  expect(wanted.filter((pair) => !made.has(pair))).toEqual([]);
});

test("the protocol's own decoder takes no stray of another version, and no garbage, for a message", () => {
  const strays = ["version", "garbage", "unreadable"].flatMap(straysWith).filter(({ damage }) => !damage);
  expect(strays.filter((stray) => decode({ text: filledIn(stray) }).kind !== "invalid")).toEqual([]);
});

for (const [id, flaw] of [
  ["reader:other-version", "version"],
  ["reader:drops-bad-line", "unreadable"],
  ["reader:foreign-id", "foreign"],
  ["reader:misplaced-event", "misplaced"],
  ["reader:unknown-event", "unknown"],
  ["reader:survives-garbage", "garbage"],
]) {
  rule(id, {
    beside: [NOT_LOST, "delivery:only-when-idle"],
    holds: {
      "when a turn ends well after a stray": `running, stray ${flaw}, finish, shows p1 succeeded`,
      "when the next turn does": `rested, stray ${flaw}, send p2, turn p2, shows p2 succeeded`,
    },
    unknown: { "after a stray with another flaw": "running, stray shape, finish, shows p1 succeeded" },
    blamed: {
      "blamed for the stray's status": [`running, stray ${flaw}, shows p1 failed`, [id, NOT_LOST]],
      "blamed for a changed outcome": [`rested, stray ${flaw}, shows p1 failed`, [id, NOT_LOST]],
      "blamed for an early start": [
        `running, send p2, stray ${flaw}, start p2`,
        [id, "delivery:only-when-idle", "delivery:same-id"],
      ],
      "only suspected after a repeated stray": [
        `running, stray ${flaw} repeated=true, shows p1 failed`,
        [NOT_LOST, id],
      ],
    },
  });
}

rule("reader:wrong-shape", {
  beside: [NOT_LOST],
  holds: {
    "when the turn fails and the next goes well":
      "running, stray shape, shows p1 failed, finish, send p2, turn p2, shows p2 succeeded",
  },
  blamed: { "blamed when the host dies": ["running, stray shape, driver-exit code=1", ["reader:wrong-shape"]] },
});
