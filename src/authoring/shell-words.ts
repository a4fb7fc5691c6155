const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'|\\([\s"'\\])/gs;
const WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.?|[^\s"'\\])+/gs;

/** A command line's words with their quotes taken off, and nothing expanded. Undefined if a quote is never closed. */
export function splitWords(line: string): string[] | undefined {
  if (line.replace(WORD, "").trim() !== "") return undefined;
  const unquote = (_: string, double?: string, single?: string, escaped = ""): string =>
    double?.replace(/\\(["\\$`])/g, "$1") ?? single ?? escaped;
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, unquote));
}
