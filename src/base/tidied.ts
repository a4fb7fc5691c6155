/** Without what a checkout or an editor changes unasked: a byte-order mark, line endings and trailing space. */
export function tidied(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n");
}
