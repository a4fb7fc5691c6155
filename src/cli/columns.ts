// Text measured in a terminal's columns, of which a Chinese character or an emoji takes two.
import stringWidth from "fast-string-width";
import { shorten } from "../base/text.js";
import { fill } from "./paragraph.js";

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

export function pad(text: string, columns: number): string {
  return text + " ".repeat(Math.max(columns - widthOf(text), 0));
}

export function cut(text: string, columns: number): string {
  for (let characters = columns; characters > 0; ) {
    const short = shorten(text, characters);
    const excess = widthOf(short) - columns;
    if (excess <= 0) return short;
    characters -= Math.ceil(excess / 2);
  }
  return "";
}

/** Breaks at spaces only. */
export function wrap(text: string, columns: number): string[] {
  return fill(text.split(/(?<= )(?=\S)/), (line) => widthOf(line) <= columns);
}
