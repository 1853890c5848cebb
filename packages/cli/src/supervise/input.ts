import { decodeText, InputError } from "@turnwire/conformance/internal";
import { parse, type zod } from "@turnwire/runtime/internal";

/** No host accepts a larger prompt than this. */
const MAX_INPUT_BYTES = 32 * 1024 * 1024;

/** Returns the argument itself, or the text of standard input if the argument is `-`. */
export async function readPrompt(argument: string): Promise<string> {
  const text = argument === "-" ? await readInput() : argument;
  if (text.trim() === "") throw new InputError("The prompt is blank.");
  return text;
}

/** The values of `--limit`, checked as the config's are. */
export function limitsOf<Limits>(schema: zod.ZodType<Limits>, flag: Record<string, string> = {}): Limits {
  const entries = Object.entries(flag).map(([name, text]) => [name, /^\d+$/.test(text) ? Number(text) : text]);
  return parse(schema, Object.fromEntries(entries), "--limit");
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MAX_INPUT_BYTES)
      throw new InputError("The prompt is too large. Put the bulk in a file that the worker reads.");
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks));
  if (text === undefined) throw new InputError("Standard input is not UTF-8. Convert it, such as with iconv.");
  return text.replaceAll("\r\n", "\n");
}
