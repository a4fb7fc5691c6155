import type { ListedSkill, Seen } from "./probe-support.js";

const XML_ENTRY = /[ \t]*<skill>\s*<name>(.*?)<\/name>\s*<description>(.*?)<\/description>.*?<\/skill>\n?/gs;

/** The entries of `<available_skills>`, as Pi, Gemini CLI and OpenCode write it. */
export function xmlListing({ texts }: Seen): ListedSkill[] | undefined {
  const entries = texts.flatMap((text) => {
    const start = text.search(/<available_skills>\s*<skill>/);
    return start < 0 ? [] : [...text.slice(start).matchAll(XML_ENTRY)];
  });
  if (entries.length === 0) return undefined;
  return entries.map(([whole, name = "", description = ""]) => ({
    name,
    description,
    bytes: Buffer.byteLength(whole),
  }));
}

/** The `- ` lines after `heading`. `entry` has the groups `name` and `description`. */
export function bulletListing({ texts }: Seen, heading: RegExp, entry: RegExp): ListedSkill[] | undefined {
  const list = new RegExp(`${heading.source}\\n+((?:- .*\\n?)+)`, "g");
  const lines = texts.flatMap((text) => [...text.matchAll(list)].flatMap(([, found = ""]) => found.split("\n")));
  const entries = lines.flatMap((line) => {
    const { name, description = "" } = entry.exec(line)?.groups ?? {};
    return name ? [{ name, description, bytes: Buffer.byteLength(line) + 1 }] : [];
  });
  return entries.length > 0 ? entries : undefined;
}
