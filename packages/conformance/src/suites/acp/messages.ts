// The Agent Client Protocol (ACP) is JSON-RPC 2.0, with one message or batch on each line.

import { type Fields, fieldsOf, parseValue } from "../../base/json.js";

/** The client starts the agent and sends it prompts. */
export type Sender = "client" | "agent";

/** The versions of ACP that the kit knows. */
export type Version = 1 | 2;

export type Id = string | number | null;

export type Message =
  | { kind: "request"; id: Id; method: string; params: unknown }
  | { kind: "notification"; method: string; params: unknown }
  | { kind: "response"; id: Id; result: unknown; error: Fields | undefined }
  | { kind: "invalid" };

export interface ParsedLine {
  readonly messages: readonly Message[];
  readonly batch: boolean;
  /** The first thing in the line that JSON-RPC forbids. A message is still read if its meaning is clear. */
  readonly flaw: string | undefined;
}

/** The error codes of JSON-RPC and ACP that the kit sends or looks for. */
export const ERROR_CODES = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  notFound: -32002,
  authRequired: -32000,
  requestCancelled: -32800,
} as const;

export function otherSide(sender: Sender): Sender {
  return sender === "client" ? "agent" : "client";
}

/** Reads the messages on a line. Returns undefined if the line is not one JSON value. */
export function parseLine(text: string): ParsedLine | undefined {
  const value = parseValue(text);
  if (value === undefined) return undefined;
  const batch = Array.isArray(value);
  const values: unknown[] = batch ? value : [value];
  const flaw = values.length === 0 ? "a batch must not be empty" : values.map(flawOf).find(Boolean);
  return { messages: values.map((each) => readMessage(fieldsOf(each))), batch, flaw };
}

function isId(value: unknown): value is Id {
  return value === null || typeof value === "string" || typeof value === "number";
}

function readMessage({ id, method, params, result, error }: Fields): Message {
  if (typeof method === "string") {
    if (id === undefined) return { kind: "notification", method, params };
    return isId(id) ? { kind: "request", id, method, params } : { kind: "invalid" };
  }
  if (!isId(id)) return { kind: "invalid" };
  return { kind: "response", id, result, error: error === undefined || error === null ? undefined : fieldsOf(error) };
}

function flawOf(value: unknown): string | undefined {
  const message = fieldsOf(value);
  if (message !== value) return "a message must be an object";
  const { jsonrpc, id, method, params, result, error } = message;
  if (jsonrpc !== "2.0") return 'jsonrpc must be "2.0"';
  if (id !== undefined && !isId(id)) return "id must be a string, a number or null";
  if (method !== undefined) {
    if (typeof method !== "string") return "method must be a string";
    // JSON-RPC has no null params, but the schema of ACP's version 1 allows them.
    return params === undefined || typeof params === "object" ? undefined : "params must be an object or an array";
  }
  if (id === undefined) return "a message must have a method or an id";
  if ((result === undefined) === (error === undefined)) return "a response must have either result or error";
  if (error === undefined) return undefined;
  const { code, message: text } = fieldsOf(error);
  return Number.isInteger(code) && typeof text === "string"
    ? undefined
    : "error must have an integer code and a message";
}

export function request(id: Id, method: string, params: unknown): string {
  return JSON.stringify({ jsonrpc: "2.0", id, method, params });
}

export function notification(method: string, params: unknown): string {
  return JSON.stringify({ jsonrpc: "2.0", method, params });
}

export function result(id: Id, value: unknown): string {
  return JSON.stringify({ jsonrpc: "2.0", id, result: value });
}

export function failure(id: Id, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });
}
