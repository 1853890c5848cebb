import type { TranscriptRecord } from "@turnwire/protocol/files";
import jsonc from "jsonc-parser";
import { parseObject } from "../../base/json.js";
import type { DescribedRecord, Party } from "../../engine/wire.js";
import type { DescribedResult } from "../described.js";
import { type Content, type Markup, markup, onLines, sourceOf } from "../markup.js";
import { arrowLabel } from "./arrow-label.js";
import { clip } from "./clip.js";

/** About how many bytes one step takes, without its JSON. */
const STEP_BYTES = 1000;

/**
 * A sequence diagram in about `room` bytes. It is made of text and not of SVG, so that it reflows on a phone, and each
 * step is a disclosure that a keyboard and a screen reader know already.
 */
export function diagram(rule: DescribedResult, room: number): Markup {
  const all = rule.steps;
  const most = Math.max(1, Math.floor(room / (2 * STEP_BYTES)));
  const fault = all.findIndex(({ offending }) => offending);
  const steps = all.slice(Math.max(0, Math.min(fault, all.length - most))).slice(0, most);
  const withKit = steps.some(({ record }) => record.from === "kit" || record.from === "driver");
  const lanes: Party[] = withKit ? ["kit", "host", "worker"] : ["host", "worker"];
  const share = Math.floor(room / steps.length) - STEP_BYTES;
  const left = all.length - steps.length;
  return markup`<figure class="diagram${withKit && " with-kit"}">
<div class="lanes" aria-hidden="true"><span class="number">line</span><span class="stage">${lanes.map((lane) => markup`<b class="${lane}">${rule.parties[lane]}</b>`)}</span></div>
<ol>${onLines(steps.map((described) => step(described, lanes, rule.parties, share)))}</ol>
<figcaption>Choose a step to see its JSON.${left > 0 && ` ${left} more are in the JSON report.`}</figcaption></figure>`;
}

function step(described: DescribedRecord, lanes: Party[], names: Record<Party, string>, room: number): Markup {
  const { record, target, owner, offending } = described;
  const actor = lanes.includes(described.actor) ? described.actor : "host";
  const aimed = target !== undefined && target !== actor;
  const shape = aimed ? `arrow ${actor}-${target}${record.from === "os" ? " dashed" : ""}` : `event ${actor}`;
  const words = [
    markup`<span class="unseen">${names[actor]}${aimed && ` to ${names[target]}`}: </span>`,
    offending && markup`<mark>at fault</mark> `,
    owner !== "" && markup`<u>${clip(owner, 60)}</u> `,
    arrowLabel(described),
  ];
  return markup`<li><details${offending && markup` class="offending"`}><summary><span class="number">${described.line_number}</span><span class="stage"><span class="${shape}">${words}</span></span></summary>
<div class="json"><p>Line ${described.line_number}, at ${Math.round(record.at)} ms${sizeOf(record)}</p><pre>${source(record, room)}</pre></div></details></li>`;
}

function sizeOf(record: TranscriptRecord): string {
  return record.from === "os" ? "" : `, ${record.bytes ?? Buffer.byteLength(record.line)} bytes`;
}

/** The line as it was written, but indented. Parsing it would round its numbers and lose a repeated key. */
function source(record: TranscriptRecord, room: number): Content {
  const line = record.from === "os" ? JSON.stringify(record) : record.line;
  if (line.length > room || parseObject(line) === undefined) return clip(line, room);
  const edits = jsonc.format(line, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" });
  const rows = jsonc.applyEdits(line, edits).split("\n");
  const indented = onLines(
    rows.map((row) => {
      const [, key = "", rest = row] = /^( *"(?:[^"\\]|\\.)*":)(.*)$/s.exec(row) ?? [];
      return [key !== "" && markup`<i>${key}</i>`, rest];
    }),
  );
  return Buffer.byteLength(sourceOf(indented)) <= room ? indented : clip(line, room);
}
