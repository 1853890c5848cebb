export function seconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(2))} s`;
}

const MAX_NAMED = 6;

/** Joins the first few ids, and says how many more there are. */
export function listed(ids: readonly string[]): string {
  return `${ids.slice(0, MAX_NAMED).join(", ")}${ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : ""}`;
}

const MAX_QUOTED = 300;

/** The start of a subject's own text, for a sentence of a report. `mask` may hide what it says. */
export function excerpt(text: string, mask = (start: string): string => start): string {
  return mask(text.trim().slice(0, MAX_QUOTED).toWellFormed()) + (text.trim().length > MAX_QUOTED ? "…" : "");
}
