import { compareText } from "./text.js";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value under a path of own keys in parsed data, or undefined where the path ends early. */
export function valueAt(data: unknown, keys: readonly string[]): unknown {
  return keys.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

/** The string at that path in parsed data; undefined if something else is there. */
export function textAt(data: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(data, keys);
  return typeof value === "string" ? value : undefined;
}

export function sortedRecord<T>(entries: Iterable<readonly [string, T]>): Record<string, T> {
  return Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
}

export function groupBy<T, Key = string>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The entries of the map at that path in parsed data; none if something else is there. */
export function entriesAt(data: unknown, keys: readonly string[]): [string, unknown][] {
  const value = valueAt(data, keys);
  return isRecord(value) ? Object.entries(value) : [];
}

/** The strings in the list at that path in parsed data; none if something else is there. */
export function stringsAt(data: unknown, keys: readonly string[]): string[] {
  const value = valueAt(data, keys);
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** The deepest nesting in JSON and TOML. Whatever walks parsed data recurses, and must not run out of stack. */
export const MOST_LEVELS = 100;

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}

/** Empty for anything but a list. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
