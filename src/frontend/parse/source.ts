import { oneLine, shorten } from "../../base/text.js";
import type { Located, ParseFailure } from "../model.js";

const EVIDENCE_CHARACTERS = 160;

/** Offsets in the whole file, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

export interface Source {
  text: string;
  lineAt(offset: number): number;
  locate(span: Span): Located;
}

/** Why a file cannot be read. `parseFile` returns it as a value. */
export class SyntaxFault extends Error {
  readonly failure: ParseFailure;

  constructor(line: number, cause: string) {
    super(cause);
    this.failure = { line, cause: cause.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase()) };
  }
}

/** The index of the last of the ascending `offsets` that is not past `offset`, or 0. */
export function lastUpTo(offsets: readonly number[], offset: number): number {
  let [low, high] = [0, offsets.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((offsets[middle] as number) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Lines are counted here alone, since the parsers disagree on what ends one. */
export function openSource(text: string): Source {
  const lineStarts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  const lineAt = (offset: number): number => lastUpTo(lineStarts, offset) + 1;
  function locate({ start, end }: Span): Located {
    // Indentation folds away, so more is cut out than is kept.
    const cut = text.slice(start, Math.min(end, start + 8 * EVIDENCE_CHARACTERS));
    const written = /[^ -~]|^ | $| {2}/.test(cut) ? oneLine(cut) : cut;
    const evidence = written.length > EVIDENCE_CHARACTERS ? shorten(written, EVIDENCE_CHARACTERS) : written;
    return { line: lineAt(start), evidence };
  }
  return { text, lineAt, locate };
}

/** The same length and lines, with nothing in them. */
export function blank(text: string): string {
  return text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));
}

/** What a sticky pattern matches at `offset`, or "". */
export function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? "";
}
