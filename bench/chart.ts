// Usage: npm run chart -- FILE. Puts what `npm run bench -- peers --json FILE` wrote in the docs: chart and table.
import { readFileSync, writeFileSync } from "node:fs";
import { type Figure, median, type Results } from "./measure.js";

const IMAGE = new URL("../docs/images/peers.svg", import.meta.url);
const PAGE = new URL("../docs/performance.md", import.meta.url);
const TABLE = /(?<=<!-- npm run chart -->\n).*(?=<!-- end -->)/s;
/** Two to a row. */
const PANELS = [
  ["Round trip", "more"],
  ["Streaming", "more"],
  ["Durable, 1 at once", "more"],
  ["Durable, 64 at once", "more"],
  ["Start", "less"],
  ["Idle memory", "less"],
] as const;
const [MARGIN, PANEL, LABEL, BAR, LINE, HEADING] = [20, 470, 230, 160, 22, 46];

/** It has a background of its own, because a page's theme need not be the system's. */
const STYLE = `
  .page { fill: #fff } text { font: 12px system-ui, sans-serif; fill: #1f2328 } .note { fill: #59636e }
  .title { font-size: 14px; font-weight: 600 } .range { stroke: #1f2328 }
  .ours { fill: #218bff } .peer { fill: #a5aeb8 } .floor { fill: none; stroke: #818b98 }
  @media (prefers-color-scheme: dark) {
    .page { fill: #0d1117 } text { fill: #f0f6fc } .note { fill: #9198a1 } .range { stroke: #f0f6fc }
    .ours { fill: #1f6feb } .peer { fill: #656c76 }
  }`;

const escaped = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const rounded = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function kindOf(name: string): string {
  if (/^(turnwire|SDK worker)/.test(name)) return "ours";
  return /^(bare|`node)/.test(name) ? "floor" : "peer";
}

function bar({ name, median, values }: Figure, y: number, most: number): string {
  const length = (value: number): number => Math.round((10 * BAR * Math.min(value, most)) / most) / 10;
  const [low, high] = [LABEL + length(Math.min(...values)), LABEL + length(Math.max(...values))];
  return [
    `<text x="${LABEL - 8}" y="${y + 11}" text-anchor="end">${escaped(name.replaceAll("`", ""))}</text>`,
    `<rect class="${kindOf(name)}" x="${LABEL}" y="${y}" width="${length(median)}" height="14"/>`,
    `<path class="range" d="M${low} ${y + 7}H${high}"/>`,
    `<text x="${high + 6}" y="${y + 11}">${median > most ? "… " : ""}${rounded(median)}</text>`,
  ].join("");
}

function panel(figures: Figure[], [work, better]: (typeof PANELS)[number]): string[] {
  const largest = (some: Figure[]): number => Math.max(...some.flatMap(({ values }) => values));
  // A floor that is far ahead is cut short, or nothing else could be compared.
  const most = Math.min(largest(figures), 3 * largest(figures.filter(({ name }) => kindOf(name) !== "floor")));
  const note = `${escaped(figures[0]?.unit ?? "")}, ${better} is better`;
  return [
    `<text y="14"><tspan class="title">${work}</tspan><tspan class="note" dx="8">${note}</tspan></text>`,
    ...figures.map((figure, index) => bar(figure, 26 + index * LINE, most)),
  ];
}

function chart({ machine, rows }: Results): string {
  const parts: string[] = [];
  let [top, bottom] = [MARGIN, MARGIN];
  for (const [index, about] of PANELS.entries()) {
    const figures = rows.flatMap(({ figure }) => (figure?.work === about[0] ? figure : []));
    if (figures.length === 0) throw new Error(`The results lack "${about[0]}". Run all of \`npm run bench -- peers\`.`);
    if (index % 2 === 0) top = bottom;
    bottom = Math.max(bottom, top + HEADING + figures.length * LINE);
    parts.push(`<g transform="translate(${MARGIN + (index % 2) * PANEL} ${top})">`, ...panel(figures, about), "</g>");
  }
  const size = `width="${2 * (MARGIN + PANEL)}" height="${bottom + MARGIN}"`;
  const legend = `Bars are medians, lines are ranges, and outlines are floors, cut short at "…". ${escaped(machine)}.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" ${size} viewBox="0 0 ${2 * (MARGIN + PANEL)} ${bottom + MARGIN}">`,
    "<title>turnwire beside its peers</title>",
    `<style>${STYLE}\n</style>`,
    `<rect class="page" ${size} rx="6"/>`,
    ...parts,
    `<text class="note" x="${MARGIN}" y="${bottom + 4}">${legend}</text>`,
    "</svg>\n",
  ].join("\n");
}

function table({ size, rounds, rows }: Results): string {
  const scaled = size === 1 ? "" : `, at ${size} of the sizes below`;
  const caption = `Taken in up to ${rounds} rounds${scaled}.`;
  const lines = rows.flatMap(({ figure, target, met }) => {
    if (figure === undefined) return [];
    // Only the first side of a group has no ratio, and that row names the work.
    const work = figure.ratios === undefined ? `${figure.work}, ${figure.unit}` : "";
    const ratio = figure.ratios === undefined ? "" : median(figure.ratios).toFixed(2);
    return `| ${work} | ${figure.name} | ${rounded(figure.median)} | ${ratio} | ${target}${met ? "" : ": MISSED"} |`;
  });
  const head = "| Work | Side | Median | Ratio | Target |\n|---|---|---|---|---|";
  return [`\n${caption}\n`, head, ...lines, "\n"].join("\n");
}

const [file] = process.argv.slice(2);
if (file === undefined) throw new Error("Name the file that `npm run bench -- peers --json FILE` wrote.");
const results: Results = JSON.parse(readFileSync(file, "utf8"));
if (results.format !== "turnwire-bench" || results.version !== 1)
  throw new Error(`${file} is not from \`bench --json\`.`);
const page = readFileSync(PAGE, "utf8");
if (!TABLE.test(page)) throw new Error("docs/performance.md has lost the comments that mark its table.");
writeFileSync(IMAGE, chart(results));
writeFileSync(
  PAGE,
  page.replace(TABLE, () => table(results)),
);
