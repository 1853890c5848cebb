// The page of `turnwire logs --format html`. Its header is markup, and its script draws the rows from the data.
import type { PageParts } from "@turnwire/conformance/internal";
import { sumOf } from "@turnwire/runtime/internal";
import { amountOf, describeUsage, type PageData, pageDataOf, type Standing, standingOf } from "./page-data.js";
import type { Row } from "./read-rows.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import type { Texts } from "./texts.js";

const STANDINGS: Standing[] = ["open", "failed", "canceled", "succeeded", "idle"];
const LEGEND = {
  turn: "turn",
  model: "model call",
  tool: "tool",
  wait: "wait",
  retry: "retry",
  approval: "approval",
  restart: "restart",
};
/** With more agents, the strip has one part for each standing instead of one for each agent. */
const MAX_STRIP_PARTS = 100;

export interface PageSettings {
  /** The agent, the session or the scope that the page shows. */
  subject: string;
  texts: Texts;
  maskShown(text: string): string;
}

export function timelinePage(rows: Row[], { subject, texts, maskShown }: PageSettings, parts: PageParts): string {
  const { markup, scriptData, htmlDocument, FILTER_FORM_SCRIPT } = parts;
  const bytesOf = (data: PageData): number => Buffer.byteLength(scriptData(data).toFile());
  const data = pageDataOf(rows, { now: Date.now(), texts, maskShown, bytesOf });
  const roots = rows.filter(({ depth }) => depth === 0).map(({ agent }) => agent);
  const standings = rows.map(({ agent }) => standingOf(agent));
  const counts = STANDINGS.map(
    (standing) => [standing, standings.filter((each) => each === standing).length] as const,
  ).filter(([, count]) => count > 0);
  const overall = standings.includes("open")
    ? "open"
    : (STANDINGS.find((each) => roots.some((root) => standingOf(root) === each)) ?? "idle");
  // Rounding up keeps a single failure among many agents in sight.
  const strip =
    rows.length <= MAX_STRIP_PARTS
      ? standings
      : counts.flatMap(([standing, count]) =>
          Array<Standing>(Math.ceil((MAX_STRIP_PARTS * count) / rows.length)).fill(standing),
        );
  const turns = rows.reduce((sum, { spans }) => sum + spans.filter(({ kind }) => kind === "turn").length, 0);
  const usage = roots.reduce((sum, { treeUsage }) => sumOf(sum, treeUsage), sumOf(undefined));
  const choices = [
    ["", "all", rows.length] as const,
    ...counts.map(([standing, count]) => [standing, standing, count] as const),
  ];
  const title = maskShown(subject);
  const body = markup`<header>
<p class="command">turnwire logs</p>
<div class="verdict"><h1 class="${overall}"><span class="icon" role="img" aria-label="${overall}"></span>${title}</h1>
<p>${amountOf(rows.length, "agent")}, ${amountOf(turns, "turn")}<span id="length"></span></p></div>
<div class="strip" aria-hidden="true">${strip.map((standing) => markup`<i class="${standing}"></i>`)}</div>
<ul class="facts">${describeUsage(usage).map((fact) => markup`<li>${fact}</li>`)}<li id="began">${new Date(data.origin).toISOString()}</li></ul>
</header>
<main>
<noscript><p class="note">The timeline needs JavaScript. Without it, use turnwire logs.</p></noscript>
<form id="filter" role="search" autocomplete="off">
<input type="search" name="words" aria-label="Search the agents" aria-keyshortcuts="/" placeholder="Search names, tools and texts (press /)">
<div role="radiogroup" aria-label="State">${choices.map(
    ([value, word, count]) =>
      markup`<label><input type="radio" name="standing" value="${value}"${value === "" && " checked"}><span>${word} <b>${count}</b></span></label>`,
  )}</div>
</form>
<p id="matches" role="status"></p>
<div class="heading"><h2>Timeline</h2><ul class="legend">${Object.entries(LEGEND).map(([kind, word]) => markup`<li><i class="${kind}"></i>${word}</li>`)}</ul></div>
<section class="card" id="timeline">
<div class="axis"><span><button type="button" id="whole" hidden>Show the whole time</button></span><span id="ticks"></span><span class="tokens">tokens</span></div>
<div id="rows"></div>
</section>
<p class="note">Choose a row or a bar to see its text.${data.folds.length > 0 && " A dashed band stands for a long time in which nothing began or ended."}${
    data.isAbridged &&
    markup` Some of it is shortened to keep this page small. A page of one agent has room for more, and <code>turnwire turns ID</code> prints whole prompts and outputs.`
  }</p>
</main>
<script type="application/json" id="data">${scriptData(data)}</script>`;
  return htmlDocument({ title: `${title}: turnwire logs`, style: STYLE, script: FILTER_FORM_SCRIPT + SCRIPT, body });
}
