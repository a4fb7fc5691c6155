// Controls move a terminal's cursor, separators start a line for some readers, overrides reorder what the reader sees,
// and tags are text that only a model sees.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u2028-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu;

/** Makes other people's text safe to print: line breaks and tabs stay, other controls are spelled out. */
export function printable(text: string): string {
  const spell = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNPRINTABLE, (character) => character.split("").map(spell).join(""));
}

/** For a name or a command, in which a line break means something: it is spelled out, and not folded away. */
export function printableLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

export function oneLine(text: string): string {
  // A lone space is not matched: replacing each with itself is most of the cost.
  return text.replace(/[\s\x85]{2,}|[^\S ]|\x85/g, " ").trim();
}

export function shorten(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const characters = [...text.slice(0, 2 * maxCharacters + 1)];
  if (characters.length <= maxCharacters) return text;
  return `${characters
    .slice(0, maxCharacters - 1)
    .join("")
    .trimEnd()}…`;
}

export function count(amount: number, noun: string): string {
  // toLocaleString takes a third as long to start as Node does.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `a, b, c and 4 more`. */
export function nameSome(names: readonly string[], most = 5): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Code-unit order, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Quotes a word for a POSIX shell, unless it needs no quoting. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Lower-case letters, digits and single hyphens; empty when the text has none of them. */
export function slugify(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function byteSize(bytes: number): string {
  const inUnit = (power: number): number => Number((bytes / 1024 ** power).toFixed(1));
  const power = [0, 1, 2].find((power) => inUnit(power) < 1024) ?? 3;
  return `${inUnit(power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
