// What the AIR CLI delivered from the catalog becomes kitbag's, as far as that can lose nothing of the user's.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists, readTextIfExists, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { parseJsonc } from "../base/jsonc.js";
import type { Catalog, CatalogItem } from "../catalog/catalog.js";
import { referencesOf } from "../catalog/choose.js";
import type { Host } from "../hosts/host.js";
import { type AirManifest, airHooksIn, readAirManifest, withoutAirHook } from "../ownership/air-marks.js";
import { valueHash } from "../ownership/entries.js";
import { MARKER_FILE, type Marker } from "../ownership/marker.js";
import { readContents } from "./folder-contents.js";
import { reachable, sectionsOf, skillsFoldersOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { UNPROVEN } from "./plan-entry.js";
import type { DeliveredKind } from "./selection.js";
import { draftOf } from "./settings-draft.js";

const CATALOG_KINDS = { skill: "skills", hook: "hooks", server: "mcp" } as const;
const HOOK_FILE = "HOOK.json";

type Takeover = PlanContext & { catalog: Catalog };

/** The catalog's entry that AIR delivered under a short id, unless it is not this run's business. */
function itemFor({ catalog, selection }: Takeover, kind: DeliveredKind, id: string): CatalogItem | undefined {
  const items = [...catalog.items[CATALOG_KINDS[kind]].values()].filter((item) => item.id === id);
  const item = items.find(({ qualifiedId }) => selectedSource(selection, kind, id) === qualifiedId) ?? items[0];
  return item && !selection.leaves(kind, { source: item.qualifiedId, catalog: true }) ? item : undefined;
}

function selectedSource(
  { skills, hooks, servers }: PlanContext["selection"],
  kind: DeliveredKind,
  id: string,
): string | undefined {
  if (kind === "skill") return skills.find((skill) => skill.id === id)?.qualifiedId;
  return (kind === "hook" ? hooks : servers).find((part) => part.id === id)?.source;
}

/** AIR writes HOOK.json afresh, so only what it says can be compared. */
function isSameFile(copy: string, source: string): boolean {
  if (!lstatIfExists(copy)?.isFile() || !statIfExists(source)?.isFile()) return false;
  if (readFileSync(copy).equals(readFileSync(source))) return true;
  const meaning = (path: string): string | undefined =>
    unlessBroken(() => valueHash(parseJsonc(readTextIfExists(path) ?? "", path) ?? null));
  return basename(copy) === HOOK_FILE && meaning(copy) !== undefined && meaning(copy) === meaning(source);
}

/** The files of `folder` that the catalog can give again, with their hashes, and the others. */
function compareWithCatalog(
  catalog: Catalog,
  item: CatalogItem,
  folder: string,
): { same: Record<string, string>; others: string[] } {
  const references = referencesOf(catalog, item).flatMap(({ body }) => body ?? []);
  const sourcesOf = (path: string): string[] => [
    ...(item.body ? [join(item.body, path)] : []),
    ...references.filter((file) => path === `references/${basename(file)}`),
  ];
  const paths = [...readContents(folder).files.keys()];
  const same = paths.filter((path) => sourcesOf(path).some((source) => isSameFile(join(folder, path), source)));
  return {
    same: Object.fromEntries(same.map((path) => [path, sha256(readFileSync(join(folder, path)))])),
    others: paths.filter((path) => !same.includes(path)),
  };
}

/** `isProven` says that AIR made the folder. Otherwise it may be the user's, unless it holds nothing but a copy. */
function inheritFolder(
  context: Takeover,
  kind: "skill" | "hook",
  parent: string | undefined,
  id: string,
  isProven: boolean,
): void {
  const { catalog, selection, target, record, draft, force } = context;
  const item = itemFor(context, kind, id);
  if (!parent || !item) return;
  const path = join(parent, id);
  if (!lstatIfExists(path)?.isDirectory() || lstatIfExists(join(path, MARKER_FILE))) return;
  const { same, others } = compareWithCatalog(catalog, item, path);
  const isSelected = selectedSource(selection, kind, id) !== undefined;

  if (others.length > 0 && !(isSelected && (isProven || force))) {
    if (!isSelected) return;
    const message = `AIR lists this, but it differs from ${item.qualifiedId}: it is out of date, edited, or your own`;
    const hint = "Pass --force to replace it after a backup.";
    draft.diagnostics.push(warning("AIR_COPY_DIFFERS", message, { path, hint }));
    draft.disputed.add(path);
    return;
  }
  const files = force ? Object.fromEntries(others.map((file) => [file, UNPROVEN])) : {};
  const marker: Marker = { id, source: item.qualifiedId, catalog: true, scope: target.scope, files, incoming: same };
  draft.inherited.set(path, marker);
  record.folders[target.relative(path)] = UNPROVEN;
}

/** AIR overwrites the servers that it lists. Its list outlives the takeover, so it counts only the first time. */
function inheritServers(context: Takeover, host: Host, { mcpServers }: AirManifest): void {
  const { target, record } = context;
  const file = reachable(target, host.mcp.file);
  if (!file || record.hosts.includes(host.id)) return;
  for (const item of mcpServers.flatMap((id) => itemFor(context, "server", id) ?? [])) {
    const at = [host.mcp.key, item.id];
    record.settings.push({ file: target.relative(file), at, hash: UNPROVEN, source: item.qualifiedId, catalog: true });
  }
}

function registeredByAir(context: PlanContext, host: Host): { file: string; id: string }[] {
  const files = new Set(sectionsOf(host).flatMap(({ file }) => reachable(context.target, file) ?? []));
  return [...files].flatMap((file) => airHooksIn(draftOf(context, file).text, file).map((id) => ({ file, id })));
}

function takeoverOf(context: PlanContext, host: Host): Takeover | undefined {
  const { catalog, target } = context;
  return catalog && target.scope === "project" && host.skills.airFolder ? { ...context, catalog } : undefined;
}

/** Before planning: makes AIR's folders and servers count as if kitbag had delivered them. */
export function inheritFromAir(planContext: PlanContext, host: Host): void {
  const context = takeoverOf(planContext, host);
  if (!context) return;
  const { target, workspace } = context;
  const found = readAirManifest(target.root, workspace.folders.home, workspace.env);
  const manifest = found && (found.adapter ?? host.id) === host.id ? found : undefined;

  const skills = skillsFoldersOf(host).find(({ project }) => project === host.skills.airFolder);
  for (const id of manifest?.skills ?? []) {
    inheritFolder(context, "skill", skills && reachable(target, skills), id, manifest?.listsOnlyItsOwn === true);
  }
  const registered = registeredByAir(context, host).map(({ id }) => id);
  for (const id of new Set([...registered, ...(manifest?.hooks ?? [])])) {
    inheritFolder(context, "hook", host.hooks && reachable(target, host.hooks.folder), id, registered.includes(id));
  }
  if (manifest) inheritServers(context, host, manifest);
}

/** After planning a host's hooks: takes out AIR's registration of each that has `arrived` or is no longer selected. */
export function unregisterAirHooks(planContext: PlanContext, host: Host, arrived: string[]): void {
  const { selection, draft: plan } = planContext;
  const context = takeoverOf(planContext, host);
  if (!context) return;
  for (const { file, id } of registeredByAir(context, host)) {
    const isDeselected = itemFor(context, "hook", id) && !selectedSource(selection, "hook", id);
    if (!arrived.includes(id) && !isDeselected) continue;
    const draft = draftOf(context, file);
    const text = withoutAirHook(draft.text, file, id);
    if (text !== draft.text) draft.changes.push({ action: "remove", key: `hooks._airHookId=${id}` });
    draft.backUp ||= text !== draft.text;
    draft.text = text;
    if (!airHooksIn(text, file).includes(id)) continue;
    const details = { path: file, hint: `Delete the item that is tagged "${id}".` };
    plan.diagnostics.push(
      warning("AIR_HOOK_KEPT", `AIR's registration of ${id} is written inline, so it still runs`, details),
    );
  }
}
