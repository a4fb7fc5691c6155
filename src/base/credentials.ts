/** Drops the user and password from each http(s) URL, and the password from any other. An ssh user is no secret. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, "$1@");
}

/** Such data must not be copied into a cache. */
export function holdsCredentials(data: unknown): boolean {
  const text = JSON.stringify(data);
  return withoutCredentials(text) !== text;
}
