import type { Usage } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../base/json.js";

/** One message of a request, in the same form for every API. */
export interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly text: string;
  /** The id of each tool call in it. A call without an id has an empty one. */
  readonly calls?: readonly string[];
  /** The text of each tool result in it. */
  readonly results?: readonly string[];
}

/** What an agent has asked of the model. */
export interface Query {
  readonly messages: readonly Message[];
  readonly tools: readonly { name: string; schema: Fields }[];
  /** The answer must call one of the tools with these names, or any tool. */
  readonly mustCall: readonly string[] | "any" | undefined;
  /** The answer must be JSON that fits this schema. */
  readonly format: Fields | undefined;
  readonly stream: boolean;
  /** The id of an earlier answer, whose conversation comes before `messages`. */
  readonly continues?: string | undefined;
}

/** One tool call of an answer. */
export interface Call {
  readonly id: string;
  readonly name: string;
  readonly args: object;
}

/** Why an answer ends. A `complete` answer may end in tool calls. */
export type Finish = "complete" | "token-limit" | "refusal";

/** All that the model has to say to one request. */
export interface Answer {
  readonly text: string;
  readonly calls: readonly Call[];
  readonly finish: Finish;
  readonly usage: Usage;
}

/** Writes one answer in the format of an API. The strings are server-sent events. */
export interface AnswerWriter {
  readonly id: string;
  whole(answer: Answer): object;
  open(answer: Pick<Answer, "finish" | "usage">): string;
  piece(text: string): string;
  close(answer: Answer): string;
  /** Ends a stream that has begun with an error. */
  interrupt(message: string): string;
}

/** One vendor's API. */
export interface Api {
  /** Matches the end of a path, because clients differ on whether a base URL has the version in it. */
  readonly path: RegExp;
  /** The field of the body that has the messages, without which a request is refused. */
  readonly messagesField: string;
  read(body: Fields, path: string): Query;
  /** `serial` counts the model's requests. */
  writer(serial: number, body: Fields, path: string): AnswerWriter;
  /** The body of a response with the status 400. */
  error(message: string): object;
}

export function objectsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.map(fieldsOf) : [];
}

/** The text of a message's content, which is a string or a list of parts. */
export function plainText(content: unknown): string {
  return (
    textOf(content) ??
    objectsIn(content)
      .flatMap(({ text }) => textOf(text) ?? [])
      .join("\n")
  );
}

export function toolsOf(declared: readonly Fields[]): Query["tools"] {
  return declared.flatMap(({ name, ...tool }) => {
    const schema = tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema ?? tool.parameters_json_schema;
    return typeof name === "string" ? { name, schema: fieldsOf(schema) } : [];
  });
}

/** Reads the `tool_choice` of OpenAI's APIs or of Anthropic's. */
export function mustCallOf(choice: unknown): Query["mustCall"] {
  const { type, name, function: named } = fieldsOf(choice);
  const forced = textOf(name ?? fieldsOf(named).name);
  return choice === "required" || type === "any" ? "any" : forced === undefined ? undefined : [forced];
}

/** Reads the format of the output in OpenAI's APIs or in Anthropic's. */
export function formatOf(format: unknown): Query["format"] {
  const { type, schema, json_schema: wrapped } = fieldsOf(format);
  return type === "json_schema" || type === "json_object" ? fieldsOf(schema ?? fieldsOf(wrapped).schema) : undefined;
}

export function roleOf(role: unknown): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  return role === "assistant" || role === "model" ? "assistant" : "user";
}

export function modelOf(body: Fields): string {
  return textOf(body.model) ?? "loopback";
}

export function dataEvent(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function namedEvent(type: string, data: object): string {
  return `event: ${type}\n${dataEvent({ type, ...data })}`;
}
