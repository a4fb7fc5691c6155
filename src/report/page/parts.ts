import type { Diagnostic, Severity } from "../../base/diagnostics.js";
import { type Html, html, type Piece } from "../../base/html.js";
import { shorten } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import type { Facts, SectionId } from "../facts.js";
import { shownMessage, shownPath } from "../shown-text.js";
import type { View } from "../skill-row.js";
import { figure } from "./axis.js";

export interface Section {
  id: SectionId;
  title: string;
  /** Undefined if its source could not be read. */
  body(facts: Facts): Html | undefined;
}

const LONGEST_MESSAGE = 600;
const SEVERITY_WORDS: Record<Severity, string> = { error: "Problem", warning: "Warning", info: "Note" };

/** Each level has a shape and a word as well as a colour. */
export function badge(severity: Severity, word = SEVERITY_WORDS[severity]): Html {
  return html`<span class="badge ${severity}">${word}</span>`;
}

/** Sets what stands in backticks as code. */
export function prose(text: string): Piece {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
}

export function empty(text: string): Html {
  return html`<p class="empty">${prose(text)}</p>`;
}

/** Leads to the library, searched for that skill. */
export function skillLink(id: string): Html {
  return html`<a class="id" href="#library" data-search="${id}">${id}</a>`;
}

export function viewLink(view: View, text: Piece): Html {
  return html`<a href="#library" data-view="${view}">${text}</a>`;
}

/** A page that listed everything would be slow to open, so past `most` it names what does. */
export function someOf<T>(items: T[], most: number, item: (one: T) => Piece, lister: Piece): Html {
  const rest = items.length - most;
  return html`<ul class="rows">${items.slice(0, most).map((one) => html`<li>${item(one)}</li>`)}</ul>
${rest > 0 && html`<p class="aside">${figure(rest)} more: ${lister} lists all.</p>`}`;
}

export function diagnosticText(workspace: Workspace, { severity, message, hint, path, line }: Diagnostic): Html {
  const shown = (text: string): Piece => prose(shorten(shownMessage(workspace, text), LONGEST_MESSAGE));
  const place =
    path && html`<span class="place">${shownPath(workspace, path)}${line !== undefined && `:${line}`}</span>`;
  return html`${badge(severity)}<div><p class="message">${shown(message)}</p>${place}${hint && html`<p class="aside">${shown(hint)}</p>`}</div>`;
}

/** The first column heads its row, and the others hold figures. */
export function figureTable(name: string, heading: string[], rows: (string | number)[][]): Html {
  const body = rows.map(
    ([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  );
  return html`<details><summary>${name}</summary><div class="scroller" role="region" aria-label="${name}" tabindex="0">
<table class="figures"><thead><tr>${heading.map((text) => html`<th scope="col">${text}</th>`)}</tr></thead><tbody>${body}</tbody></table></div></details>`;
}
