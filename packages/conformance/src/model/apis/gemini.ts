import { type Fields, fieldsOf, textOf } from "../../base/json.js";
import type { Answer, AnswerWriter, Api, Finish, Message } from "./api.js";
import { dataEvent, objectsIn, plainText, roleOf, toolsOf } from "./api.js";

const PATH = /\/([^/]+):(generateContent|streamGenerateContent)$/;
const FINISH_REASONS: Record<Finish, string> = { complete: "STOP", "token-limit": "MAX_TOKENS", refusal: "SAFETY" };

/** Google's Gemini API. */
export const gemini: Api = {
  path: PATH,
  messagesField: "contents",
  read(body, path) {
    const instructions = plainText(field(body, "systemInstruction", "parts"));
    const calling = field(body, "toolConfig", "functionCallingConfig");
    const allowed = field(calling, "allowedFunctionNames");
    const config = field(body, "generationConfig");
    const schema = field(config, "responseJsonSchema") ?? field(config, "responseSchema");
    return {
      messages: [{ role: "system", text: instructions }, ...objectsIn(body.contents).map(readContent)],
      tools: toolsOf(objectsIn(body.tools).flatMap((tool) => objectsIn(field(tool, "functionDeclarations")))),
      mustCall: field(calling, "mode") !== "ANY" ? undefined : Array.isArray(allowed) ? allowed : "any",
      format: field(config, "responseMimeType") === "application/json" ? fieldsOf(schema) : undefined,
      stream: path.endsWith(":streamGenerateContent"),
    };
  },
  writer,
  error: (message) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT" } }),
};

/** Follows a path of fields, each of which Google takes in camelCase and in snake_case. */
function field(value: unknown, ...path: string[]): unknown {
  const snake = (name: string): string => name.replace(/[A-Z]/g, "_$&").toLowerCase();
  return path.reduce((parent, name) => fieldsOf(parent)[name] ?? fieldsOf(parent)[snake(name)], value);
}

function readContent({ role, parts }: Fields): Message {
  const inParts = (name: string): Fields[] => objectsIn(objectsIn(parts).flatMap((part) => field(part, name) ?? []));
  return {
    role: roleOf(role),
    text: plainText(parts),
    calls: inParts("functionCall").map(({ id }) => textOf(id) ?? ""),
    results: inParts("functionResponse").map(({ response }) => JSON.stringify(response ?? {})),
  };
}

function writer(serial: number, _body: Fields, path: string): AnswerWriter {
  const head = { responseId: `gemini-${serial}`, modelVersion: PATH.exec(path)?.[1] };
  const candidates = (parts: object[], finishReason?: string): object => ({
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
  });
  const last = ({ text, calls, finish, usage }: Answer): object => ({
    ...head,
    ...candidates(
      [...(text === "" && calls.length > 0 ? [] : [{ text }]), ...calls.map((functionCall) => ({ functionCall }))],
      FINISH_REASONS[finish],
    ),
    usageMetadata: {
      promptTokenCount: usage.input_tokens,
      candidatesTokenCount: usage.output_tokens,
      totalTokenCount: usage.input_tokens + usage.output_tokens,
    },
  });
  return {
    id: head.responseId,
    whole: last,
    open: () => "",
    piece: (text) => dataEvent({ ...head, ...candidates([{ text }]) }),
    close: (answer) => dataEvent(last({ ...answer, text: "" })),
    // Google's clients expect this error as plain JSON, and not as an event.
    interrupt: (message) => JSON.stringify({ error: { code: 500, message, status: "INTERNAL" } }),
  };
}
