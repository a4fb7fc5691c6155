import { gzipSync } from "node:zlib";
import { type Html, html, type Piece } from "../../base/html.js";
import { groupBy } from "../../base/records.js";
import { compareText } from "../../base/text.js";
import type { Facts } from "../facts.js";
import { ORDERS, type SkillRow, VIEWS } from "../skill-row.js";
import { skillRows } from "../skill-rows.js";
import { figure } from "./axis.js";
import { diagnosticText, empty, type Section, someOf } from "./parts.js";

const MOST_NOTES = 100;

function select(id: string, label: string, options: [value: string, text: string][]): Html {
  const items = options.map(([value, text]) => html`<option value="${value}">${text}</option>`);
  return html`<div><label for="${id}">${label}</label><select id="${id}" autocomplete="off">${items}</select></div>`;
}

function controls(rows: SkillRow[]): Html {
  const counted = (label: string, { length }: SkillRow[]): string => `${label} (${figure(length)})`;
  const origins = [...groupBy(rows, ({ origin }) => origin)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([origin, held]): [string, string] => [origin, counted(origin, held)]);
  const views = Object.entries(VIEWS).map(([view, { label, has }]): [string, string] => [
    view,
    counted(label, rows.filter(has)),
  ]);
  const orders = Object.entries(ORDERS).map(([order, { label }]): [string, string] => [order, label]);
  return html`<div id="controls" role="search"><div><label for="search">Search <kbd aria-hidden="true">/</kbd></label><input id="search" type="search" autocomplete="off" spellcheck="false" aria-keyshortcuts="/" placeholder="Name, description or path"></div>
${select("origin", "Origin", [["", "Anywhere"], ...origins])}${select("view", "Show", views)}${select("order", "Sort by", orders)}</div>`;
}

/** Packed, the rows of a large library take a quarter of the room, and no text in them can end the element. */
function dataOf(rows: SkillRow[]): Html {
  const markup = gzipSync(JSON.stringify(rows)).toString("base64");
  return html`<script id="skills" type="application/gzip">${{ markup }}</script>`;
}

function notesOf({ workspace, library }: Facts): Piece {
  const notes = library?.diagnostics.filter(({ severity }) => severity !== "info") ?? [];
  if (notes.length === 0) return undefined;
  const errorsFirst = notes.toSorted((a, b) => compareText(a.severity, b.severity));
  const list = someOf(
    errorsFirst,
    MOST_NOTES,
    (note) => html`<div class="note">${diagnosticText(workspace, note)}</div>`,
    html`<code>kitbag list --json</code>`,
  );
  return html`<details><summary>What was skipped, shadowed or held back (${figure(notes.length)})</summary>${list}</details>`;
}

export const library: Section = {
  id: "library",
  title: "Library",
  body(facts) {
    if (!facts.library) return undefined;
    const rows = skillRows(facts);
    const next = "`kitbag add <source>` brings a package, and `kitbag new <id>` starts a skill.";
    if (rows.length === 0) return html`${empty(`There is no skill here. ${next}`)}${notesOf(facts)}`;
    const onlyBuiltIns = facts.library.all.every(({ source }) => source.layer === "builtin");
    return html`${onlyBuiltIns && empty(`These all come with kitbag. ${next}`)}
<noscript>${empty("This table needs JavaScript. `kitbag list` prints the same skills.")}</noscript>
<div id="finder" hidden>${controls(rows)}
<div class="tally"><p id="status" role="status"></p><button id="clear" class="action" type="button">Clear filters</button></div>
<table class="skills" aria-labelledby="library-title"><thead><tr><th scope="col">Skill</th><th scope="col">Origin</th><th scope="col">Trust</th><th scope="col">Size</th><th scope="col">Loads</th></tr></thead><tbody id="rows"></tbody></table>
<button id="more" class="action" type="button">Show more skills</button></div>
${notesOf(facts)}${dataOf(rows)}`;
  },
};
