import { parseScript, type Script } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../judge/facts.js";

const SCRIPT_START = /turnwire:\[/g;
/** A JSON string, or a bracket outside one. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]]/g;

/** What the model takes from a request. It keeps nothing between two requests. */
export interface Conversation {
  readonly script: Script | undefined;
  /** How many of its answers to this script have called tools. */
  readonly rounds: number;
  /** The text of the system prompt. */
  readonly instructions: string;
  /** The names of the tools on offer. */
  readonly tools: readonly unknown[];
}

/** The id of a tool call. It says which answer made it, since an agent may split one answer into several messages. */
export function callId(request: number, round: number, index: number): string {
  return `call_tw${request}_${round}_${index}`;
}

/**
 * An agent may wrap a prompt in its own text, add a note after it, or join it to a prompt that got no answer, so this
 * takes the last script since the model last spoke. If there is none and tool results have come, the last one goes on.
 */
export function readConversation(body: Fields, messages: readonly unknown[]): Conversation {
  const all = messages.map(fieldsOf);
  const unanswered = all.findLastIndex(({ role }) => role === "assistant") + 1;
  const from = all.slice(unanswered).some(hasToolResult) ? 0 : unanswered;
  let script: Script | undefined;
  let at = all.length;
  while (script === undefined && --at >= from) if (all[at]?.role === "user") script = lastScript(all[at]?.content);

  const rounds = all
    .slice(at + 1)
    .map(firstCallOf)
    .filter((call) => call !== undefined);
  const counted = /^call_tw\d+_(\d+)_/.exec(textOf(rounds.at(-1)?.id) ?? "")?.[1];
  const system = all.filter(({ role }) => role === "system" || role === "developer").map(({ content }) => content);
  return {
    script,
    rounds: counted === undefined ? rounds.length : Number(counted) + 1,
    instructions: [body.system, ...system].map(plainText).filter(Boolean).join("\n"),
    tools: partsOf(body.tools).map((tool) => tool.name ?? fieldsOf(tool.function).name),
  };
}

function partsOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.map(fieldsOf) : [];
}

function plainText(content: unknown): string {
  return (
    textOf(content) ??
    partsOf(content)
      .flatMap(({ text }) => textOf(text) ?? [])
      .join("\n")
  );
}

function hasToolResult({ role, content }: Fields): boolean {
  return role === "tool" || partsOf(content).some(({ type }) => type === "tool_result");
}

function firstCallOf({ tool_calls: calls, content }: Fields): Fields | undefined {
  return partsOf(calls)[0] ?? partsOf(content).find(({ type }) => type === "tool_use");
}

/** A script inside another one, such as the prompt of a spawn, is not the model's to act out. */
function lastScript(content: unknown): Script | undefined {
  const text = plainText(content);
  let last: Script | undefined;
  let end = 0;
  for (const { index } of text.matchAll(SCRIPT_START)) {
    if (index < end) continue;
    const found = bracketed(text.slice(index));
    const script = parseScript(found);
    if (script !== undefined) [last, end] = [script, index + found.length];
  }
  return last;
}

/** The text up to the bracket that closes its first one. */
function bracketed(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "[") depth++;
    else if (token === "]" && --depth === 0) return text.slice(0, index + 1);
  }
  return "";
}
