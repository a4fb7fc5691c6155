import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Html, html, type Piece } from "../../base/html.js";
import { groupBy } from "../../base/records.js";
import { count } from "../../base/text.js";
import type { Layer } from "../../library/digest.js";
import type { Concern } from "../attention.js";
import { builtText } from "../built-text.js";
import { OPENING } from "../destination.js";
import { distinct, type Facts } from "../facts.js";
import { alike } from "./alike.js";
import { audit } from "./audit.js";
import { figure } from "./axis.js";
import { cost } from "./cost.js";
import { library } from "./library.js";
import { diagnosticText, empty, type Section, someOf } from "./parts.js";
import { use } from "./use.js";
import { workflows } from "./workflows.js";

const SECTIONS: Section[] = [cost, use, library, alike, audit, workflows];
const MOST_GAPS = 3;

/** Only the page's own script may run, and nothing may be fetched or sent. */
function policyFor(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  return `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
}

function attentionList({ workspace }: Facts, concerns: Concern[]): Html {
  if (concerns.length === 0)
    return empty("Nothing on this page needs attention. `kitbag doctor` checks the set-up too.");
  const items = concerns.map(({ diagnostic, section, view }) => {
    const title = SECTIONS.find(({ id }) => id === section)?.title;
    const link = html`<a href="#${section}"${view && html` data-view="${view}"`}>${view ? `Show ${view}` : title}</a>`;
    return html`<li class="note">${diagnosticText(workspace, diagnostic)}${link}</li>`;
  });
  return html`<ul class="rows concerns">${items}</ul>`;
}

function sectionOf(facts: Facts, { id, title, body }: Section): Html {
  const gaps = distinct(facts.gaps[id]);
  const notes = someOf(
    gaps,
    MOST_GAPS,
    (gap) => html`<div class="note">${diagnosticText(facts.workspace, gap)}</div>`,
    html`<code>kitbag report --json</code>`,
  );
  const shown =
    body(facts) ?? empty("This could not be read. Mend what is named below, and run `kitbag report` again.");
  return html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>
${shown}${gaps.length > 0 && html`<h3>Left out of this section</h3>${notes}`}</section>
`;
}

const LAYER_WORDS: Record<Layer, string> = {
  repository: "from the repository",
  operator: "of your own",
  package: "from packages",
  builtin: "built in",
};

function summaryOf({ library }: Facts): Piece {
  if (!library?.all.length) return undefined;
  const layers = [...groupBy(library.all, ({ source }) => source.layer)];
  const shares = layers.map(
    ([layer, { length }]) => `${layers.length > 1 ? figure(length) : "all"} ${LAYER_WORDS[layer]}`,
  );
  return html`<p>${count(library.all.length, "skill")}${layers.length > 1 ? ":" : ","} ${shares.join(", ")}.</p>`;
}

export function reportPage(facts: Facts, concerns: Concern[]): string {
  const { project, folders } = facts.workspace;
  const name = project.root === folders.home ? "your home folder" : basename(project.root);
  const time = facts.now.toISOString();
  const script = builtText("page.js");
  return html`${{ markup: OPENING }}<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skills in ${name}: kitbag report</title><style>${{ markup: builtText("page.css") }}</style></head>
<body><header><p class="aside"><span class="product">kitbag report</span> <time datetime="${time}">${time.slice(0, 16).replace("T", " ")} UTC</time></p><h1>Skills in <bdi>${name}</bdi></h1>${summaryOf(facts)}</header>
<nav aria-label="Sections"><ul><li><a href="#attention">Needs attention</a></li>${SECTIONS.map(({ id, title }) => html`<li><a href="#${id}">${title}</a></li>`)}</ul></nav>
<main><section id="attention" aria-labelledby="attention-title"><h2 id="attention-title">Needs attention</h2>
${attentionList(facts, concerns)}</section>
${SECTIONS.map((section) => sectionOf(facts, section))}</main>
<footer class="aside">This page is a snapshot: <code>kitbag report</code> writes it anew. It names your own skills and your use of them, so read it before you share it.</footer>
<script>${{ markup: script }}</script></body></html>
`.markup;
}
