import type { DescribedReport } from "../described.js";
import { type Markup, markup } from "../markup.js";
import { rulesThatAre } from "../outline.js";
import { FILTER_FORM_SCRIPT } from "./filter-form.js";
import { STANDINGS } from "./marks.js";

/** The controls stay hidden until the script has made them work. */
export function filter(report: DescribedReport): Markup {
  const choice = (value: string, word: string, count: number): Markup | false =>
    count > 0 &&
    markup`<label><input type="radio" name="standing" value="${value}"${value === "" && " checked"}><span>${word} <b>${count}</b></span></label>`;
  return markup`<form id="filter" role="search" autocomplete="off" hidden>
<input type="search" name="words" aria-label="Filter the rules" aria-keyshortcuts="/" placeholder="Filter the rules (press /)">
<div role="radiogroup" aria-label="Verdict">${choice("", "all", report.rules.length)}${STANDINGS.map(
    ({ standing, word }) => choice(standing, word, rulesThatAre(standing, report).length),
  )}</div>
</form>
<p id="matches" role="status"></p>`;
}

/** This script hides each `data-standing` that doesn't match, and each `data-group` that is then empty. */
export const FILTER_SCRIPT = `${FILTER_FORM_SCRIPT}
const form = document.getElementById("filter");
const all = (selector) => [...document.querySelectorAll(selector)];
const proseOf = (item) => [...item.querySelectorAll("[data-words]")].map((part) => part.textContent).join(" ");
const items = all("[data-standing]").map((item) => [item, proseOf(item).toLowerCase()]);
const areas = all("details.area").map((area) => [area, area.open]);

function apply() {
  const words = form.words.value.toLowerCase().replaceAll("*", "").split(" ").filter(Boolean);
  const standing = new FormData(form).get("standing");
  const active = words.length > 0 || standing !== "";
  for (const [item, prose] of items) {
    item.hidden = (standing !== "" && item.dataset.standing !== standing) || !words.every((word) => prose.includes(word));
  }
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-standing]:not([hidden])");
  for (const [area, wasOpen] of areas) area.open = active || wasOpen;
  const count = all(".rule:not([hidden])").length;
  const matches = count === 0 ? "No rule matches." : count + " of " + all(".rule").length + " rules";
  document.getElementById("matches").textContent = active ? matches : "";
}

form.hidden = false;
connectFilter(form, apply);
`;
