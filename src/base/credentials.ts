/**
 * Drops from each URL in the text what may be a secret: the user, the password and the query. An ssh user is no
 * secret, and stays.
 */
export function withoutCredentials(text: string): string {
  return text
    .replace(/\b((?:https?|git|github):\/\/)[^/\s]*@/gi, "$1")
    .replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, "$1@")
    .replace(/\b((?:https?|git|github|ssh):\/\/[^\s?#"]*)[?#](?:[^\s"']|'(?![\s:]|$))*/gi, "$1");
}

/** git appends its own path to an address, so no server can be reached through one with a query. */
export function withoutQuery(url: string): string {
  return /^(https?|git|ssh):\/\//i.test(url) ? url.replace(/[?#].*/s, "") : url;
}

/** One address, as it is safe to store and print. */
export function publicUrl(url: string): string {
  return withoutCredentials(withoutQuery(url));
}

/** Such data must not be copied into a cache. */
export function holdsCredentials(data: unknown): boolean {
  const text = JSON.stringify(data);
  return withoutCredentials(text) !== text;
}
