import { describe, expect, test } from "vitest";
import { idle, line, NOTHING, running, sent } from "./harness.js";

const CUT = "The log of this turn is cut here, at maxLogBytes.";
const outputOf = ({ log }) => log.filter(({ type }) => type === "output").map(({ text }) => text);

describe("an outcome", () => {
  test.each([
    [{ status: "succeeded" }, { output: "Said", summary: "Said", partial: false }],
    [
      { status: "succeeded", output: "" },
      { output: "", summary: "", partial: false },
    ],
    [
      { status: "succeeded", output: "One\nTwo", summary: "" },
      { output: "One\nTwo", summary: "One", partial: false },
    ],
    [
      { status: "succeeded", summary: "Brief\nand more" },
      { output: "Said", summary: "Brief", partial: false },
    ],
    [
      { status: "failed", output: "Own" },
      { output: "Own", partial: false },
    ],
    [
      { status: "canceled", output: "" },
      { output: "Said", partial: true },
    ],
  ])("of the result %j, after a delta", ({ status, ...rest }, outcome) => {
    const agent = running();
    agent.streams("Said");
    agent.ends(status, rest);
    expect(agent.outcomes.c1).toMatchObject({ status, ...outcome });
  });

  const capped = `${"x".repeat(9)}...[output truncated]`;
  test.each([
    ["all that was streamed past the caps", 100, 100, capped, { output: "x".repeat(100) }],
    ["the same if the result has no output", 100, 100, undefined, { output: "x".repeat(100) }],
    ["a flag past maxLogBytes", 40, 100, capped, { output: `${"x".repeat(10)}${capped}`, truncated: true }],
    ["a flag if the rest was never streamed", 100, 0, capped, { output: capped, truncated: true }],
  ])("has %s", (_, maxLogBytes, streamed, given, expected) => {
    const agent = running({ limits: { maxOutputBytes: 30, maxLogBytes } });
    for (let count = 0; count < streamed; count += 20) agent.streams("x".repeat(20));
    agent.ends("succeeded", { output: given });
    const { output, truncated } = agent.outcomes.c1;
    expect({ output, truncated }).toEqual(expected);
  });

  test("needs no more memory than its limit, however much is streamed", () => {
    const agent = running({ limits: { maxOutputBytes: 10, maxLogBytes: 30 } });
    for (let times = 0; times < 3; times++) agent.streams("x".repeat(25));
    expect(agent.state.live.streamedText).toHaveLength(31);
  });

  test("has nothing of the turn before it", () => {
    const agent = running();
    agent.streams("First");
    agent.ends();
    agent.send("c2");
    expect(outputOf(agent.cancel("c2"))).toEqual([]);
    agent.idles();
    agent.send("c3");
    agent.schedule();
    agent.refuses("invalid_payload", "c3");
    expect([agent.outcomes.c2.output, agent.outcomes.c3.output]).toEqual(["", ""]);
  });
});

describe("the log", () => {
  test.each([
    ["", "All of it", ["All of it"]],
    ["All ", "All of it", ["of it"]],
    ["All of it", "All of it", []],
    ["Draft", "All of it", []],
    ["0123456789", "0123456789ab", ["ab"]],
    ["0123456789a", "0123456789ab", ["b"]],
  ])("gets what a result adds to the deltas: after %j, of %j", (streamed, output, added) => {
    const agent = running({ limits: { maxOutputBytes: 10 } });
    agent.streams(streamed);
    expect(outputOf(agent.ends("succeeded", { output }))).toEqual(added);
  });

  test("has no delta that is empty, early, or of another turn", () => {
    const agent = sent();
    expect(agent.streams("Early")).toMatchObject(NOTHING);
    agent.starts();
    expect(agent.streams("")).toMatchObject(NOTHING);
    expect(agent.says("message.delta", { delta: "Stale", turn_id: "t0" })).toMatchObject(NOTHING);
    expect(outputOf(agent.says("message.delta", { delta: "Ours", turn_id: "t1" }))).toEqual(["Ours"]);
  });

  test("has other messages whole, under the turn that they belong to", () => {
    const message = { version: 1, type: "vendor.event", payload: { extra: 1 } };
    expect(running().says(message.type, message.payload).log).toEqual([{ type: "message", commandId: "c1", message }]);
    expect(idle().says(message.type, message.payload).log).toEqual([{ type: "message", message }]);
    expect(running().says("turn.progress", { turn_id: "t0" }).log[0].commandId).toBeUndefined();
  });

  test("has standard error up to maxLogBytes, counting 100 for each entry, and says once where it is cut", () => {
    const agent = running({ limits: { maxLogBytes: 210 } });
    const warn = (text) => agent.feed({ type: "stderr", text }).log;
    expect([...warn("12345"), ...warn("67890")]).toEqual([
      { type: "stderr", text: "12345" },
      { type: "stderr", text: "67890" },
    ]);
    expect(warn("!")).toEqual([{ type: "diagnostic", text: CUT }]);
    expect(warn("!")).toEqual([]);
    expect(agent.says("turn.progress").log).toEqual([]);
  });

  test("always has the output that a result can hold, and says once where the output is cut", () => {
    const agent = running({ limits: { maxOutputBytes: 10, maxLogBytes: 4 } });
    expect(outputOf(agent.streams("0123456789"))).toEqual(["0123456789"]);
    expect(agent.streams("abcd").notes).toEqual(["The output of this turn is cut here, at maxLogBytes."]);
    expect(agent.streams("e").log).toEqual([]);
  });

  test("has a new allowance for each turn, and for each launch", () => {
    const agent = sent({ limits: { maxLogBytes: 150 } });
    const isLogged = () => agent.feed({ type: "stderr", text: "Warning" }).log[0]?.type === "stderr";
    expect([isLogged(), isLogged()]).toEqual([true, false]);
    agent.starts();
    expect([isLogged(), isLogged()]).toEqual([true, false]);
    agent.exits();
    isLogged();
    agent.feed({ type: "launch" });
    expect(isLogged()).toBe(true);
  });

  test("has 20 diagnostics for a turn, and one more that says so", () => {
    const agent = sent();
    const note = 'The worker wrote a line that is no message: "Oops" (the line is not a JSON object).';
    expect(agent.writes(...Array(25).fill("Oops")).notes).toEqual([
      ...Array(20).fill(note),
      "Further diagnostics of this turn are left out.",
    ]);
    expect(agent.writes(line("turn.started", { command_id: "c1" }), "Oops").notes).toEqual([note]);
  });
});
