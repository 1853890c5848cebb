import { describe, expect, test } from "vitest";
import { HostJudge } from "../../../../src/suites/host/judge/host-judge.js";
import { HOST_RULES } from "../../../../src/suites/host/rules/index.js";
import { TIMEOUT_MS, Timeline } from "./timeline.js";

export const NOT_LOST = "delivery:not-lost";
const GIVE_UP = "pass 1000000, waited";

function judgeOf(ids, launch) {
  const rules = HOST_RULES.filter(({ id }) => ids.includes(id));
  expect(rules).toHaveLength(ids.length);
  return new HostJudge(rules, TIMEOUT_MS, launch);
}

/** Judges a script by these rules alone. The host is opened first, unless the script sees to that. */
export function play(script, ids = [], launch = undefined) {
  const timeline = new Timeline(judgeOf(ids, launch));
  return timeline.play(/^(open|root|recording)\b/.test(script) ? script : `open, ${script}`);
}

export function findingsOf(timeline) {
  return [...timeline.judge.ledger.findings.found.values()].map(({ suspects, detail, offending, context }) => ({
    suspects,
    detail,
    offending: timeline.nameOf(offending),
    context: [...new Set(context.map((line) => timeline.nameOf(line)))].sort(),
  }));
}

/** `lines` is the name of the offending line, and after " < " those of its context. */
export function finding(detail, lines, suspects) {
  const [offending, context] = lines.split(" < ");
  return {
    suspects,
    detail: typeof detail === "string" ? detail : expect.stringMatching(detail),
    offending,
    context: context?.split(", ").sort() ?? [],
  };
}

/**
 * Tests one rule, beside those in `beside`. Each table has a script for each name, and after each script the kit gives
 * up on all that the host still owes.
 *
 * - `holds`, `unknown`: the script, which leads to no finding.
 * - `violated`, `noted`: `[script, detail, lines, other suspects?]`. A live check goes on after a note.
 * - `owed`: `[script, { expected, limitMs, timeout?, needsStatus?, waitedMs?, also? }, lines]`.
 * - `blamed`: `[script, suspects]`, of a finding that any of the rules makes.
 */
export function rule(id, { beside = [], ...tables }) {
  const judge = (script) => play(script, [id, ...beside]);
  const faultless = (held) => (script) => {
    const timeline = judge(script).play(GIVE_UP);
    expect(findingsOf(timeline)).toEqual([]);
    expect(timeline.judge.ledger.findings.held.has(id)).toBe(held);
  };
  const faulty =
    (halts) =>
    ([script, detail, lines, also = []]) => {
      const timeline = judge(script);
      expect(findingsOf(timeline)).toEqual([finding(detail, lines, [id, ...also])]);
      expect(timeline.judge.ledger.halted).toBe(halts && !script.startsWith("recording"));
    };
  const owing = ([script, { expected, also = [], ...obligation }, lines]) => {
    const timeline = judge(script);
    const suspects = [id, ...also];
    const waits = timeline.judge.ledger
      .waits(timeline.at)
      .map(({ obligation: { timeout, needsStatus = false }, ...wait }) => ({ ...wait, timeout, needsStatus }));
    expect(waits).toEqual([{ suspects, needsStatus: false, waitedMs: 0, ...obligation }]);
    const detail = `Expected ${expected}. The kit waited ${obligation.limitMs / 1000} s; --timeout raises that.`;
    expect(findingsOf(timeline.play(GIVE_UP))).toEqual([finding(detail, lines, suspects)]);
  };
  const blaming = ([script, suspects]) =>
    expect(findingsOf(judge(script).play(GIVE_UP)).map((found) => found.suspects)).toEqual([suspects]);
  const kinds = {
    holds: ["holds", faultless(true)],
    unknown: ["stays unknown", faultless(false)],
    violated: ["is violated", faulty(true)],
    noted: ["is violated, and the check goes on,", faulty(false)],
    owed: ["is owed", owing],
    blamed: ["is", blaming],
  };
  describe(id, () => {
    for (const [kind, table] of Object.entries(tables)) {
      const [verdict, check] = kinds[kind];
      for (const [name, row] of Object.entries(table)) test(`${verdict} ${name}`, () => check(row));
    }
  });
}
