import { compareText, shorten } from "../../base/text.js";
import type { ProfileEntry } from "./types.js";

const MOST_LISTED = 100;
export const MOST_CHARACTERS = 200;

export type Spot = Pick<ProfileEntry, "path" | "line">;

/** By a key that is the same for two spellings of one thing. The first spelling and place are kept. */
export type Tally = Map<string, ProfileEntry>;

export function tally(entries: Tally, name: string, { path, line }: Spot, { key = name, count = 1 } = {}): void {
  const entry = entries.get(key);
  if (entry) entry.count += count;
  else entries.set(key, { name: shorten(name, MOST_CHARACTERS), path, line, count });
}

export function mostUsed<T extends ProfileEntry>(entries: Iterable<T>): T[] {
  return [...entries]
    .sort((a, b) => b.count - a.count || compareText(a.path, b.path) || a.line - b.line)
    .slice(0, MOST_LISTED);
}
