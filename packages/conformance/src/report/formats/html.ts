import { createHash } from "node:crypto";
import type { DescribedReport } from "../described.js";
import type { Look } from "../look.js";
import { Markup, markup } from "../markup.js";
import { areas } from "../page/areas.js";
import { failures } from "../page/failures.js";
import { FILTER_SCRIPT, filter } from "../page/filter.js";
import { header } from "../page/header.js";
import { STYLE } from "../page/style.js";

/** One page that loads nothing. All of it but the filter works without its script. */
export function html(report: DescribedReport, look: Look): string {
  // Should escaping ever fail, the browser still runs, styles and fetches nothing of a subject's.
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(FILTER_SCRIPT)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.verdict.toUpperCase()}: ${report.title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
</head>
<body>
${header(report)}
<main>
${filter(report)}
${failures(report, look)}
${areas(report)}
</main>
<script>${new Markup(FILTER_SCRIPT)}</script>
</body>
</html>`.toFile();
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
