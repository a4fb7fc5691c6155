import { join } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import type { ArtifactKind, Catalog, CatalogItem } from "../catalog/catalog.js";
import { findLocalIndexes } from "../catalog/find-indexes.js";
import { readJsonFile } from "../catalog/json-file.js";
import { HOOK_FILE, PLUGIN_FILE } from "../catalog/kinds.js";
import { readCatalogHook } from "../catalog/read-hook.js";
import { readCatalogServer } from "../catalog/read-server.js";
import type { Limits } from "../config/settings.js";
import { hookProblems } from "./check-hook.js";
import { entryViolations, manifestViolations, pluginBodyViolations } from "./schema-check.js";
import type { CatalogScope } from "./validate-catalog-scope.js";

interface CheckedItem {
  kind: ArtifactKind;
  item: CatalogItem;
  problems: Diagnostic[];
}

/** Why a hook or a server would not run. */
export function runProblems(catalog: Catalog, kind: ArtifactKind, item: CatalogItem, limits: Limits): Diagnostic[] {
  try {
    if (kind === "mcp") readCatalogServer(item);
    const file = kind === "hooks" && item.body !== undefined && readJsonFile(join(item.body, HOOK_FILE));
    return file ? hookProblems(readCatalogHook(catalog, item, limits), file) : [];
  } catch (error) {
    return [toDiagnostic(error, item.body ?? item.index)];
  }
}

/** Checks the items in scope, but for their skill files. `diagnostics` are those that belong to none of them. */
export async function checkCatalog(
  { opened, boundary, items, covers }: CatalogScope,
  limits: Limits,
  strict: boolean,
): Promise<{ items: CheckedItem[]; diagnostics: Diagnostic[] }> {
  if (opened.broken) return { items: [], diagnostics: opened.diagnostics };
  const { catalog, place } = opened;
  const { manifests, indexes } = await findLocalIndexes({ sources: place.sources, boundary });
  const files = new Map(indexes.map(({ file }) => [file.path, file]));
  const graded = (violations: Diagnostic[]): Diagnostic[] =>
    strict ? violations.map((violation) => ({ ...violation, severity: "error" })) : violations;

  const checked = items.map(({ kind, item }) => {
    const index = files.get(item.index);
    const hasBody = kind === "plugins" && item.body !== undefined && !item.remote;
    const body = hasBody && readJsonFile(join(item.body ?? "", PLUGIN_FILE));
    const problems = [
      catalog.faults?.get(item) ?? [],
      runProblems(catalog, kind, item, limits),
      graded(index ? entryViolations(kind, index, item.id) : []),
      graded(body ? pluginBodyViolations(body) : []),
    ];
    return { kind, item, problems: problems.flat() };
  });
  const placed = new Set(checked.flatMap(({ problems }) => problems));
  const general = [...catalog.diagnostics, ...graded(manifests.flatMap(({ file }) => manifestViolations(file)))];
  return {
    items: checked,
    diagnostics: [...opened.diagnostics, ...general.filter((fault) => !placed.has(fault) && covers(fault.path))],
  };
}
