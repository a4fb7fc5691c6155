// What the AIR CLI delivered from the catalog becomes kitbag's, as far as that can lose nothing of the user's.

import { join } from "node:path";
import { warning } from "../base/diagnostics.js";
import { lstatIfExists, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { Catalog, CatalogItem } from "../catalog/catalog.js";
import { HOOK_FILE } from "../catalog/kinds.js";
import type { Host } from "../hosts/host.js";
import { type AirManifest, readAirManifest } from "../ownership/air-manifest.js";
import { airHooksIn, withoutAirHook } from "../ownership/air-marks.js";
import type { Marker } from "../ownership/marker.js";
import type { OwnedSetting } from "../ownership/record.js";
import { compareWithCatalog, holdsSource } from "./air-copies.js";
import { reachable, sectionsOf, skillsFoldersOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { UNPROVEN } from "./plan-entry.js";
import type { DeliveredKind } from "./selection.js";
import { draftOf } from "./settings-draft.js";

const CATALOG_KINDS = { skill: "skills", hook: "hooks", server: "mcp" } as const;

type Takeover = PlanContext & { catalog: Catalog; isSource(folder: string): boolean };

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

/**
 * `isProven` says that AIR made the folder. Otherwise it may be the user's, unless it holds nothing but a copy.
 * Gives whether the matter is settled, which it is too when there is no such folder.
 */
function inheritFolder(
  context: Takeover,
  kind: "skill" | "hook",
  parent: string | undefined,
  id: string,
  isProven: boolean,
): boolean {
  const { catalog, selection, target, record, draft, force } = context;
  const item = itemFor(context, kind, id);
  if (!parent || !item) return false;
  const path = join(parent, id);
  const copy = compareWithCatalog(catalog, item, path);
  if (!copy || context.isSource(path)) return true;
  const isSelected = selectedSource(selection, kind, id) !== undefined;

  // AIR writes HOOK.json afresh on every run, with the values of its variables.
  const rewritten = copy.others.filter(
    (file) => kind === "hook" && file === HOOK_FILE && lstatIfExists(join(path, file))?.isFile(),
  );
  const others = copy.others.filter((file) => !rewritten.includes(file));
  if (others.length > 0 && !(isSelected && (isProven || force))) {
    const message = `AIR lists this, but it differs from ${item.qualifiedId}: it is out of date, edited, or your own`;
    const hint = isSelected
      ? "Pass --force to replace it after a backup."
      : "It is not selected. Delete it if it is AIR's.";
    draft.diagnostics.push(warning("AIR_COPY_DIFFERS", message, { path, hint }));
    draft.air.disputed.add(path);
    return !isSelected;
  }
  const files = force ? Object.fromEntries(others.map((file) => [file, UNPROVEN])) : {};
  const incoming = {
    ...copy.same,
    ...Object.fromEntries(rewritten.map((file) => [file, sha256(readBytes(join(path, file)))])),
  };
  const marker: Marker = { id, source: item.qualifiedId, catalog: true, scope: target.scope, files, incoming };
  draft.air.folders.set(path, { marker, backUp: rewritten });
  record.folders[target.relative(path)] = UNPROVEN;
  return true;
}

/** AIR overwrites the servers that it lists, so none of them holds lasting work of the user's. */
function inheritServers(context: Takeover, host: Host, { mcpServers }: AirManifest): void {
  const { target, record, draft } = context;
  const file = reachable(target, host.mcp.file);
  if (!file) return;
  for (const { id, qualifiedId: source } of mcpServers.flatMap((id) => itemFor(context, "server", id) ?? [])) {
    const at = [host.mcp.key, id];
    const claim: OwnedSetting = { file: target.relative(file), at, hash: UNPROVEN, source, catalog: true };
    record.settings.push(claim);
    draft.air.entries.add(claim);
    draft.air.taken.push(`mcpServers/${id}`);
  }
}

function registeredByAir(context: PlanContext, host: Host): { file: string; id: string }[] {
  const files = new Set(sectionsOf(host).flatMap(({ file }) => reachable(context.target, file) ?? []));
  return [...files].flatMap((file) => airHooksIn(draftOf(context, file).text, file).map((id) => ({ file, id })));
}

function takeoverOf(context: PlanContext, host: Host): Takeover | undefined {
  const { catalog, target } = context;
  if (!catalog || target.scope !== "project" || !host.skills.airFolder) return undefined;
  return { ...context, catalog, isSource: holdsSource(catalog) };
}

/** Before planning: makes AIR's folders and servers count as if kitbag had delivered them. */
export function inheritFromAir(planContext: PlanContext, host: Host): void {
  const context = takeoverOf(planContext, host);
  if (!context) return;
  const { target, workspace, draft } = context;
  const found = readAirManifest(workspace);
  const manifest = found && (found.adapter ?? host.id) === host.id ? found : undefined;

  const skills = skillsFoldersOf(host).find(({ project }) => project === host.skills.airFolder);
  for (const id of manifest?.skills ?? []) {
    if (inheritFolder(context, "skill", skills && reachable(target, skills), id, manifest?.listsOnlyItsOwn === true))
      draft.air.taken.push(`skills/${id}`);
  }
  const registered = registeredByAir(context, host).map(({ id }) => id);
  for (const id of new Set([...registered, ...(manifest?.hooks ?? [])])) {
    const folder = host.hooks && reachable(target, host.hooks.folder);
    if (inheritFolder(context, "hook", folder, id, registered.includes(id)) && manifest?.hooks.includes(id))
      draft.air.taken.push(`hooks/${id}`);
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
