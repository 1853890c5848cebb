import type { DescribedReport, DescribedResult } from "../described.js";
import { type Look, replayCommand } from "../look.js";
import { type Markup, markup, onLines } from "../markup.js";
import { rulesThatAre, staleEntriesOf, standingOf, stderrOf } from "../outline.js";
import { clip } from "./clip.js";
import { diagram } from "./diagram.js";
import { colorClassOf, icon, ruleText } from "./marks.js";

/** How many bytes of a subject's text all the violations together may put on the page. */
const ROOM = 600_000;

/** A card for each violation and for each stale entry of the baseline. */
export function failures(report: DescribedReport, look: Look): Markup {
  const [violated, excused] = [rulesThatAre("violated", report), rulesThatAre("excused", report)];
  const room = Math.floor(ROOM / (violated.length + excused.length));
  const cards = (rules: DescribedResult[]): Markup[] => rules.map((rule) => card(rule, room, look));
  const stale = staleEntriesOf(report).map(
    ({ id, detail }) => markup`<article class="card failure violated" data-standing="violated">
<h3 data-words>${icon("stale")}<code>${clip(id, 200)}</code></h3><p data-words>${clip(detail)}</p></article>`,
  );
  const section = (title: string, content: Markup[]): Markup | false =>
    content.length > 0 && markup`<section data-group><h2>${title}</h2>${onLines(content)}</section>`;
  return onLines([
    section("What to fix", cards(violated)),
    section("Stale entries in the baseline", stale),
    section("Excused by the baseline", cards(excused)),
  ]);
}

function card(rule: DescribedResult, room: number, look: Look): Markup {
  const standing = standingOf(rule);
  const replay = replayCommand(rule, look);
  const stderr = stderrOf(rule).map((line) => clip(line, Math.floor(room / 50)));
  const field = (name: string, value: Markup): Markup => markup`<dt>${name}</dt><dd>${value}</dd>`;
  return markup`<article class="card failure ${colorClassOf(rule)}" id="${rule.id}" data-standing="${standing}">
<div class="title"><h3 data-words>${icon(standing)}<code>${rule.id}</code> <span class="level">${rule.level}</span></h3>
${rule.source !== undefined && markup`<p class="source">in ${clip(rule.source, 400)}</p>`}</div>
<p class="detail" data-words>${clip(rule.detail)}</p>
<p class="text" data-words>${ruleText(rule)}</p>
${diagram(rule, room)}
<dl>${[
    rule.baseline && field("Excused", markup`<span data-words>${clip(rule.baseline.reason)}</span>`),
    field("Fix", markup`${rule.hint}`),
    replay !== undefined && field("Replay", markup`<code class="paste">${clip(replay)}</code>`),
    stderr.length > 0 && field("Standard error", markup`<pre>${onLines(stderr)}</pre>`),
  ]}</dl>
</article>`;
}
