import { entriesAt, isRecord, stringsAt } from "../base/records.js";
import type { RemoteServer, StdioServer } from "../portable/artifact.js";
import type { Template } from "../portable/template.js";

/** How to reach a server, with its variables not yet filled in. */
export type Connection =
  | (StdioServer & {
      cwd?: Template;
      /** For a host that withholds its environment: the variables that it lets through, beyond the usual few. */
      inherits?: string[];
    })
  | (Omit<RemoteServer, "type"> & { type: RemoteServer["type"] | "http-or-sse" })
  /** `needs` is what kitbag cannot do in the host's place, as a noun phrase. */
  | { type: "host-only"; needs: string };

/** Reads one string of a host's settings: the inverse of a `Speller`. */
export type Reader = (text: string) => Template;

export const literal: Reader = (text) => [text];

/** `pattern` is global, and has the groups `name` or `bare`, and `fallback`; or `escaped`, for text that stays. */
export function reader(pattern: RegExp): Reader {
  return (text) => {
    const pieces: Template = [];
    let end = 0;
    for (const { 0: whole, groups: { name, bare, fallback, escaped } = {}, index } of text.matchAll(pattern)) {
      pieces.push(text.slice(end, index), escaped ?? { name: name ?? bare ?? "", fallback });
      end = index + whole.length;
    }
    return [...pieces, text.slice(end)];
  };
}

// Unbounded, the search for a fallback's end would take quadratic time on a text that closes none.
/** `${NAME}` and `${NAME:-fallback}`. */
export const bracedOnly = reader(/\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]{0,1024}))?\}/g);

/** `$NAME`, `${NAME}` and `${NAME:-fallback}`. */
export const shellLike = reader(/\$(?:(?<bare>[A-Za-z_]\w*)|\{(?<name>\w+)(?::-(?<fallback>[^}]{0,1024}))?\})/g);

export function templatesAt(entry: unknown, key: string, read: Reader): Record<string, Template> {
  return Object.fromEntries(entriesAt(entry, [key]).map(([name, value]) => [name, read(String(value))]));
}

/**
 * Reads the shape that most hosts share; `value` is for `env` and `headers`. Undefined for an entry that names no
 * server, such as one that only switches another file's on.
 */
export function readConnection(
  entry: unknown,
  word: Reader,
  { value = word, untyped = "http" }: { value?: Reader; untyped?: "http" | "http-or-sse" } = {},
): Connection | undefined {
  if (!isRecord(entry)) return undefined;
  const { command, cwd, url } = entry;
  if (typeof command === "string") {
    return {
      type: "stdio",
      command: word(command),
      args: stringsAt(entry, ["args"]).map(word),
      env: templatesAt(entry, "env", value),
      cwd: typeof cwd === "string" ? word(cwd) : undefined,
    };
  }
  if (typeof url !== "string") return undefined;
  const type = entry.type === "sse" || entry.type === "http" ? entry.type : untyped;
  return { type, url: word(url), headers: templatesAt(entry, "headers", value) };
}
