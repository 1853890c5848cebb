import type { Usage } from "@turnwire/protocol";
import type { Fields } from "../../base/json.js";
import { fieldsOf, textOf } from "../../base/json.js";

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
  /** The names of the tools on offer. */
  readonly tools: readonly string[];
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
  /** Returns undefined for a body that has no messages. */
  read(body: Fields, path: string): Query | undefined;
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

export function namesOf(tools: readonly Fields[]): string[] {
  return tools.flatMap(({ name }) => textOf(name) ?? []);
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
