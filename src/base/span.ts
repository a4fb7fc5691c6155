/** A stretch of a text, from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf(match: RegExpExecArray, base = 0): Span {
  return { start: base + match.index, end: base + match.index + match[0].length };
}

/** In order, with those that overlap or touch made one. */
export function mergeSpans(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

export function replaceSpans(text: string, spans: Span[], replacement: string): string {
  let [replaced, done] = ["", 0];
  for (const { start, end } of mergeSpans(spans)) {
    replaced += text.slice(done, start) + replacement;
    done = end;
  }
  return replaced + text.slice(done);
}
