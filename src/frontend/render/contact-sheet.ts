import { readBytes } from "../../base/files.js";
import { type Html, html, type Piece } from "../../base/html.js";
import { VIEWPORTS } from "./screenshots.js";
import type { PageProblem, RenderReport, Screenshot } from "./types.js";

const STYLE = html`
:root { color-scheme: light dark; --ground: #f6f6f4; --ink: #1c1d1f; --soft: #55585e; --line: #c9cac6; --bad: #a8231b; --good: #17663a }
@media (prefers-color-scheme: dark) { :root { --ground: #17181a; --ink: #ececea; --soft: #a9acb2; --line: #43454a; --bad: #ff9b92; --good: #7fd6a2 } }
body { max-width: 110rem; margin: 0 auto; padding: 2rem clamp(1rem, 3vw, 3rem); background: var(--ground); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2 { margin: 0 0 .5rem; line-height: 1.2 }
a { color: inherit }
section { margin-top: 2.5rem; padding-top: 1.5rem; border-top: 1px solid var(--line) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1.5rem }
dd { margin: 0 }
dt, figcaption, .advisory, .where { color: var(--soft) }
ul { margin: 0 0 1.25rem; padding-left: 1.25rem }
li { margin: .375rem 0 }
li code { display: block; font-size: .875rem }
pre { white-space: pre-wrap; font-size: .875rem }
.blocking, .failed, .tree-changed { color: var(--bad) }
.passed { color: var(--good) }
.widths { display: grid; gap: 1.25rem; align-items: start }
@media (min-width: 48rem) { .widths { grid-template-columns: ${VIEWPORTS.map(({ width }) => `${width}fr `)} } }
figure { margin: 0 }
figcaption { margin-bottom: .375rem; font-size: .875rem }
figure div { width: fit-content; border: 1px solid var(--line) }
img { display: block; max-width: 100%; height: auto }`;

function problemItem({ severity, kind, rule, message, widths, elements = [] }: PageProblem): Html {
  return html`<li><strong class="${severity}">${severity} ${rule ?? kind}</strong> ${message}
<span class="where">at ${widths.join(", ")} px</span>${elements.map((element) => html`<code>${element}</code>`)}</li>`;
}

function figure(images: Screenshot[]): Piece {
  const last = images.at(-1);
  if (!last) return undefined;
  const { route, viewport, pageHeight } = last;
  const shown = last.top + last.height;
  const pictures = images.map(({ path, mediaType, top, height }) => {
    const source = { markup: `data:${mediaType};base64,${readBytes(path).toString("base64")}` };
    const alt = `${route} at ${viewport.width} px wide, from ${top} px down`;
    return html`<img alt="${alt}" width="${viewport.width}" height="${height}" src="${source}">`;
  });
  const cut = shown < pageHeight && `, the first ${shown} of ${pageHeight} px`;
  return html`<figure><figcaption>${viewport.width} × ${viewport.height}${cut}</figcaption><div>${pictures}</div></figure>`;
}

function section(report: RenderReport, route: string, index: number): Html {
  const [problems, images] = [report.problems, report.screenshots];
  const items = problems.filter((one) => one.route === route).map(problemItem);
  const at = (width: number): Screenshot[] =>
    images.filter((one) => one.route === route && one.viewport.width === width);
  return html`<section id="route-${index}"><h2>${route}</h2>
${items.length > 0 ? html`<ul>${items}</ul>` : html`<p class="where">No problem was measured.</p>`}
<div class="widths">${VIEWPORTS.map(({ width }) => figure(at(width)))}</div></section>
`;
}

/** One page that holds its images, runs no script and fetches nothing. */
export function contactSheet(project: string, report: RenderReport): string {
  const { status, reason, hint, server, routes } = report;
  const facts: [string, Piece][] = [
    ["Routes", routes.map((route, index) => html`${index > 0 && ", "}<a href="#route-${index}">${route}</a>`)],
    ["Left out", report.omittedRoutes.join(", ")],
    ["Dynamic", report.dynamicRoutes.join(", ")],
    ["Blocked hosts", report.blockedHosts.join(", ")],
    ["Server", server && `${server.name}${server.folder === "." ? "" : ` in ${server.folder}`}`],
    ["Browser", report.browser],
    ["Rendered", report.finishedAt.replace(/T(.{5}).*/, " $1 UTC")],
  ];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Render of ${project}: ${status}</title><style>${STYLE}</style></head>
<body><header><h1>Render of ${project}: <span class="${status}">${status}</span></h1>
<p>${reason}. ${hint?.replaceAll("`", "")}</p>
<dl>${facts.map(([name, value]) => (value ? html`<dt>${name}</dt><dd>${value}</dd>` : undefined))}</dl></header>
<main>${routes.map((route, index) => section(report, route, index))}
${server?.output && html`<section><h2>The server's last output</h2><pre>${server.output}</pre></section>`}</main></body></html>
`.markup;
}
