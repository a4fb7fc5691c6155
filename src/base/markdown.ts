import { fromMarkdown } from "mdast-util-from-markdown";

export interface MarkdownNode {
  type: string;
  value?: string;
  url?: string;
  /** A heading's level. */
  depth?: number;
  children?: MarkdownNode[];
  position?: Record<"start" | "end", { line: number; column: number }>;
}

/** The parser takes time in the square of the depth of lists and quotes. */
export const DEEP_NESTING = /^(?:[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t])){40}/m;

// With these off, the parser's time does not grow with the square of a paragraph's length.
const BLOCKS_ONLY = { disable: { null: ["attention", "labelStartImage", "labelStartLink", "labelEnd", "htmlText"] } };

/** The top-level blocks. Emphasis, links and tags within a line stay as they were typed. */
export function markdownBlocks(text: string): MarkdownNode[] {
  return fromMarkdown(text, { extensions: [BLOCKS_ONLY] }).children;
}
