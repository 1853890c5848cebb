import { parseScript, type Script } from "@turnwire/protocol";
import { fieldsOf, textOf } from "../judge/facts.js";

/** The word `turnwire:` and a JSON array of flat objects, with whatever an agent has put around them. */
const SCRIPT = /turnwire:\[(?:[^"[\]]|"[^"\\]*(?:\\.[^"\\]*)*")*\]/g;

/**
 * The script in the newest user message. An agent may wrap a prompt in its own text, add a note after it, or join it
 * to a prompt that got no answer, so this takes the last script since the model last spoke.
 */
export function findScript(messages: readonly unknown[]): Script | undefined {
  const all = messages.map(fieldsOf);
  const unanswered = all
    .slice(all.findLastIndex(({ role }) => role === "assistant") + 1)
    .filter(({ role }) => role === "user");
  const text = unanswered
    .flatMap(({ content }) =>
      Array.isArray(content) ? content.map((part) => textOf(fieldsOf(part).text)) : [textOf(content)],
    )
    .join("\n");
  return [...text.matchAll(SCRIPT)].map(([found]) => parseScript(found)).findLast((script) => script !== undefined);
}
