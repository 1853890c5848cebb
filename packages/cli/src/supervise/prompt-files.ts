// Reads the files that --attach and --output-schema name.
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { decodeText, InputError } from "@turnwire/conformance/internal";
import type { AttachmentInput, JsonSchema, SendOptions } from "@turnwire/runtime";
import { ATTACHMENTS_TOO_LARGE, MAX_ATTACHED_BYTES, parseOutputSchema } from "@turnwire/runtime/internal";

/** A schema may have 64 KiB, not counting its white space. */
const MAX_SCHEMA_FILE_BYTES = 1024 * 1024;

export interface PromptFlags {
  attach?: string[];
  outputSchema?: string;
}

export async function readPromptFiles(flags: PromptFlags): Promise<Pick<SendOptions, "attachments" | "outputSchema">> {
  const attachments: AttachmentInput[] = [];
  let room = MAX_ATTACHED_BYTES;
  for (const file of flags.attach ?? []) {
    const data = await readUpTo(room, file, "--attach");
    room -= data.length;
    if (room < 0) throw new InputError(`--attach ${file}: ${ATTACHMENTS_TOO_LARGE}`);
    attachments.push({ name: basename(file), data });
  }
  return {
    ...(attachments.length > 0 && { attachments }),
    ...(flags.outputSchema !== undefined && { outputSchema: await readSchema(flags.outputSchema) }),
  };
}

async function readSchema(file: string): Promise<JsonSchema> {
  const what = `--output-schema ${file}`;
  const bytes = await readUpTo(MAX_SCHEMA_FILE_BYTES, file, "--output-schema");
  if (bytes.length > MAX_SCHEMA_FILE_BYTES) throw new InputError(`${what}: a schema may have 64 KiB as JSON.`);
  let schema: unknown;
  try {
    schema = JSON.parse(decodeText(bytes) ?? "");
  } catch (error) {
    throw new InputError(`${what}: the file is not JSON. ${(error as Error).message}`);
  }
  return parseOutputSchema(schema, what);
}

/** Reads at most one byte past the limit, so that a huge file or an endless device is refused quickly. */
async function readUpTo(limit: number, file: string, flag: string): Promise<Buffer> {
  try {
    return Buffer.concat(await createReadStream(file, { end: limit }).toArray());
  } catch (error) {
    throw new InputError(`${flag} ${file}: the file can't be read. ${(error as Error).message}`);
  }
}
