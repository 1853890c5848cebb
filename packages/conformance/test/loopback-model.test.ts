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

/** One model call of an agent's loop in each API: what it said, called and cost, and the messages that follow it. */
const LOOPS = {
  async openai(messages, stream, { system, tools = [] }) {
    const body = {
      ...request([...(system ? [{ role: "system", content: system }] : []), ...messages]),
      tools: tools.map((name) => ({ type: "function", function: { name } })),
    };
    const { completions } = openai.chat;
    const { choices, usage } = await (stream
      ? completions.stream({ ...body, stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(body));
    const [{ message, finish_reason }] = choices;
    const calls = message.tool_calls ?? [];
    expect(finish_reason).toBe(calls.length > 0 ? "tool_calls" : "stop");
    messages.push(message, ...calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "done" })));
    const called = calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]);
    return [message.content ?? "", called, usage.prompt_tokens, usage.completion_tokens];
  },
  async anthropic(messages, stream, { system, tools = [] }) {
    const body = { ...request(messages), system, tools: tools.map((name) => ({ name })) };
    const { content, usage, stop_reason } = await (stream
      ? anthropic.messages.stream(body).finalMessage()
      : anthropic.messages.create(body));
    const calls = content.filter(({ type }) => type === "tool_use");
    expect(stop_reason).toBe(calls.length > 0 ? "tool_use" : "end_turn");
    const results = calls.map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "done" }));
    messages.push({ role: "assistant", content }, ...(calls.length > 0 ? [user(results)] : []));
    const text = content.map((block) => block.text ?? "").join("");
    return [text, calls.map(({ name, input }) => [name, input]), usage.input_tokens, usage.output_tokens];
  },
};

describe.each(Object.keys(LOOPS).flatMap((api) => [false, true].map((stream) => [api, stream])))(
  "an agent's loop on %s, streamed: %s",
  (api, stream) => {
    async function loop(script, options = {}, messages = []) {
      const answers = [];
      messages.push(user(formatScript(script)));
      do answers.push(await LOOPS[api](messages, stream, options));
      while (answers.at(-1)[1].length > 0);
      return answers;
    }

    test("gets the tool calls, and the rest of the script after their results, in each turn", async () => {
      const read = ["read", { paths: ["a]", ["b"]] }];
      const script = [{ say: "a" }, { tool: "read", args: read[1], times: 2 }, { tool: "ls" }, { say: "b" }];
      const answers = [
        ["a", [read, read], 10, 5],
        ["", [["ls", {}]], 10, 5],
        ["b", [], 10, 5],
      ];
      const history = [];
      expect([await loop(script, {}, history), await loop(script, {}, history)]).toEqual([answers, answers]);
    });

    test("is charged only what a script that counts tokens says", async () => {
      const answers = await loop([{ use_tokens: 70 }, { use_tokens: 7 }, { tool: "ls" }, { say: "b" }]);
      expect(answers.map((answer) => answer.slice(2))).toEqual([
        [0, 77],
        [0, 0],
      ]);
    });

    test("hears its system prompt", async () => {
      expect((await loop([{ say_persona: true }], { system: "A poet." }))[0][0]).toBe("A poet.");
    });

    test("is asked for the coordinator tools that it offers, and no others", async () => {
      const spawn = { agent: "a", prompt: formatScript([{ say: "the child's" }]) };
      const ask = { kind: "user_question", question_id: "q", question: "Why?" };
      const script = [{ spawn }, { await_tasks: true }, { ask }, { say: "done" }];
      const answers = await loop(script, { tools: ["create_task", "ask_user_question"] });
      expect(answers.map((answer) => answer.slice(0, 2))).toEqual([
        ["", [["create_task", spawn]]],
        ["", [["ask_user_question", { question: "Why?" }]]],
        ["done", []],
      ]);
    });
  },
);

test("a request that makes no sense gets an error that says why", async () => {
  const post = (path, body) => fetch(model.url + path, { method: "POST", body });
  expect((await post("/chat/completions", "{")).status).toBe(400);
  expect(await (await post("/responses", "{}")).text()).toContain("serves POST /chat/completions");
});
