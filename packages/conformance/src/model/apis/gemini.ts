import type { Fields } from "../../base/json.js";
import { fieldsOf, textOf } from "../../base/json.js";
import {
  type Answer,
  type AnswerWriter,
  type Api,
  dataEvent,
  type Finish,
  type Message,
  namesOf,
  objectsIn,
  plainText,
  roleOf,
} from "./api.js";

const PATH = /\/([^/]+):(generateContent|streamGenerateContent)$/;
const FINISH_REASONS: Record<Finish, string> = { complete: "STOP", "token-limit": "MAX_TOKENS", refusal: "SAFETY" };

/** Google's Gemini API. It takes the fields of a request in camelCase and in snake_case. */
export const gemini: Api = {
  path: PATH,
  read(body, path) {
    if (!Array.isArray(body.contents)) return undefined;
    const instructions = fieldsOf(body.systemInstruction ?? body.system_instruction);
    const declarations = objectsIn(body.tools).flatMap((tool) =>
      objectsIn(tool.functionDeclarations ?? tool.function_declarations),
    );
    return {
      messages: [{ role: "system", text: plainText(instructions.parts) }, ...objectsIn(body.contents).map(readContent)],
      tools: namesOf(declarations),
      stream: path.endsWith(":streamGenerateContent"),
    };
  },
  writer,
  error: (message) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT" } }),
};

function readContent({ role, parts }: Fields): Message {
  const inParts = (camel: string, snake: string): Fields[] =>
    objectsIn(objectsIn(parts).flatMap((part) => part[camel] ?? part[snake] ?? []));
  return {
    role: roleOf(role),
    text: plainText(parts),
    calls: inParts("functionCall", "function_call").map(({ id }) => textOf(id) ?? ""),
    results: inParts("functionResponse", "function_response").map(({ response }) => JSON.stringify(response ?? {})),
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
