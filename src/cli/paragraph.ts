import { printableLine } from "../base/text.js";
import type { Colour, Line, Piece } from "./terminal.js";

/** With the spaces after it. A command in backticks is one word, so that it can be copied. */
const WORD = /(?:`[^`]*`|[^ ])+ */g;

/** Each word ends in its spaces. One that fits no line runs on, so that the terminal keeps it one word to copy. */
export function fill(words: string[], fits: (line: string, at: number) => boolean): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const longer = `${lines.at(-1)}${word}`;
    if (lines.length > 0 && fits(longer.trimEnd(), lines.length - 1)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => line.trimEnd());
}

interface Layout {
  /** Starts the first line. */
  lead?: Piece;
  /** Of the other lines. Default: the width of `lead`. */
  indent?: number;
  colour?: Colour;
}

/**
 * One line in a pipe; on a terminal, broken between words. It counts characters and not columns, since `match` and
 * `load` would otherwise pay for the tables of wide ones at every start.
 */
export function paragraph(text: string, { lead = "", indent, colour }: Layout = {}): Line {
  const leadWidth = (typeof lead === "string" ? lead : lead.text).length;
  const margin = " ".repeat(indent ?? leadWidth);
  return (width) => {
    const shown = printableLine(text);
    const lines = width
      ? fill(shown.match(WORD) ?? [""], (line, at) => (at === 0 ? leadWidth : margin.length) + line.length <= width)
      : [shown];
    return lines.map((line, at) => [at === 0 ? lead : margin, colour ? { colour, text: line } : line]);
  };
}
