import { type Html, html, type Piece } from "../../base/html.js";
import { count, shorten } from "../../base/text.js";
import { shownText } from "../shown-text.js";
import { figure } from "./axis.js";
import { empty, type Section, skillLink, someOf, viewLink } from "./parts.js";

const GROUPS = { open: 3, most: 100 };
const MOST_IN_GROUP = 4;
const LONGEST_DESCRIPTION = 400;
const WORD = /([\p{L}\p{M}\p{N}]+)/gu;

type Group = { id: string; description: string }[];

/** Marks the words that not all of the group have, since only those can tell its skills apart. */
function groupText(group: Group): Html {
  const shown = group.slice(0, MOST_IN_GROUP).map(({ id, description }) => {
    const text = shownText(description);
    return { id, text, words: new Set(text.toLowerCase().match(WORD)) };
  });
  const differs = (word: string): boolean => shown.some(({ words }) => !words.has(word.toLowerCase()));
  // Every second part is a word. The last may be cut short, and then says nothing.
  const marked = (text: string): Piece =>
    shorten(text, LONGEST_DESCRIPTION)
      .split(WORD)
      .map((part, at, parts) =>
        at % 2 === 1 && parts[at + 1] !== "…" && differs(part) ? html`<mark>${part}</mark>` : part,
      );
  const rest = group.length - shown.length;
  return html`<dl class="alike">${shown.map(({ id, text }) => html`<div><dt>${skillLink(id)}</dt><dd dir="auto"><samp>${marked(text)}</samp></dd></div>`)}</dl>
${rest > 0 && html`<p class="aside">And ${figure(rest)} more like these.</p>`}`;
}

export const alike: Section = {
  id: "alike",
  title: "Easily confused",
  body({ alike: groups }) {
    if (!groups) return undefined;
    if (groups.length === 0)
      return empty("No two descriptions are much alike. `kitbag eval <file>` tests matching on your own tasks.");
    const [first, rest] = [groups.slice(0, GROUPS.open), groups.slice(GROUPS.open)];
    const list = (some: Group[]): Html => someOf(some, GROUPS.most, groupText, viewLink("alike", "the library"));
    return html`<p class="lead">A model picks a skill by its description. In ${viewLink("alike", count(groups.length, "group"))}, the descriptions share most of their words. Those that differ are <mark>marked</mark>.</p>
${list(first)}${rest.length > 0 && html`<details><summary>${count(rest.length, "more group")}</summary>${list(rest)}</details>`}`;
  },
};
