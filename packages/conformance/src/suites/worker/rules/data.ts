// The rules of the capabilities `typed` and `attachments`.
import type { Attachment } from "@turnwire/protocol";
import { fieldsOf, textOf } from "../../../base/json.js";
import type { Turn } from "../tracking/entities.js";
import type { WorkerState } from "../tracking/state.js";
import { workerRules } from "./rule.js";
import { start } from "./steps.js";

const SCHEMA = { type: "object", properties: { snake_case: { type: "string" }, camelCase: { enum: [1, null] } } };
const RETURNS_SCHEMA = start({ return_schema: true });
const file = (name: string, mediaType: string, bytes: Buffer): Attachment => ({
  name,
  media_type: mediaType,
  data: bytes.toString("base64"),
});
/** The sizes of their bytes differ by more than base64's padding, so a file that is cut or out of order shows. */
const FILES = [
  file("../a.png", "image/png", Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))),
  file("é.txt", "text/plain", Buffer.from("some text\n")),
];

function actsOut({ interprets }: WorkerState, turn: Turn, name: string): boolean {
  const script = turn.start?.script;
  return interprets && turn.status === "succeeded" && script?.length === 1 && script.every((step) => name in step);
}

/** The nesting and the kinds of a JSON value, which survive redaction. */
function structureOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return value === null ? "null" : typeof value;
  return `${Array.isArray(value) ? "list" : "object"}(${Object.values(value).map(structureOf).sort().join()})`;
}

export const typedRules = workerRules({
  id: "typed:value",
  level: "MUST",
  text: "A worker that lists `typed` gives a start's `output_schema` to that turn and to no later one, and sends the turn's data as the `value` of its result.",
  hint: "Keep the schema with the turn, unchanged, and put what the turn returns in `value` as JSON, not as a string.",
  needsScripts: true,
  unseen: "No turn returned its schema. That takes a worker that acts out the script step `return_schema`.",
  scenarios: [{ steps: [{ ...RETURNS_SCHEMA, output_schema: SCHEMA }, RETURNS_SCHEMA] }],
  check: (c) => ({
    result({ line, turn, payload }) {
      if (!actsOut(c.state, turn, "return_schema")) return;
      const { outputSchema, line: started } = turn.start ?? {};
      if (outputSchema === undefined) {
        if (Object.keys(fieldsOf(payload.value)).length > 0)
          c.violate("Expected no value: this start has no schema.", line, [started]);
      } else if (structureOf(payload.value) === structureOf(outputSchema)) c.hold();
      else c.violate("Expected the start's output_schema as the value.", line, [started]);
    },
  }),
});

export const attachmentRules = workerRules({
  id: "attachments:whole",
  level: "MUST",
  text: "A worker that lists `attachments` gives the turn each attachment of its start, whole and in order.",
  hint: "Decode `data` from base64 to bytes, and never to text. Leave `name` as it is.",
  needsScripts: true,
  unseen: "No turn told of its attachments. That takes a worker that acts out the script step `say_attachments`.",
  scenarios: [{ steps: [{ ...start({ say_attachments: true }), attachments: FILES }] }],
  check: (c) => ({
    result({ line, turn, payload }) {
      const { attachments = [], line: started } = turn.start ?? {};
      if (!actsOut(c.state, turn, "say_attachments") || attachments.length === 0) return;
      const lines = (textOf(payload.output) ?? turn.streamed).trim().split("\n");
      const fits = attachments.every(({ name, mediaType, data }, at) => {
        const bytes = (Buffer.byteLength(lines[at]?.trim() ?? "") - name - mediaType - "  ".length) / 2;
        return Math.ceil(bytes / 3) * 4 === data;
      });
      if (fits && lines.length === attachments.length) c.hold();
      else c.violate("Expected a line for each attachment, in order, with all of its bytes.", line, [started]);
    },
  }),
});
