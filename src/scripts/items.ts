// The Markdown side of a script: which text is a command. The parser finds the blocks, and the source gives the text.
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { DEEP_NESTING, type MarkdownNode, markdownBlocks } from "../base/markdown.js";
import { normalizeText } from "../skill/front-matter.js";
import { COMMAND_ITEM } from "../skill/script-files.js";

export interface Block {
  kind: "fence" | "list" | "text";
  line: number;
  lastLine: number;
  /** What a fence holds. */
  code: string;
}

/** A top-level list item. */
export interface Item {
  line: number;
  /** As typed, less the marker and the item's indentation. */
  lines: string[];
  /** The lines that belong to it only because no blank line came first. */
  unindented: number[];
  blocks: Block[];
}

const FRONT_MATTER = /^---[ \t]*\n.*?\n---[ \t]*$/ms;
const FENCE = /^(`{3,}|~{3,})/;
/** What would be a command, had it a proper marker. */
const STRAY_COMMAND = /^\s*(?:[-+*•–—]|\d+[.)])\s*(?:run|agent|each\s\w+\sin\s\w+)(?:\s(?:as|with)\s[\w\s,]+)?:/;

export const syntaxError = (line: number, message: string, hint: string): Diagnostic =>
  errorDiagnostic("SCRIPT_SYNTAX", message, { line, hint });

const strayCommand = (line: number): Diagnostic =>
  syntaxError(
    line,
    "This looks like a command, but is no list item",
    'Start it with "- ", a plain hyphen and a plain space, after a blank line.',
  );

/** Front matter is commentary, and its lists are YAML's. Commands between two rules are no front matter. */
function withoutFrontMatter(text: string): string {
  const found = FRONT_MATTER.exec(text);
  if (found?.index !== 0 || COMMAND_ITEM.test(found[0])) return text;
  return found[0].replace(/[^\n]/g, "") + text.slice(found[0].length);
}

function placeOf({ position }: MarkdownNode): { line: number; lastLine: number; column: number } {
  return { line: position?.start.line ?? 1, lastLine: position?.end.line ?? 1, column: position?.start.column ?? 1 };
}

function blockOf(node: MarkdownNode, lines: string[]): Block {
  const { line, lastLine, column } = placeOf(node);
  const isFence = node.type === "code" && FENCE.test(lines[line - 1]?.slice(column - 1) ?? "");
  return { kind: isFence ? "fence" : node.type === "list" ? "list" : "text", line, lastLine, code: node.value ?? "" };
}

function itemOf(node: MarkdownNode, lines: string[]): Item {
  const { line, lastLine } = placeOf(node);
  const [first = "", ...rest] = lines.slice(line - 1, lastLine);
  const marker = /^\s*\S+\s*/.exec(first)?.[0] ?? "";
  const indentation = new RegExp(`^(?: {0,3}\\t| {1,${marker.length}})`);
  return {
    line,
    lines: [first.slice(marker.length), ...rest.map((text) => text.replace(indentation, ""))],
    unindented: rest.flatMap((text, at) => (/^\S/.test(text) ? line + 1 + at : [])),
    blocks: (node.children ?? []).map((child) => blockOf(child, lines)),
  };
}

/** Where Markdown reads the text otherwise than its author did, and a command would be lost. */
function lostCommands(block: Block, lines: string[], type: string): Diagnostic[] {
  const own = lines.slice(block.line - 1, block.lastLine);
  const linesLike = (pattern: RegExp): number[] =>
    own.flatMap((text, at) => (pattern.test(text) ? block.line + at : []));
  if (block.kind === "fence" && (own.length === 1 || !FENCE.test(own.at(-1)?.trim() ?? ""))) {
    return [syntaxError(block.line, "This code block is never closed", "End it with ```, and indent all of it alike.")];
  }
  if (block.kind === "list") {
    return linesLike(STRAY_COMMAND).map((line) =>
      warning("SCRIPT_NESTED", "This item is nested, so it is no command", { line, hint: "Unindent it to run it." }),
    );
  }
  return type === "paragraph" || type === "heading" ? linesLike(STRAY_COMMAND).map(strayCommand) : [];
}

export function readItems(source: string): { items: Item[]; diagnostics: Diagnostic[] } {
  const text = withoutFrontMatter(normalizeText(source));
  const lines = text.split("\n");
  const unreadable = lines.findIndex((line) => line.includes("\0") || DEEP_NESTING.test(line));
  if (unreadable !== -1) {
    const hint = "Save the script as UTF-8, with lists and quotes less than 40 deep.";
    return { items: [], diagnostics: [syntaxError(unreadable + 1, "This holds a NUL, or nests too deeply", hint)] };
  }

  const top = markdownBlocks(text);
  const itemNodes = top.flatMap((node) => (node.type === "list" ? (node.children ?? []) : []));
  const items = itemNodes.map((node) => itemOf(node, lines));
  const diagnostics = [
    ...top.flatMap((node) => (node.type === "list" ? [] : lostCommands(blockOf(node, lines), lines, node.type))),
    ...items.flatMap(({ blocks }) => blocks.flatMap((block) => lostCommands(block, lines, "item"))),
    // Markdown joins such a line to the prompt above it.
    ...items.flatMap(({ unindented }) =>
      unindented.filter((line) => STRAY_COMMAND.test(lines[line - 1] ?? "")).map(strayCommand),
    ),
  ];
  return { items, diagnostics };
}
