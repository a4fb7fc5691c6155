import { unescape as unescapeUrl } from "node:querystring";

/** Shorter than this, a user's name is no token, and blotting it out would garble a message. */
const SHORTEST_TOKEN = 12;

/** The forms in which a server could repeat a URL's credentials, longest first. */
export function secretsOf(url: string): string[] {
  const [, user, password = ""] = /^https?:\/\/([^/:]*)(?::([^/]*))?@/i.exec(url) ?? [];
  if (user === undefined) return [];
  const typed = [password, user.length >= SHORTEST_TOKEN || !password ? user : ""].filter(Boolean);
  const header = Buffer.from(unescapeUrl(`${user}:${password}`))
    .toString("base64")
    .replace(/=+$/, "");
  return [header, ...typed, ...typed.map((secret) => unescapeUrl(secret))].sort((a, b) => b.length - a.length);
}
