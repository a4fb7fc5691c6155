/** Lower-case words between single spaces. `useAuth`, `use_auth` and `use/auth` all give `use auth`. */
export function wordsOf(text: string): string {
  const parted = text
    .normalize("NFKC")
    .replace(/(?<=\p{L})['’](?=\p{L})/gu, "")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return (parted.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}

/** Finds the first of its phrases among the result of `wordsOf`. */
export type Finder = (words: string) => string | undefined;

/** Phrases are patterns, parted by a comma and a space. Each must match whole words, and may take a plural `s`. */
export function anyOf(phrases: string, where: "anywhere" | "at the start" = "anywhere"): Finder {
  const choice = phrases.trim().split(/,\s+/).join("|");
  let pattern: RegExp | undefined;
  return (words) => {
    pattern ??= new RegExp(`${where === "anywhere" ? "(?<![^ ])" : "^"}(?:${choice})s?(?![^ ])`);
    return pattern.exec(words)?.[0];
  };
}

export const says = (phrase: string): string => `the task says "${phrase}"`;

const upkeep = anyOf(`typo, spelling, misspel\\w+, grammar, wording, readme, changelog, docstring, (js|ts) ?doc,
  (code|doc|stale|outdated) comment, doc, documentation, ^document`);
const secondJob = anyOf("(and|then|also|plus) (update|add|write|fix|document|remove|delete|change)");
const building = anyOf("implement, build, migrate, rewrite, redesign, generate, endpoint, search");
const END_OF_OPENING =
  /[,;\n(]|\.\s|\s(?:and|with|per|see|as|using|following|so|when|described|mentioned|listed|noted|reported)\s/i;

/** The word by which a task is about text alone. "Add SSO and update the docs" is not, and nor is "Add SSO. See the docs". */
export function proseCue(task: string): string | undefined {
  const words = wordsOf(task);
  const opening = wordsOf(task.split(END_OF_OPENING)[0] ?? "");
  return secondJob(words) || building(words) ? undefined : upkeep(opening);
}
