/**
 * Draws the rows from the page's data. It makes only elements and text nodes, and never parses a text as HTML. A lane
 * is drawn when it comes near the window, and a row's list when it is opened, so a large tree opens as fast as a small one.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const { origin, length, folds, foldMs, words, agents } = JSON.parse(byId("data").textContent);
const TICK_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat([1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400].map((s) => s * 1000));
const TICK_PIXELS = 80;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function duration(ms, exact) {
  if (ms < 1000) return ms === 0 ? "0" : Math.round(ms) + " ms";
  if (ms < 60000) return Number((ms / 1000).toFixed(exact ? 3 : 1)) + " s";
  const seconds = exact ? ms / 1000 : Math.round(ms / 1000);
  const parts = [[Math.floor(seconds / 86400), "d"], [Math.floor(seconds / 3600) % 24, "h"], [Math.floor(seconds / 60) % 60, "min"], [Number((seconds % 60).toFixed(3)), "s"]];
  return parts.slice(parts.findIndex(([count]) => count > 0)).slice(0, exact ? 4 : 2).filter(([count]) => count > 0).map((part) => part.join(" ")).join(" ");
}

function spanOf([kind, label, result, start, ms, tokens, ...texts]) {
  return { kind: words[kind], label: words[label], result: words[result], start, ms, tokens, texts };
}

function measuresOf({ ms, tokens }) {
  return [ms > 0 && duration(ms), tokens > 0 && tokens.toLocaleString("en") + " tokens"].filter(Boolean).join(" · ");
}

// The axis. A position is a time from which the folded part of each earlier pause has been taken away.
const positionOf = (time) => folds.reduce((position, [start, end]) => position - Math.max(0, Math.min(time, end) - start) * (1 - foldMs / (end - start)), time);
let view;
let marks = [];
const percentOf = (time) => (100 * (positionOf(time) - view.from)) / view.width;

function place(element, start, end) {
  const left = percentOf(start);
  element.style.left = "min(" + Math.max(left, -1) + "%, 100% - 4px)";
  element.style.width = Math.min(percentOf(end), 101) - Math.max(left, -1) + "%";
  return element;
}

function show(start, end) {
  view = { start, end, from: positionOf(start), width: Math.max(positionOf(end) - positionOf(start), 1) };
  const pixels = Math.max(byId("ticks").clientWidth, TICK_PIXELS);
  const least = (view.width * TICK_PIXELS) / pixels;
  const step = TICK_STEPS.find((each) => each >= least) ?? 864e5 * Math.ceil(least / 864e5);
  const labels = [];
  const label = (className, text, percent) => {
    const [middle, half] = [(percent * pixels) / 100, 3.6 * text.length + 5];
    if (percent < 0 || middle + half > pixels + 24 || labels.some((other) => Math.abs(other.middle - middle) < other.half + half)) return;
    const element = make("span", className, text);
    element.style.left = percent + "%";
    labels.push({ middle, half, element });
  };
  const visible = folds.filter(([from, to]) => to > start && from < end);
  marks = visible.map(([from, to]) => place(make("b", "fold"), from, to));
  for (const [from, to] of visible) label("fold", "+" + duration(to - from), (percentOf(from) + percentOf(to)) / 2);
  const edges = [start, ...visible.flat(), end];
  for (let index = 0; index < edges.length; index += 2) {
    for (let time = Math.ceil(edges[index] / step) * step; time <= edges[index + 1]; time += step) {
      marks.push(place(make("b"), time, time));
      label("", duration(time, true), percentOf(time));
    }
  }
  byId("ticks").replaceChildren(...labels.map(({ element }) => element));
  byId("whole").hidden = start === 0 && end === length;
  for (const row of rows) {
    nearWindow.unobserve(row.element);
    nearWindow.observe(row.element);
  }
}

function drawLane(row) {
  if (row.drawnFor === view) return;
  row.drawnFor = view;
  const bars = document.createDocumentFragment();
  for (const [index, span] of row.agent.spans.map(spanOf).entries()) {
    if (span.start > view.end || span.start + span.ms < view.start) continue;
    const bar = place(make("i", span.kind + " " + span.result), span.start, span.start + span.ms);
    bar.title = [span.label, span.result, measuresOf(span)].filter(Boolean).join(" · ");
    bar.dataset.index = index;
    bars.append(bar);
  }
  row.lane.replaceChildren(...marks.map((mark) => mark.cloneNode()), bars);
}

function textList(texts) {
  return texts.length > 0 && make("dl", "", ...texts.flatMap(([caption, start, omitted, end]) => {
    const gap = omitted && make("mark", "", omitted.toLocaleString("en") + " characters are left out.");
    return [make("dt", "", words[caption]), make("dd", "", make("pre", "", start, gap, end))];
  }));
}

function spanItem(span, isOpen) {
  const hasText = span.texts.length > 0;
  const result = span.result && make("em", span.result, span.result);
  const what = make("span", "", make("i", span.kind + " " + span.result), span.label, result);
  const line = make(hasText ? "summary" : "div", "", make("time", "", duration(span.start)), what, make("small", "", measuresOf(span)));
  line.firstChild.title = new Date(origin + span.start).toISOString();
  const item = make(hasText ? "details" : "div", "span of-" + span.kind, line, textList(span.texts));
  if (isOpen) item.open = true;
  return item;
}

function fillPanel(row) {
  if (row.items) return;
  const { id, name, work, facts, spans, texts } = row.agent;
  const all = spans.map(spanOf);
  const lastTurns = all.filter(({ kind }) => kind === "turn").slice(-3);
  row.items = all.map((span) => spanItem(span, lastTurns.includes(span)));
  const zoom = all.length > 0 && make("button", "", "Zoom to this agent");
  if (zoom) zoom.onclick = () => show(all[0].start, all.reduce((end, { start, ms }) => Math.max(end, start + ms), 0));
  const about = [id, words[name] !== id && words[name], work, ...facts.split("\\n")].filter(Boolean).map((fact) => make("li", "", fact));
  const panel = make("div", "panel", make("header", "", make("ul", "facts", ...about), zoom));
  for (const item of row.items) panel.append(item);
  panel.append(textList(texts) || "");
  row.element.append(panel);
}

function rowOf(agent) {
  const icon = make("span", "icon " + agent.standing);
  Object.assign(icon, { role: "img", ariaLabel: agent.standing });
  const note = agent.work ?? (agent.id.startsWith(words[agent.name]) ? "" : words[agent.name]);
  const who = make("span", "who", icon, make("code", "", agent.id), make("small", "", note));
  who.style.setProperty("--depth", Math.min(agent.depth, 8));
  who.title = [agent.id, note].filter(Boolean).join(" · ");
  const lane = make("span", "lane");
  const summary = make("summary", "", who, lane, make("span", "tokens", agent.tokens > 0 && compact.format(agent.tokens)));
  const row = { agent, lane, element: make("details", "agent", summary) };
  row.element.ontoggle = () => fillPanel(row);
  summary.onclick = (event) => {
    fillPanel(row);
    const item = row.items[event.target.dataset.index];
    if (!item) return;
    event.preventDefault();
    document.querySelector(".chosen")?.classList.remove("chosen");
    item.classList.add("chosen");
    row.element.open = item.open = true;
    item.scrollIntoView({ block: "nearest" });
  };
  return row;
}

function proseOf({ id, name, work, spans, texts }) {
  const all = [...texts, ...spans.flatMap((span) => spanOf(span).texts)];
  const parts = [id, words[name], work, ...spans.map((span) => spanOf(span).label), ...all.flatMap(([, start, , end]) => [start, end])];
  return parts.join(" ").toLowerCase();
}

const form = byId("filter");
function filter() {
  const wanted = form.words.value.toLowerCase().split(" ").filter(Boolean);
  const standing = new FormData(form).get("standing");
  for (const row of rows) {
    const hasWords = wanted.every((word) => (row.prose ??= proseOf(row.agent)).includes(word));
    row.element.hidden = !hasWords || (standing !== "" && row.agent.standing !== standing);
  }
  const count = rows.filter(({ element }) => !element.hidden).length;
  byId("matches").textContent = count === rows.length ? "" : count === 0 ? "No agent matches." : count + " of " + rows.length + " agents";
}

const rows = agents.map(rowOf);
const rowByElement = new Map(rows.map((row) => [row.element, row]));
const nearWindow = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) drawLane(rowByElement.get(target));
}, { rootMargin: "100%" });
byId("rows").append(...rowByElement.keys());
byId("length").textContent = length > 0 ? ", " + duration(length) : "";
byId("began").textContent = "began " + new Date(origin).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
byId("whole").onclick = () => show(0, length);
show(0, length);
for (const row of rows.slice(0, 40)) drawLane(row);
if (rows.length === 1) rows[0].element.open = true;
addEventListener("resize", () => show(view.start, view.end));
addEventListener("beforeprint", () => rows.forEach(drawLane));
connectFilter(form, filter);
`;
