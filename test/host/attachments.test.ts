import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, lone, scratch, testHost } from "./support.js";

const PNG = Buffer.from("89504e470d0a1a0a00ff", "hex");
const describing = {
  attachments: true,
  handler: ({ attachments }) => attachments.map(({ name, mediaType, data }) => [name, mediaType, data.length]),
};

test("a turn gets its attachments in order, with their media types", async () => {
  const attachments = [
    { name: "../../a", data: PNG },
    { name: "notes", data: "é" },
    { name: "b.csv", mediaType: "Text/CSV; charset=utf-8", data: new Uint8Array(0) },
  ];
  expect((await answer(await lone(describing), "go", { attachments })).value).toEqual([
    ["../../a", "image/png", 10],
    ["notes", "text/plain", 2],
    ["b.csv", "text/csv", 0],
  ]);
});

test("a worker without the capability never gets the text alone, and takes the next prompt", async () => {
  const prompts = [];
  const gate = new EventTarget();
  const opened = once(gate, "open");
  const agent = await lone({ factory: () => opened.then(() => (turn) => void prompts.push(turn.prompt)) });
  const attachments = [{ name: "a.png", data: PNG }];
  const early = await agent.send("before it is ready", { attachments });
  gate.dispatchEvent(new Event("open"));
  expect((await early.result).error).toMatchObject({ code: "capability_missing" });
  await answer(agent, "plain");
  await expect(agent.send("once it is", { attachments })).rejects.toMatchObject({ code: "capability_missing" });
  expect(prompts).toEqual(["plain"]);
});

test("attachments past the limit are refused, and so is a repeated command id with other ones", async () => {
  const agent = await lone(describing);
  const large = { name: "a", data: Buffer.alloc(6 * 2 ** 20) };
  await expect(agent.send("go", { attachments: [large, large] })).rejects.toMatchObject({ code: "prompt_too_large" });
  const send = (data) => agent.send("go", { commandId: "c", attachments: [{ name: "a", data }] });
  await (await send("one")).result;
  await send("one");
  await expect(send("two")).rejects.toMatchObject({ code: "command_id_reused" });
});

test("the same bytes are stored once, and wait for the next host", async () => {
  const stateDir = scratch();
  const attachments = [{ name: "a", data: randomBytes(600_000) }];
  const first = await testHost({
    stateDir,
    agents: { it: { factory: () => new Promise(() => {}) } },
    limits: { graceMs: 1 },
  });
  const agent = await first.spawn("it", { id: "a" });
  for (const commandId of ["c1", "c2", "c3"]) await agent.send("go", { commandId, attachments });
  await first.close();
  expect(statSync(join(stateDir, "store.db")).size).toBeLessThan(1_200_000);
  const next = await (await testHost({ stateDir, agents: { it: describing } })).get("a");
  expect((await next.turn("c3").result).value).toEqual([["a", "application/octet-stream", 600_000]]);
});
