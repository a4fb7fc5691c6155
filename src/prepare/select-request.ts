import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import type { ArtifactIds, ArtifactKind, Catalog, SelectionRequest } from "../catalog/catalog.js";
import { itemsNamed } from "../catalog/choose.js";
import type { Settings } from "../config/settings.js";

const LISTS = ["skills", "mcpServers", "hooks", "plugins"] as const;

function eachList(idsOf: (list: keyof ArtifactIds) => string[]): ArtifactIds {
  return Object.fromEntries(LISTS.map((list) => [list, idsOf(list)]));
}

/** Either may be short or qualified. */
function maySpellSame(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

export function selectsAnything(settings: Partial<Settings>): boolean {
  const hasIds = (list: keyof ArtifactIds) => settings[`select.${list}`]?.length || settings[`without.${list}`]?.length;
  return Boolean(settings.root) || LISTS.some(hasIds);
}

/** Lays the flags over one settings file: where the two disagree about an id, the flag holds. */
export function layOver(flags: SelectionRequest, declared: Partial<Settings>): SelectionRequest {
  // The lists in the settings adjust the defaults, and so go with them.
  const settings = flags.withoutDefaults ? {} : declared;
  const isAdded = (list: keyof ArtifactIds, id: string) =>
    flags.select?.[list]?.some((added) => maySpellSame(added, id));
  return {
    root: flags.root ?? (declared.root || undefined),
    select: eachList((list) => [...(settings[`select.${list}`] ?? []), ...(flags.select?.[list] ?? [])]),
    without: eachList((list) => [
      ...(settings[`without.${list}`] ?? []).filter((id) => !isAdded(list, id)),
      ...(flags.without?.[list] ?? []),
    ]),
    withoutDefaults: flags.withoutDefaults,
    subagentMerge: flags.subagentMerge,
  };
}

/** Whether a request names anything, which only a catalog could give. */
export function namesArtifacts({ root, select }: SelectionRequest): boolean {
  return root !== undefined || LISTS.some((list) => select?.[list]?.length);
}

/** An empty list in the settings says something too: that nothing is wanted. */
export function saysAnything(request: SelectionRequest, settings: Partial<Settings>): boolean {
  const isSet = (list: keyof ArtifactIds) => request.without?.[list]?.length || `select.${list}` in settings;
  return namesArtifacts(request) || request.withoutDefaults === true || LISTS.some(isSet);
}

/** Choosing stops at the first id that names no one artifact. This finds them all. */
export function unknownIds(catalog: Catalog, { root, select, without }: SelectionRequest): Diagnostic[] {
  const check = (kind: ArtifactKind, ids: string[]): Diagnostic[] =>
    [...new Set(ids)].flatMap((id) => {
      try {
        itemsNamed(catalog, kind, [id]);
        return [];
      } catch (error) {
        return [toDiagnostic(error)];
      }
    });
  return [
    ...check("roots", root === undefined ? [] : [root]),
    ...LISTS.flatMap((list) =>
      check(list === "mcpServers" ? "mcp" : list, [...(select?.[list] ?? []), ...(without?.[list] ?? [])]),
    ),
  ];
}
