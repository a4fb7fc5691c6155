import { distance } from "fastest-levenshtein";
import { compareText } from "./text.js";

/** Up to three candidates that the user may have meant, best first. */
export function nearest(typed: string, candidates: Iterable<string>): string[] {
  const wanted = typed.toLowerCase();
  const mostEdits = Math.max(2, Math.floor(wanted.length / 3));
  return [...new Set(candidates)]
    .filter((name) => name.length >= wanted.length - mostEdits)
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= mostEdits || (wanted.length >= 3 && name.toLowerCase().includes(wanted)))
    .sort((a, b) => a.edits - b.edits || compareText(a.name, b.name))
    .slice(0, 3)
    .map(({ name }) => name);
}

export function didYouMean(typed: string, candidates: Iterable<string>): string | undefined {
  const names = nearest(typed, candidates);
  return names.length > 0 ? `Did you mean ${names.join(", ")}?` : undefined;
}
