import Anthropic from "@anthropic-ai/sdk";
import { formatScript } from "@turnwire/protocol";
import OpenAI from "openai";
import { afterAll, describe, expect, test } from "vitest";
import { startLoopbackModel } from "../src/index.js";

const model = await startLoopbackModel();
afterAll(() => model.close());

const openai = new OpenAI({ baseURL: model.url, apiKey: "none" });
const anthropic = new Anthropic({ baseURL: model.url, apiKey: "none" });
const request = (messages) => ({ model: "any", max_tokens: 10, messages });
const user = (content) => ({ role: "user", content });

/** The makers' own clients. Their streaming helpers check the order of events as they put the answer together. */
const CLIENTS = {
  openai: {
    whole: async (messages) => (await openai.chat.completions.create(request(messages))).choices[0].message.content,
    stream: (messages) => openai.chat.completions.stream(request(messages)),
    piece: "content",
    text: (stream) => stream.finalContent(),
  },
  anthropic: {
    whole: async (messages) => (await anthropic.messages.create(request(messages))).content[0].text,
    stream: (messages) => anthropic.messages.stream(request(messages)),
    piece: "text",
    text: (stream) => stream.finalText(),
  },
};

describe.each(Object.entries(CLIENTS))("the %s client", (_name, client) => {
  const both = (messages) => [client.whole(messages), client.text(client.stream(messages))];

  test("gets what the script says, streamed and not", async () => {
    const script = formatScript([{ say: '"]\n' }, { sleep: 1 }, { say: "😀", times: 10_000 }]);
    const said = `"]\n${"😀".repeat(10_000)}`;
    expect(await Promise.all(both([user(script)]))).toEqual([said, said]);
  });

  test("is answered from the newest script, wherever it stands", async () => {
    const say = (text) => formatScript([{ say: text }]);
    const history = [user(say("first")), { role: "assistant", content: "first" }];
    const wrapped = user([{ type: "text", text: `${say("canceled")}\n<task>${say("newest")}</task>` }]);
    expect(await client.whole([...history, wrapped, user("Be brief.")])).toBe("newest");
    expect(await client.whole([...history, user("Give this chat a title.")])).toBe("ok");
  });

  test("gets one 400 for a failure, which it doesn't retry", async () => {
    const before = model.scriptsActed;
    const failures = await Promise.allSettled(both([user(formatScript([{ say: "so far" }, { fail: "on purpose" }]))]));
    const failure = { reason: { status: 400, message: expect.stringContaining("on purpose") } };
    expect(failures).toMatchObject([failure, failure]);
    expect(model.scriptsActed - before).toBe(2);
  });

  test("gets the text before a hold, and then waits until it hangs up", async () => {
    const stream = client.stream([user(formatScript([{ say: "so far" }, { hold: true }]))]);
    stream.on(client.piece, () => stream.abort());
    await expect(client.text(stream)).rejects.toThrow(/aborted/);
  });
});

test("a request that makes no sense gets an error that says why", async () => {
  const post = (path, body) => fetch(model.url + path, { method: "POST", body });
  expect((await post("/chat/completions", "{")).status).toBe(400);
  expect(await (await post("/responses", "{}")).text()).toContain("serves POST /chat/completions");
});
