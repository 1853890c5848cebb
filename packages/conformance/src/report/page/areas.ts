import type { DescribedReport, DescribedResult } from "../described.js";
import { type Markup, markup, onLines } from "../markup.js";
import { areasOf, notableFilesOf, standingOf } from "../outline.js";
import { clip } from "./clip.js";
import { colorClassOf, icon, ruleText } from "./marks.js";

/** Every rule, by area. An area starts open if something in it is wrong. */
export function areas(report: DescribedReport): Markup {
  const files = notableFilesOf(report).map((line) => markup`<li>${clip(line)}</li>`);
  return markup`${files.length > 0 && markup`<section><h2>Files</h2><ul class="card files">${files}</ul></section>`}
<section data-group><h2>Rules by area</h2><div class="card">
${onLines([...areasOf(report)].map(([name, rules]) => area(name, rules)))}
</div></section>`;
}

function area(name: string, rules: DescribedResult[]): Markup {
  const open = rules.some(({ verdict, fails }) => verdict === "violated" || fails);
  const held = rules.filter(({ verdict }) => verdict === "holds").length;
  const dots = rules.map((rule) => markup`<i class="${colorClassOf(rule)}"></i>`);
  return markup`<details class="area" data-group${open && " open"}>
<summary><b>${name}</b><span class="dots" aria-hidden="true">${dots}</span><span class="count">${held} of ${rules.length} hold</span></summary>
<ul>${onLines(rules.map(row))}</ul></details>`;
}

function row(rule: DescribedResult): Markup {
  const standing = standingOf(rule);
  const name = rule.verdict === "violated" ? markup`<a href="#${rule.id}">${rule.id}</a>` : rule.id;
  const notes = [
    standing !== "holds" && rule.detail,
    rule.baseline && `In the baseline${rule.baseline.flaky ? ", as flaky" : ""}: ${rule.baseline.reason}`,
    rule.fails && rule.verdict !== "violated" && "This fails the run.",
  ];
  return markup`<li class="rule ${colorClassOf(rule)}" data-standing="${standing}">${icon(standing)}
<p data-words><code>${name}</code> <span class="level">${rule.level}</span></p>
<div data-words><p>${ruleText(rule)}</p> ${notes.map((note) => note && markup`<p class="note">${clip(note, 600)}</p> `)}</div></li>`;
}
