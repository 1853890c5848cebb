import type { DescribedReport } from "../described.js";
import { type Markup, markup } from "../markup.js";
import { baselineNotesOf, capped, factsOf, productionOf, rulesThatAre, tallyOf } from "../outline.js";
import { clip } from "./clip.js";
import { colorClassOf, icon, STANDINGS } from "./marks.js";

/** The verdict, its reasons, and how the run was made. */
export function header(report: DescribedReport): Markup {
  const passed = report.verdict === "pass";
  const production = productionOf(report);
  const inOrder = STANDINGS.flatMap(({ standing }) => rulesThatAre(standing, report));
  const remarks = (kind: string, lead: string, lines: string[]): Markup[] =>
    capped(lines).map((line) => markup`<p class="remark ${kind}"><b>${lead}</b> ${clip(line)}</p>`);
  return markup`<header>
<p class="command">${report.title}</p>
<div class="verdict ${passed ? "holds" : "violated"}"><h1>${icon(report.verdict)}${passed ? "Pass" : "Fail"}</h1><p>${tallyOf(report)}</p></div>
<div class="strip" aria-hidden="true">${inOrder.map((rule) => markup`<i class="${colorClassOf(rule)}" title="${rule.id}"></i>`)}</div>
${capped(report.reasons).map((reason) => markup`<p class="reason">${clip(reason)}</p>`)}
${production === undefined ? [] : markup`<p>${clip(production)}</p>`}
<ul class="facts">${factsOf(report).map((fact) => markup`<li>${clip(fact)}</li>`)}</ul>
${remarks("excused", "Baseline", baselineNotesOf(report))}${remarks("mild", "Warning", report.warnings)}
</header>`;
}
