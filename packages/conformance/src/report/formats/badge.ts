import type { DescribedReport } from "../described.js";
import { type Markup, markup } from "../markup.js";
import { rulesThatAre } from "../outline.js";

const PADDING = 7;

/** An SVG that needs no service and no font of its own. It is green only if nothing at all is violated. */
export function badge(report: DescribedReport): string {
  const label = report.title.replace(" check", "");
  const { message, fill } = messageOf(report);
  const [left, right] = [widthOf(label), widthOf(message)];
  // textLength makes any font fit the width that was guessed.
  const words = (text: string, x: number, width: number): Markup =>
    markup`<text x="${x + PADDING}" y="14" textLength="${width - 2 * PADDING}" lengthAdjust="spacingAndGlyphs">${text}</text>`;
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${label}: ${message}">
  <title>${label}: ${message}</title>
  <rect width="${left + right}" height="20" rx="3" fill="${fill}"/>
  <path d="M3 0H${left}V20H3A3 3 0 0 1 0 17V3A3 3 0 0 1 3 0Z" fill="#424a53"/>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    ${words(label, 0, left)}
    ${words(message, left, right)}
  </g>
</svg>`.toFile();
}

function messageOf(report: DescribedReport): { message: string; fill: string } {
  const flaws = (["violated", "excused"] as const).flatMap((standing) => {
    const { length } = rulesThatAre(standing, report);
    return length === 0 ? [] : `${length} ${standing}`;
  });
  if (report.verdict === "fail") return { message: ["failing", ...flaws].join(", "), fill: "#c62f39" };
  const message = ["passing", `${rulesThatAre("holds", report).length} hold`, ...flaws].join(", ");
  return { message, fill: flaws.length === 0 ? "#1a7f37" : "#8a6d00" };
}

/** Estimates the width of a text in Verdana at 11 px. */
function widthOf(text: string): number {
  const widths = [...text].map((mark) => (/[ ,fijlrt]/.test(mark) ? 3.9 : /[mw]/.test(mark) ? 9.6 : 6.7));
  return Math.round(widths.reduce((sum, width) => sum + width, 2 * PADDING));
}
