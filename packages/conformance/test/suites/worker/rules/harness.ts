import { describe, expect, test } from "vitest";
import { Judge } from "../../../../src/engine/judge.js";
import { suitesFor } from "../../../../src/suites/index.js";
import { TURNWIRE } from "../../../../src/suites/wire/index.js";
import { exchange } from "./exchange.js";

const words = (text = "") => text.split(" ").filter(Boolean);
const sorted = (items) => [...new Set(items)].sort();

/** A judge that has read these transcripts, and has not finished. */
export function judging(transcripts, options = {}) {
  const judge = new Judge(
    suitesFor(options.side).filter(({ wire }) => wire === TURNWIRE),
    options,
  );
  for (const { header, records } of transcripts) {
    judge.begin(header);
    for (const [index, record] of records.entries()) judge.push(record, index + 1);
  }
  return judge;
}

/** The rule that each finding suspects first. */
export const accused = ({ found }) => sorted([...found.values()].map(({ suspects }) => suspects[0]));

const CHECKS = {
  "is violated": (id, findings, { others, offending, context }, detail, suspects) => {
    expect(accused(findings)).toEqual(sorted([id, ...others]));
    const finding = findings.blame().violated.get(id);
    expect(finding?.detail).toContain(detail);
    expect({
      offending: finding.offending.number,
      context: sorted(finding.context.map(({ number }) => number).filter((number) => number !== offending)),
      suspects: sorted(finding.suspects),
    }).toEqual({ offending, context: sorted(context), suspects: sorted([id, ...words(suspects)]) });
  },
  holds: (id, findings, { others }) => expect([accused(findings), findings.held.has(id)]).toEqual([others, true]),
  "is unknown": (id, findings, { others }) =>
    expect([accused(findings), findings.held.has(id)]).toEqual([others, false]),
  "is excused": (id, findings, { others }) => {
    const { violated, blockedBy } = findings.blame();
    expect([[...violated.keys()], blockedBy.get(id)]).toEqual([others, others[0]]);
  },
};

/**
 * Tests one rule on transcripts in the notation of exchange.ts, each under the situation that it shows. All the rules
 * judge each one, and no other may find a fault unless the transcript ends with "=> that:rule". A violation also has a
 * part of its detail, and the other rules that it suspects.
 */
export function rule(id, opening, { violated = {}, holds = {}, unknown = {}, excused = {} }) {
  const tables = { "is violated": violated, holds, "is unknown": unknown, "is excused": excused };
  describe(id, () => {
    for (const [verdict, table] of Object.entries(tables)) {
      for (const [situation, row] of Object.entries(table)) {
        const [text, ...expected] = [row].flat();
        const [steps, others] = text.split(" => ");
        const transcript = { ...exchange(steps, opening), others: sorted(words(others)) };
        test(`${verdict} when ${situation}`, () =>
          CHECKS[verdict](id, judging([transcript]).finish(), transcript, ...expected));
      }
    }
  });
}

const CORE =
  "frame:split-input frame:utf8-input output:text turn:one-result turn:quiet-after-result cancel:ends-turn cancel:idle-noop output:bounded";
const RULES_IN_ORDER = `${CORE} policy:accepted delegate:sent delegate:waits delegate:takes-reply delegate:refusal-continues \
approve:sent approve:waits approve:takes-reply approve:refusal-continues`;

/** The rules that a scripted turn depends on, from the core's up to and including this one. */
export const upTo = (id) => RULES_IN_ORDER.slice(0, RULES_IN_ORDER.indexOf(id) + id.length);

export const CUT = '"...[output truncated]"';
/** A quoted text that ends with the marker of a cut. */
export const cut = (text) => JSON.stringify(`${text}...[output truncated]`);
