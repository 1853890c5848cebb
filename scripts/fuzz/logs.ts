// The readers of transcripts and bare logs, with the judge and the reports behind them.
import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { formatReport, type LintOptions, lint, type Report } from "@turnwire/conformance";
import { type TranscriptRecord, validateFile } from "@turnwire/protocol/files";
import type { Dice } from "./dice.js";
import { bytesOf, jsonOf, Mutator, savedOtherwise } from "./mutate.js";
import { LINES, TRANSCRIPTS, VECTORS } from "./samples.js";
import { attempt, plainJson, type Target, type Verdict } from "./target.js";

const FORMATS = ["text", "json", "junit", "html", "github", "markdown", "badge"] as const;
const lines = new Mutator([LINES, VECTORS.map(({ schema, value }) => ({ type: schema, payload: value }))]);
const records = new Mutator(TRANSCRIPTS);

/** A sample with a few of its records dropped, moved, borrowed or changed. */
function damaged(dice: Dice): TranscriptRecord[] {
  const list = [...dice.pick(TRANSCRIPTS)];
  for (let left = 1 + dice.below(5); left > 0; left--) {
    const [record] = list.splice(dice.below(list.length), dice.oneIn(3) ? 1 : 0);
    const at = dice.below(list.length);
    const here = list[at];
    const said = here !== undefined && typeof here === "object" && "line" in here ? plainJson(here.line) : undefined;
    if (record !== undefined) list.splice(at, 0, ...(dice.oneIn(2) ? [record] : []));
    else if (dice.oneIn(8)) list.splice(at, 0, dice.pick(dice.pick(TRANSCRIPTS)));
    else if (said === undefined || dice.oneIn(8)) list.splice(at, 1, records.change(dice, here as TranscriptRecord));
    // A line that is already too deep to copy is left as it is.
    else if (!JSON.stringify(here).includes("[[[["))
      list[at] = { ...here, line: jsonOf(lines.change(dice, said)) } as TranscriptRecord;
  }
  return list;
}

async function* streamOf(chunks: Buffer[]): AsyncGenerator<Buffer> {
  yield* chunks;
}

async function check(input: Buffer, dice: Dice): Promise<boolean> {
  const options: LintOptions = { side: "both", redact: dice.oneIn(4) };
  const judge = (chunks: Buffer[]): Promise<Verdict<Report>> =>
    attempt(() => lint([{ name: "input", stream: streamOf(chunks) }], options));
  const gist = ({ value, refusal }: Verdict<Report>): unknown =>
    refusal ?? [value.warnings, value.rules.map(({ id, verdict, detail }) => `${id} ${verdict} ${detail}`)];
  const whole = await judge([input]);
  // Bytes that begin with a NUL or a BOM already say how they are encoded.
  const isPlain = isUtf8(input) && !/^.?[\0\ufeff]/s.test(input.toString("utf8", 0, 6));
  const same = isPlain && dice.oneIn(2) ? savedOtherwise(dice, input.toString()) : input;
  assert.deepEqual(gist(await judge(dice.cut(same))), gist(whole));
  if (whole.value === undefined) return false;
  const report = validateFile("report", JSON.parse(JSON.stringify(whole.value)));
  assert(report.ok, report.ok ? "" : report.message);
  const text = formatReport(whole.value, { format: dice.pick(FORMATS) });
  assert(!text.includes("\u001b") && !text.includes("\0"), "A control character reached the report.");
  return true;
}

export const transcripts: Target = {
  make: (dice) =>
    bytesOf(
      dice,
      damaged(dice).reduce((text, record) => `${text}${jsonOf(record)}\n`, ""),
      6,
    ),
  check,
};

export const bareLogs: Target = {
  make(dice) {
    const said = damaged(dice).flatMap((record) =>
      record.from === "host" || record.from === "worker" ? [record.line] : [],
    );
    return bytesOf(dice, `${said.filter((line) => typeof line === "string").join("\n")}\n`);
  },
  check,
};
