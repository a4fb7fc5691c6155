import type { Span } from "../base/span.js";

export interface TextLine extends Span {
  text: string;
}

export interface LineIndex {
  numberAt(offset: number): number;
  /** Without its line break. */
  line(number: number): TextLine;
}

/** Costs nothing until it is asked, as most files have no finding. */
export function indexLines(text: string): LineIndex {
  let known: number[] | undefined;
  const starts = (): number[] => {
    known ??= [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    return known;
  };
  return {
    numberAt: (offset) => countUpTo(starts(), (start) => start <= offset),
    line(number) {
      const [start, end] = [starts()[number - 1] ?? 0, (starts()[number] ?? text.length + 1) - 1];
      return { start, end, text: text.slice(start, end) };
    },
  };
}

/** How many items pass, where all that do come first. */
export function countUpTo<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each line in which the global pattern `sign` occurs, once. */
export function* linesWith(text: string, sign: RegExp, goesOn = (_line: string) => false): Generator<TextLine> {
  let end = -1;
  for (const { index } of text.matchAll(sign)) {
    if (index < end) continue;
    const start = index === 0 ? 0 : text.lastIndexOf("\n", index - 1) + 1;
    end = start - 1;
    let from: number;
    do {
      from = end + 1;
      const next = text.indexOf("\n", from);
      end = next === -1 ? text.length : next;
    } while (end < text.length && goesOn(text.slice(from, end)));
    yield { start, end, text: text.slice(start, end) };
  }
}

/** As `linesWith`, with the lines that a shell would join to each. The joins become spaces, so offsets hold. */
export function* commandsWith(text: string, sign: RegExp): Generator<TextLine> {
  // A row of a Markdown table ends in a bar too, and no backslash carries a comment on.
  const goesOn = (line: string): boolean => /[\\|]$/.test(line.trimEnd()) && !/^\s*[|#]/.test(line);
  for (const line of linesWith(text, sign, goesOn)) {
    yield { ...line, text: line.text.replace(/\\?\r?\n/g, (join) => " ".repeat(join.length)) };
  }
}
