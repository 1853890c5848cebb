import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { TURNWIRE, turnwire } from "../support/turnwire.js";

const PLACE = { cwd: process.cwd(), mcpServers: [] };
const script = (...steps) => `turnwire:${JSON.stringify(steps)}`;

/** Starts the reference agent behind a client on the official SDK. */
async function connect(...flags) {
  const child = spawn(TURNWIRE[0], [TURNWIRE[1], "reference", "acp-agent", ...flags]);
  onTestFinished(() => child.kill("SIGKILL"));
  const updates = [];
  const choices = [];
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("fs/read_text_file", ({ params }) => ({ content: params.path }))
    .onRequest("session/request_permission", ({ params }) => {
      const wanted = choices.shift();
      const { optionId } = params.options.find(({ kind }) => kind === wanted);
      return { outcome: { outcome: "selected", optionId } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const offer = await agent.request("initialize", { protocolVersion: 1 });
  const open = async () => (await agent.request("session/new", PLACE)).sessionId;
  const prompt = (sessionId, text) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  const heard = () => updates.splice(0).map(({ content, status }) => content?.text ?? status);
  return { child, agent, offer, choices, open, prompt, heard };
}

test("the reference agent repeats a prompt, and acts out a script", async () => {
  const { child, agent, choices, open, prompt, heard } = await connect();
  const sessionId = await open();
  expect(await prompt(sessionId, "Hello")).toEqual({ stopReason: "end_turn" });
  expect(heard()).toEqual(["Hello"]);

  const texts = script(
    { say: "é", repeat: 2, split: true },
    { think: "b", times: 2, joined: true },
    { stop: "refusal" },
  );
  expect(await prompt(sessionId, texts)).toEqual({ stopReason: "refusal" });
  expect(heard()).toEqual(["éé", "b", "b"]);

  choices.push("allow_once", "reject_once");
  const call = { tool: "Edit", ask: true };
  await prompt(sessionId, script(call, call, { request: "fs/read_text_file", params: { path: "/a" } }));
  expect(heard()).toEqual(["pending", "in_progress", "completed", "pending", "failed", '{"result":{"content":"/a"}}']);

  const held = prompt(sessionId, script({ hold: true }));
  await agent.notify("session/cancel", { sessionId });
  expect(await held).toEqual({ stopReason: "cancelled" });

  await expect(prompt(sessionId, script({ fail: "No." }))).rejects.toMatchObject({ code: -32603, message: "No." });
  await expect(prompt(sessionId, script({ sya: "a" }))).rejects.toThrow(/step 1 needs one of say/);
  await expect(prompt("another", "Hello")).rejects.toMatchObject({ code: -32002 });
  await expect(agent.request("session/load", { ...PLACE, sessionId })).rejects.toMatchObject({ code: -32601 });

  void prompt(sessionId, script({ exit: 3, mid_line: true })).catch(() => {});
  expect(await once(child, "exit")).toEqual([3, null]);
});

test("with --state-dir a session outlives a kill, and with --script an ordinary prompt gets the script", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "script.json"), '[{ "say": "Scripted" }, /* comments are fine */]');
  const first = await connect("--state-dir", folder, "--script", join(folder, "script.json"));
  const sessionId = await first.open();
  await first.prompt(sessionId, "Hello");
  first.child.kill("SIGKILL");

  const { child, agent, offer, open, prompt, heard } = await connect("--state-dir", folder, "--login");
  await expect(open()).rejects.toMatchObject({ code: -32000 });
  await agent.request("authenticate", { methodId: offer.authMethods[0].id });
  await agent.request("session/load", { ...PLACE, sessionId });
  await agent.request("session/resume", { ...PLACE, sessionId });
  expect(heard()).toEqual(["Hello", "Scripted"]);
  await expect(agent.request("session/load", { ...PLACE, sessionId: "../a" })).rejects.toMatchObject({ code: -32002 });

  const held = prompt(sessionId, script({ hold: true }));
  await agent.request("session/close", { sessionId });
  expect(await held).toEqual({ stopReason: "cancelled" });
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a script file with a mistake is refused before the agent starts", async () => {
  const file = join(scratch(), "script.json");
  writeFileSync(file, '[{ "say": "a", "sleep": 1 }]');
  const { status, stderr } = await turnwire(["reference", "acp-agent", "--script", file]);
  expect(status).toBe(2);
  expect(stderr).toContain("step 1 has both say and sleep");
});
