import type { Branch } from "../model.js";
import type { Piece } from "./code.js";
import { fork, type Reading } from "./reading.js";
import { lastUpTo, matchAt, type Span } from "./source.js";

/** The server-side tags of a page: Jinja, Liquid, Handlebars, Go, ERB, EJS, JSP, Blade and PHP. */
export interface Placeholders {
  /** The page at the same length: a letter for what prints, spaces for what only decides or comments. */
  masked: string;
  within(span: Span): Placeholder[];
  /** The choices of the server's own conditionals. */
  branchAt(offset: number): Branch;
}

interface Placeholder extends Span {
  role: "prints" | "comment" | "opens" | "turns" | "closes";
}

/** Longer openers first. */
const CLOSERS = new Map([
  ["<!--", "-->"],
  ["{{!--", "--}}"],
  ["{{--", "--}}"],
  ["{{{", "}}}"],
  ["{{", "}}"],
  ["{!!", "!!}"],
  ["{%", "%}"],
  ["{#", "#}"],
  ["<%--", "--%>"],
  ["<%", "%>"],
  ["<?", "?>"],
  ["${", "}"],
]);

const OPENER = new RegExp([...CLOSERS.keys()].map((opener) => opener.replace(/[{$?]/g, "\\$&")).join("|"), "g");
const COMMENT = /^(\{\{(!|--|-? ?\/\*)|\{#|<%(#|--)|<\?xml|\{%-?\s*comment\b)/;
const BLOCK_COMMENT = /\{%-?\s*comment\b.*?(\{%-?\s*endcomment\s*-?%\}|$)/sy;

function roleOf(written: string): Placeholder["role"] {
  if (COMMENT.test(written)) return "comment";
  if (/^(<%=|<\?=|\$\{|\{!!|\{\{\{)/.test(written)) return "prints";
  const words = written
    .replace(/^(<\?php|..)[-~_]?/, "")
    .replace(/[-~_]?..$/, "")
    .trim();
  if (/^(\}\s*)?(else|elif|elsif|elseif|when)\b/.test(words) || /^\{%-?\s*empty\b/.test(written)) return "turns";
  if (/^(\/\w|end(if|unless|for|foreach|while|case|with)?\b|\}[);\s]*$)/.test(words)) return "closes";
  const opens = /^(#\w|\^\w|(if|unless|for|foreach|while|case|range|with)[\s(]|(block|define) ")|(\{|\bdo( \|.*\|)?)$/;
  return opens.test(words) ? "opens" : "prints";
}

function findPlaceholders(text: string): Placeholder[] {
  const found: Placeholder[] = [];
  // By closer, so that the same stretch is not searched again for each opener in it.
  const hopelessUntil = new Map<string, number>();
  let end = 0;
  for (const { 0: opener, index: start } of text.matchAll(OPENER)) {
    const closer = CLOSERS.get(opener) as string;
    if (start < end || start < (hopelessUntil.get(closer) ?? 0)) continue;
    const closed = text.indexOf(closer, start + opener.length);
    // In a script, `{{` and `${` are JavaScript's own, and must not hide where it ends.
    const scriptEnd = closed === -1 || opener === "<!--" ? -1 : text.slice(start, closed).search(/<\/(script|style)/i);
    if (closed === -1 || scriptEnd !== -1) {
      hopelessUntil.set(closer, closed === -1 ? text.length : start + scriptEnd);
      continue;
    }
    end = closed + closer.length;
    if (opener === "<!--") continue;
    const role = roleOf(text.slice(start, end));
    end = Math.max(end, start + matchAt(BLOCK_COMMENT, text, start).length);
    found.push({ start, end, role });
  }
  return found;
}

/** The branch that holds after each placeholder. */
function branchesAfter(reading: Reading, placeholders: Placeholder[]): Branch[] {
  const open: { branch: Branch; otherwise: Branch }[] = [];
  return placeholders.map(({ role }) => {
    const innermost = open.at(-1);
    if (role === "closes") open.pop();
    if (role === "opens" || (role === "turns" && innermost)) {
      const [branch, otherwise] = fork(reading, (role === "opens" ? innermost?.branch : open.pop()?.otherwise) ?? []);
      open.push({ branch, otherwise });
    }
    return open.at(-1)?.branch ?? [];
  });
}

export function readPlaceholders(reading: Reading): Placeholders {
  const { text } = reading.source;
  const frontMatter = /^---\n.*?\n---\n/s.exec(text)?.[0].length ?? 0;
  const all = findPlaceholders(" ".repeat(frontMatter) + text.slice(frontMatter));
  if (frontMatter) all.unshift({ start: 0, end: frontMatter, role: "comment" });
  const starts = all.map(({ start }) => start);
  const branches = branchesAfter(reading, all);
  let masked = "";
  for (const { start, end, role } of all) {
    masked += text.slice(masked.length, start) + (role === "prints" ? "\uE000" : " ").repeat(end - start);
  }
  return {
    masked: masked + text.slice(masked.length),
    within: ({ start, end }) =>
      all.slice(lastUpTo(starts, start), lastUpTo(starts, end) + 1).filter((one) => one.start < end && one.end > start),
    branchAt: (offset) =>
      (offset > (starts[0] ?? Number.POSITIVE_INFINITY) && branches[lastUpTo(starts, offset - 1)]) || [],
  };
}

/** The span cut at its placeholders. */
export function piecesWithin(text: string, span: Span, holes: Placeholder[]): (Piece & Span)[] {
  const pieces: (Piece & Span)[] = [];
  let start = span.start;
  for (const hole of holes) {
    pieces.push({ text: text.slice(start, hole.start), start, end: hole.start });
    if (hole.role !== "comment") pieces.push({ code: undefined, start: hole.start, end: hole.end });
    start = hole.end;
  }
  return [...pieces, { text: text.slice(start, span.end), start, end: span.end }];
}
