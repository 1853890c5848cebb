import { parseObject } from "../../base/json.js";
import type { DescribedRecord } from "../../engine/wire.js";
import { type Content, type Markup, markup, sourceOf } from "../markup.js";
import { clip } from "./clip.js";

const MAX_BYTES = 450;
/** A UUID is shortened to its end, because its start may be a timestamp that many share. */
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{6}([\da-f]{6})\b/gi;

/** What is written on a step's arrow: its name, and as many of its fields as fit. The JSON below it has the rest. */
export function arrowLabel({ label, body, offending }: DescribedRecord): Content {
  const fields = parseObject(body);
  const words = fields === undefined ? clip(body, MAX_BYTES) : fieldsOf(fields, offending ? 200 : 120);
  return [
    label !== "" && markup`<b>${clip(label.replace(UUID, "…$1"), 120)}</b> `,
    body !== "" && markup`<code>${words}</code>`,
  ];
}

function fieldsOf(fields: object, valueBytes: number): Content {
  const shown: Markup[] = [];
  let room = MAX_BYTES;
  for (const [key, value] of Object.entries(fields)) {
    const text = typeof value === "string" ? `"${value}"` : JSON.stringify(value);
    const field = markup`<span><i>${clip(key, 40)}</i> ${clip(text.replace(UUID, "…$1"), valueBytes)}</span> `;
    room -= Buffer.byteLength(sourceOf(field));
    if (room < 0) return [shown, "…"];
    shown.push(field);
  }
  return shown;
}
