// The parsers of what crosses a pipe: framing, scripts and the driver protocol.
import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import {
  decode,
  encode,
  type Frame,
  formatScript,
  isCommandType,
  isEventType,
  LineSplitter,
  parseScript,
  validate,
} from "@turnwire/protocol";
import { type DriverRequest, validateFile } from "@turnwire/protocol/files";
import {
  readAnswer,
  readGreeting,
  unknownNames,
} from "../../packages/conformance/src/suites/host/check/driver-lines.js";
import { readEvents } from "../../packages/runtime/src/core/agent/read-event.js";
import { bytesOf, jsonOf, Mutator } from "./mutate.js";
import { HOST_REPLAY, LINES, VECTORS } from "./samples.js";
import { attempt, plainJson, type Target } from "./target.js";

function split(chunks: Buffer[], limit?: number): Frame[] {
  const splitter = new LineSplitter(limit);
  return [...chunks.flatMap((chunk) => splitter.push(chunk)), ...splitter.end()];
}

/** What the specification says of a stream, worked out on the whole of it at once. */
function linesOf(input: Buffer, limit: number): unknown[] {
  const pieces = input.toString("latin1").split("\n");
  if (pieces.at(-1) === "") pieces.pop();
  return pieces.map((piece, index) => {
    const bytes = Buffer.from((index === 0 ? piece.replace(/^\xef\xbb\xbf/, "") : piece).replace(/\r$/, ""), "latin1");
    return bytes.length > limit ? "too-long" : [bytes.toString(), isUtf8(bytes) ? undefined : "not-utf8"];
  });
}

function checkMessage(frame: Frame): boolean {
  const decoded = decode(frame);
  const plain = plainJson(frame.text) as { version?: unknown; type?: unknown } | undefined;
  const isOne =
    frame.fault === undefined && plain?.version === 1 && typeof plain.type === "string" && plain.type !== "";
  if (decoded.kind !== "message") {
    const mayBeDeep = frame.text.split(/[[{]/).length > 256;
    assert(
      !isOne || (decoded.kind === "invalid" && decoded.fault === "too-deep" && mayBeDeep),
      "A message was refused.",
    );
    return false;
  }
  assert(isOne, "A line that is no message was taken.");
  const { message } = decoded;
  validate("envelope", message);
  if (isCommandType(message.type) || isEventType(message.type)) validate(message.type, message.payload);
  const [again, ...more] = split([Buffer.from(encode(message))]).map(decode);
  assert.deepEqual([again?.kind, more], ["message", []]);
  const read = again?.kind === "message" ? again.message : undefined;
  // JSON has no way to write a number that overflowed.
  if (typeof message.payload !== "number") assert.equal(JSON.stringify(read), JSON.stringify(message));
  return true;
}

const MESSAGES = [
  ...LINES.filter((line) => "type" in line),
  ...VECTORS.map(({ schema, value }) => (schema === "envelope" ? value : { version: 1, type: schema, payload: value })),
];
const messages = new Mutator(MESSAGES);

export const framing: Target = {
  make(dice) {
    const line = (): string => jsonOf(messages.change(dice, dice.pick(MESSAGES))) + dice.pick(["\n", "\n", "\r\n", ""]);
    return bytesOf(dice, dice.pick(["", "", "\ufeff"]) + Array.from({ length: 1 + dice.below(4) }, line).join(""), 2);
  },
  check(input, dice) {
    // Often within a few bytes of the first line's length, where a BOM and a CR decide.
    const limit = dice.pick([2 ** 24, 1 + dice.below(300), Math.max(1, input.indexOf("\n") - dice.below(6))]);
    const frames = split(dice.cut(input), limit);
    const found = frames.map(({ text, fault }) => (fault === "too-long" ? fault : [text, fault]));
    assert.deepEqual(found, linesOf(input, limit));
    readEvents(frames);
    return frames.filter(checkMessage).length > 0;
  },
};

const STEPS = [
  { say: "é", times: 2 },
  { sleep: 1 },
  { hold: true },
  { fail: "no" },
  { await_steer: true },
  { tool: "ls", args: { path: "." }, times: 2, ms: 1 },
  { use_tokens: 5 },
  { say_persona: true },
  { spawn: { agent: "helper", prompt: "hi" } },
  { await_tasks: true },
  { ask: { kind: "tool_review" } },
];
const steps = new Mutator(STEPS);
const isText = (value: unknown): boolean => typeof value === "string";
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);
const isTrue = (value: unknown): boolean => value === true;
/** For each action, the fields that a worker then uses without a check of its own. */
const ACTIONS: Record<string, Record<string, (value: unknown) => boolean>> = {
  say: { say: isText, times: isCount },
  sleep: { sleep: isCount },
  hold: { hold: isTrue },
  fail: { fail: isText },
  await_steer: { await_steer: isTrue },
  tool: { tool: (value) => isText(value) && value !== "", args: isObject, times: isCount, ms: isCount },
  use_tokens: { use_tokens: isCount },
  say_persona: { say_persona: isTrue },
  spawn: { spawn: isObject },
  await_tasks: { await_tasks: isTrue },
  ask: { ask: isObject },
};

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => isWithin(depth - 1, inner));
}

function isStep(step: Record<string, unknown>): boolean {
  const [action = "", ...others] = Object.keys(ACTIONS).filter((name) => isObject(step) && name in step);
  const fields = ACTIONS[action];
  if (fields === undefined || others.length > 0) return false;
  return Object.entries(fields).every(([name, fits]) => !(name in step) || fits(step[name]));
}

export const scripts: Target = {
  make(dice) {
    const script = Array.from({ length: dice.below(5) }, () => dice.pick(STEPS));
    return bytesOf(dice, `turnwire:${jsonOf(steps.change(dice, script))}`);
  },
  check(input) {
    const prompt = input.toString();
    const script = parseScript(prompt);
    const plain = prompt.startsWith("turnwire:") ? plainJson(prompt.slice("turnwire:".length)) : undefined;
    assert.equal(script !== undefined, Array.isArray(plain) && plain.every(isStep) && isWithin(256, plain));
    if (script === undefined) return false;
    assert.equal(formatScript(parseScript(formatScript(script)) ?? []), formatScript(script));
    return true;
  },
};

const saidBy = (from: string): object[] =>
  HOST_REPLAY.transcript.flatMap((record) => (record.from === from && "line" in record ? JSON.parse(record.line) : []));
const REQUESTS = saidBy("kit") as DriverRequest[];
const DRIVER_LINES = [...saidBy("driver"), { id: 2, refused: "no" }, { id: 2, error: "broken" }];
const driverLines = new Mutator(DRIVER_LINES);

export const driver: Target = {
  make(dice) {
    const line = dice.oneIn(3) ? DRIVER_LINES[0] : dice.pick(DRIVER_LINES);
    return bytesOf(dice, `${jsonOf(driverLines.change(dice, line))}\n`);
  },
  async check(input, dice) {
    const [frame = { text: "" }] = split(dice.cut(input));
    const plain = plainJson(frame.text.trim()) as { id?: unknown } | undefined;
    const request = REQUESTS.find(({ id }) => id === plain?.id) ?? dice.pick(REQUESTS);
    const { value: greeting } = await attempt(() => readGreeting(frame));
    const { value: answer } = await attempt(() => readAnswer(frame, request, []));
    if (greeting !== undefined) {
      assert(validateFile("driver-greeting", plain).ok && frame.fault === undefined);
      assert(unknownNames(greeting).every(isText));
    }
    if (answer !== undefined) {
      assert(validateFile("driver-answer", plain).ok && frame.fault === undefined && answer.id === request.id);
      const done = answer.refused === undefined && answer.error === undefined;
      if (done && request.op === "spawn") assert(isText(answer.agent) && isText(answer.turn));
      if (done && request.op === "status") assert.equal(answer.turns?.length, request.turns.length);
    }
    return (greeting ?? answer) !== undefined;
  },
};
