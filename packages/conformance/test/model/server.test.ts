import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { formatScript } from "@turnwire/protocol";
import OpenAI from "openai";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startLoopbackModel } from "../../src/index.js";

const model = await startLoopbackModel();
afterAll(() => model.close());

const openai = new OpenAI({ baseURL: model.url, apiKey: "none" });
const anthropic = new Anthropic({ baseURL: model.url, apiKey: "none" });
const google = new GoogleGenAI({
  apiKey: "none",
  vertexai: false,
  httpOptions: { baseUrl: new URL(model.url).origin },
});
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

async function askGemini(body, stream, chunks = []) {
  if (!stream) return [await google.models.generateContent({ model: "any", ...body })];
  for await (const chunk of await google.models.generateContentStream({ model: "any", ...body })) chunks.push(chunk);
  return chunks;
}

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
  async responses(messages, stream, { system, tools = [] }) {
    const body = {
      model: "any",
      input: messages,
      instructions: system,
      tools: tools.map((name) => ({ type: "function", name })),
    };
    const { output, usage, status } = await (stream
      ? openai.responses.stream(body).finalResponse()
      : openai.responses.create(body));
    expect(status).toBe("completed");
    const calls = output.filter(({ type }) => type === "function_call");
    messages.push(
      ...output,
      ...calls.map(({ call_id }) => ({ type: "function_call_output", call_id, output: "done" })),
    );
    const text = output.flatMap(({ content = [] }) => content.map((part) => part.text)).join("");
    const called = calls.map((call) => [call.name, JSON.parse(call.arguments)]);
    return [text, called, usage.input_tokens, usage.output_tokens];
  },
  async gemini(messages, stream, { system, tools = [] }) {
    const contents = messages.map((message) =>
      message.parts ? message : { role: "user", parts: [{ text: message.content }] },
    );
    const config = { systemInstruction: system, tools: [{ functionDeclarations: tools.map((name) => ({ name })) }] };
    const chunks = await askGemini({ contents, config }, stream);
    const parts = chunks.flatMap(({ candidates }) => candidates[0].content.parts);
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
    const { candidates, usageMetadata: usage } = chunks.at(-1);
    expect(candidates[0].finishReason).toBe("STOP");
    // Gemini's calls need no id, so some agents drop it.
    const kept = parts.map((part) =>
      part.functionCall ? { functionCall: { ...part.functionCall, id: undefined } } : part,
    );
    const results = calls.map(({ name }) => ({ functionResponse: { name, response: { output: "done" } } }));
    messages.push({ role: "model", parts: kept }, ...(calls.length > 0 ? [{ role: "user", parts: results }] : []));
    const text = parts.map((part) => part.text ?? "").join("");
    return [text, calls.map(({ name, args }) => [name, args]), usage.promptTokenCount, usage.candidatesTokenCount];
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

/** How each API tells of the end of an answer. `heard` collects the text that was streamed. */
const ENDINGS = {
  openai: {
    async ask(prompt, stream, heard) {
      const body = request([user(prompt)]);
      const { completions } = openai.chat;
      const streamed = () => completions.stream(body).on("content", (text) => heard.push(text));
      const [{ message, finish_reason }] = (
        await (stream ? streamed().finalChatCompletion() : completions.create(body))
      ).choices;
      return [finish_reason, message.content, message.refusal];
    },
    limit: ["length", "so far", null],
    refusal: ["stop", null, "No."],
  },
  responses: {
    async ask(input, stream, heard) {
      const body = { model: "any", input };
      let response = stream ? undefined : await openai.responses.create(body);
      for await (const event of stream ? await openai.responses.create({ ...body, stream }) : []) {
        if (event.type === "response.output_text.delta") heard.push(event.delta);
        response = event.response;
      }
      const [part] = response.output[0].content;
      return [response.status, response.incomplete_details?.reason, part.type, part.text ?? part.refusal];
    },
    limit: ["incomplete", "max_output_tokens", "output_text", "so far"],
    refusal: ["completed", undefined, "refusal", "No."],
  },
  anthropic: {
    async ask(prompt, stream, heard) {
      const body = request([user(prompt)]);
      const streamed = () => anthropic.messages.stream(body).on("text", (text) => heard.push(text));
      const { stop_reason, content } = await (stream ? streamed().finalMessage() : anthropic.messages.create(body));
      return [stop_reason, content[0].text];
    },
    limit: ["max_tokens", "so far"],
    refusal: ["refusal", "No."],
  },
  gemini: {
    async ask(contents, stream, heard) {
      const chunks = [];
      try {
        const all = await askGemini({ contents }, stream, chunks);
        return [all.at(-1).candidates[0].finishReason, all.map(({ text }) => text).join("")];
      } finally {
        heard.push(...chunks.map(({ text }) => text));
      }
    },
    limit: ["MAX_TOKENS", "so far"],
    refusal: ["SAFETY", "No."],
  },
};

describe.each(Object.keys(ENDINGS).flatMap((api) => [false, true].map((stream) => [api, stream])))(
  "the end of an answer on %s, streamed: %s",
  (api, stream) => {
    const { ask, limit, refusal } = ENDINGS[api];
    const acting = (script, heard = []) => ask(formatScript(script), stream, heard);

    test("is a token limit", async () => {
      expect(await acting([{ say: "so far" }, { token_limit: true }, { say: "never" }])).toEqual(limit);
    });

    test("is a refusal", async () => {
      expect(await acting([{ refuse: "No." }, { say: "never" }])).toEqual(refusal);
    });

    test("is an error, after the text if that is streamed", async () => {
      const heard = [];
      // Google's client has other words for the error if it comes in one read with the text.
      const words = api === "gemini" ? /on purpose|Incomplete JSON/ : /on purpose/;
      await expect(acting([{ say: "so far" }, { stream_error: "on purpose" }], heard)).rejects.toThrow(words);
      expect(heard.join("")).toBe(stream ? "so far" : "");
    });

    test("is a 400", async () => {
      await expect(acting([{ fail: "on purpose" }])).rejects.toMatchObject({ status: 400 });
    });
  },
);

test("a response goes on from the id of the one before it", async () => {
  const first = await openai.responses.create({ model: "any", input: formatScript([{ tool: "ls" }, { say: "b" }]) });
  const input = [{ type: "function_call_output", call_id: first.output[0].call_id, output: "done" }];
  const second = await openai.responses.create({ model: "any", input, previous_response_id: first.id });
  const third = await openai.responses.create({ model: "any", input: "Hello", previous_response_id: second.id });
  expect([second.output_text, third.output_text]).toEqual(["b", "ok"]);
});

test("each vendor's client finds any model, and a list", async () => {
  expect(await openai.models.retrieve("org/a")).toMatchObject({ id: "org/a", object: "model" });
  expect(await anthropic.models.retrieve("b")).toMatchObject({ id: "b", type: "model" });
  expect(await google.models.get({ model: "c" })).toMatchObject({ name: "models/c" });
  expect((await openai.models.list()).data).toMatchObject([{ id: "loopback" }]);
  expect((await anthropic.models.list()).data).toMatchObject([{ id: "loopback" }]);
  expect((await google.models.list()).page).toMatchObject([{ name: "models/loopback" }]);
  expect(await google.models.countTokens({ model: "c", contents: "a" })).toMatchObject({ totalTokens: 10 });
});

test("onRequest sees each request and its end, and gives the script for a plain prompt", async () => {
  const seen = [];
  const watched = await startLoopbackModel({
    onRequest(asked) {
      seen.push(asked);
      return [{ tool: "ls" }, { say: "so far" }, { hold: true }];
    },
  });
  onTestFinished(() => watched.close());
  const { completions } = new OpenAI({ baseURL: watched.url, apiKey: "none" }).chat;
  const history = [user(formatScript([{ say: "old" }])), { role: "assistant", content: "old" }, user("Hello")];
  const [{ message }] = (await completions.create(request(history))).choices;
  const result = { role: "tool", tool_call_id: message.tool_calls[0].id, content: "a.txt" };
  const stream = completions.stream(request([...history, message, result]));
  stream.on("content", () => stream.abort());
  await expect(stream.done()).rejects.toThrow(/aborted/);
  expect(seen.map(({ toolResults }) => toolResults)).toEqual([[], ["a.txt"]]);
  expect(await Promise.all(seen.map(({ ended }) => ended))).toEqual(["answered", "closed"]);
});

test("a request that makes no sense gets an error that says why, and an unserved path is noted", async () => {
  const post = (path, body) => fetch(model.url + path, { method: "POST", body });
  expect((await post("/chat/completions", "{")).status).toBe(400);
  expect(await (await post("/embeddings?key=made-up", "{}")).text()).toContain("serves POST /chat/completions");
  expect(model.unserved).toEqual(["POST /v1/embeddings"]);
});
