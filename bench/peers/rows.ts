import { median, type Row, spread } from "../measure.js";

/** A bound on a ratio. It is judged at the median of the rounds. */
export type Target = { atLeast: number } | { atMost: number } | { above: number };

/** The first result is the subject. Each other row says what multiple of its figure the subject had, round by round. */
export function rowsOf(
  work: string,
  unit: string,
  results: { name: string; values: number[]; target?: Target }[],
  digits = 0,
): Row[] {
  const [subject] = results;
  return results.map(({ name, values, target }, index) => {
    const row = { what: `${work}, ${unit}: ${name}`, measured: spread(values, digits), target: "", met: true };
    const figure = { work, unit, name, median: median(values), values };
    if (index === 0) return { ...row, figure };
    const ratios = values.map((value, round) => (subject?.values[round] ?? Number.NaN) / value);
    const measured = `${row.measured}; ratio ${spread(ratios, 2)}`;
    return { ...row, measured, ...(target && judge(target, median(ratios))), figure: { ...figure, ratios } };
  });
}

function judge(target: Target, ratio: number): Pick<Row, "target" | "met"> {
  if ("atLeast" in target) return { target: `${target.atLeast} at least`, met: ratio >= target.atLeast };
  if ("atMost" in target) return { target: `${target.atMost} at most`, met: ratio <= target.atMost };
  return { target: `above ${target.above}`, met: ratio > target.above };
}
