import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { isRecord } from "../base/records.js";
import { type ArtifactKind, type Catalog, KINDS } from "./catalog.js";
import type { JsonFile, Position } from "./json-file.js";
import { NOUNS, perKind } from "./kinds.js";
import { refuseMore } from "./limits.js";

export interface Exclusion {
  kind: ArtifactKind;
  pattern: string;
  position: Position;
}

export function readExclusions(manifest: JsonFile): Exclusion[] {
  const { exclude = {} } = manifest.data;
  const invalid = (message: string, keys: PropertyKey[], hint = 'Write it as { "skills": ["@scope/id"] }.') =>
    new UserError("EXCLUDE_INVALID", message, { ...manifest.at("exclude", ...keys), hint });

  if (!isRecord(exclude)) throw invalid('"exclude" must be an object with a list for each kind', []);
  return Object.entries(exclude).flatMap(([key, patterns]) => {
    const kind = KINDS.find((known) => known === key);
    if (!kind) {
      throw invalid(
        `"exclude" has the unknown kind "${key}"`,
        [key],
        didYouMean(key, KINDS) ?? `Use ${KINDS.join(", ")}.`,
      );
    }
    if (!Array.isArray(patterns)) throw invalid(`exclude.${kind} must be a list`, [kind]);
    return patterns.map((pattern: unknown, index) => {
      if (typeof pattern === "string" && /^@[^/]+(\/[^/]+)+$/.test(pattern)) {
        return { kind, pattern, position: manifest.at("exclude", kind, index) };
      }
      const message = `exclude.${kind} holds ${JSON.stringify(pattern)}, which is not a qualified id`;
      throw invalid(message, [kind, index], "Write @local/id or @owner/repo/id; * stands for any part of a name.");
    });
  });
}

// Not a regular expression: one with many stars can take minutes to fail.
function fitsSegment(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const start = text.indexOf(piece, end + 1);
    if (start <= end) return false;
    end = start + piece.length;
  }
  return end < text.length - last.length;
}

/** `*` stands for one or more characters other than `/`, and the pattern must cover the whole id. */
export function fitsPattern(pattern: string, qualifiedId: string): boolean {
  const [wanted, found] = [pattern.split("/"), qualifiedId.split("/")];
  return wanted.length === found.length && wanted.every((segment, index) => fitsSegment(segment, found[index] ?? ""));
}

/** Takes what is excluded out of `items`, and returns it. */
export function applyExclusions(
  items: Catalog["items"],
  exclusions: Exclusion[],
  mayBeUnread: (kind: ArtifactKind, written: string) => boolean,
  diagnostics: Diagnostic[],
): Catalog["items"] {
  const wild = exclusions.filter(({ pattern }) => pattern.includes("*"));
  refuseMore(wild.length, "wildcard exclusion", () => ({ path: wild[0]?.position.path }));
  const excluded: Catalog["items"] = perKind(() => new Map());
  for (const { kind, pattern, position } of exclusions) {
    const matches = pattern.includes("*")
      ? [...items[kind].values()].filter(({ qualifiedId }) => fitsPattern(pattern, qualifiedId))
      : [items[kind].get(pattern) ?? []].flat();
    for (const item of matches) excluded[kind].set(item.qualifiedId, item);
    if (matches.length > 0 || mayBeUnread(kind, pattern)) continue;
    const message = `exclude.${kind} holds "${pattern}", which did not match any ${NOUNS[kind]}`;
    diagnostics.push(warning("EXCLUDE_UNUSED", message, { ...position, hint: "Correct it or remove it." }));
  }
  for (const kind of KINDS) for (const id of excluded[kind].keys()) items[kind].delete(id);
  return excluded;
}
