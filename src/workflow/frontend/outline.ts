// A Markdown document as a flat list of lines, each knowing what it is.
import { type MarkdownNode, markdownBlocks } from "../../base/markdown.js";
import { oneLine } from "../../base/text.js";

export interface Line {
  /** An `item` is the first line of a list item, and a `row` is in a table's body. */
  kind: "heading" | "item" | "header" | "row" | "text" | "code" | "comment";
  text: string;
  /** A heading's level, or how many lists deep any other line is. */
  depth: number;
  /** Of a header or a row. */
  cells?: string[];
}

const COMMENT = /<!--.*?(?:-->|$)/gs;
const MOST_COLUMNS = 50;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** A short row is filled up with blanks. */
function cellsOf(row: string, columns = 0): string[] {
  const cells = row.replace(/^\||\|$/g, "").split("|");
  return Array.from({ length: Math.max(cells.length, columns) }, (_, at) => cells[at]?.trim() ?? "");
}

/** A pipe in code or after a backslash divides no cells. */
function textOf({ type, value, children = [] }: MarkdownNode): string {
  if (type === "break") return "\n";
  return type === "inlineCode" ? (value ?? "").replaceAll("|", "¦") : (value ?? children.map(textOf).join(""));
}

/** Tables are no part of CommonMark, so the parser gives one as a paragraph. */
function proseLines(source: string, depth: number): Line[] {
  const comments = (source.match(COMMENT) ?? []).map((text): Line => ({ kind: "comment", text: oneLine(text), depth }));
  const texts = source.replace(COMMENT, "").split("\n").map(oneLine).filter(Boolean);
  const rule = texts.findIndex((text) => TABLE_RULE.test(text));
  const columns = Math.min(cellsOf(texts[rule] ?? "").length, MOST_COLUMNS);
  const lines = texts.flatMap((text, at): Line[] => {
    if (TABLE_RULE.test(text)) return [];
    const isInTable = text.startsWith("|") || (rule !== -1 && at >= rule - 1 && text.includes("|"));
    if (!isInTable) return [{ kind: "text", text, depth }];
    const isHeader = rule === -1 ? at === 0 && texts.length > 1 : at === rule - 1;
    return [{ kind: isHeader ? "header" : "row", text, depth, cells: cellsOf(text, columns) }];
  });
  return [...lines, ...comments];
}

function linesOf(node: MarkdownNode, depth: number): Line[] {
  const inner = (deeper: number): Line[] => (node.children ?? []).flatMap((child) => linesOf(child, depth + deeper));
  switch (node.type) {
    case "heading":
      return [{ kind: "heading", text: oneLine(textOf(node).replace(COMMENT, "")), depth: node.depth ?? 1 }];
    case "listItem":
      return inner(1).map((line, at) => (at === 0 && line.kind === "text" ? { ...line, kind: "item" } : line));
    case "code":
      return proseLines(textOf(node), depth).map((line) => (line.kind === "text" ? { ...line, kind: "code" } : line));
    case "html":
      return proseLines(textOf(node).replace(/<\/?[a-z][^<>]*>/gi, " "), depth);
    case "paragraph":
      return proseLines(textOf(node), depth);
    default:
      return inner(0);
  }
}

export function outlineOf(markdown: string): Line[] {
  return markdownBlocks(markdown.replaceAll("\\|", "¦")).flatMap((block) => linesOf(block, 0));
}
