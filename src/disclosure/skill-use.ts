// What the journal can and cannot say of a skill's use. A host that loads a skill by itself tells only kitbag's hook.
import { join } from "node:path";
import { statIfExists } from "../base/files.js";
import { ancestors } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import type { HookSupport } from "../hosts/hook-support.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import { registersOwnHook } from "../hosts/launch-support.js";
import { OWN_HOOK_ID } from "../hosts/own-hook.js";
import type { HostPath, Scope } from "../hosts/places.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { hostsHere } from "./hosts-here.js";
import { nativeListing } from "./native-listing.js";
import type { JournalEvent } from "./types.js";
import type { NativeUse, SkillUse } from "./use-types.js";

function isRegistered(workspace: Workspace, { registry, folder }: HookSupport, scope: Scope): boolean {
  const places = hostPlaces(workspace);
  const at = (path: HostPath): string =>
    scope === "global" ? path.user(places) : join(places.projectRoot, path.project);
  if (!registry) return statIfExists(join(at(folder), OWN_HOOK_ID)) !== undefined;
  return registersOwnHook(settingsReader(places, [])(at(registry.file)));
}

function whyUnknown(workspace: Workspace, host: Host): string | undefined {
  const { hooks } = host;
  const off = (["journal.enabled", "hooks.enabled"] as const).find((key) => !workspace.settings[key]);
  if (off) return `${off} is false`;
  if (!hooks) return "kitbag delivers no hooks to it";
  const scopes = (["project", "global"] as const).filter((scope) => isRegistered(workspace, hooks, scope));
  if (scopes.length === 0) return "kitbag's hook is not registered";
  const places = hostPlaces(workspace);
  const read = settingsReader(places, []);
  const isHeeded = (scope: Scope): boolean =>
    host.stepsLeft({ scope, hooks: true, skills: false, servers: false }, places, read).length === 0;
  return scopes.some(isHeeded) ? undefined : "it skips kitbag's hook until you trust it there";
}

/** For each host that is installed, chosen or prepared: whether the skills that it loads itself are journalled. */
export function nativeUse(workspace: Workspace): NativeUse[] {
  return hostsHere(workspace).map((host) => {
    const reason = whyUnknown(workspace, host);
    return reason ? { host: host.id, use: "unknown", reason } : { host: host.id, use: "journalled" };
  });
}

/** A skill that is hidden from the model is in no listing, but the person can still call it. */
async function holdings(workspace: Workspace, host: Host): Promise<(id: string, file: string) => boolean> {
  const { entries } = await nativeListing(workspace, host);
  const listed = new Set(entries.flatMap(({ id, file }) => [id, file]));
  const folders = ancestors(workspace.cwd, workspace.project.repositoryRoot)
    .flatMap((directory) => projectFoldersOf(host).map((folder) => join(directory, folder)))
    .concat(userFoldersOf(host, hostPlaces(workspace)));
  return (id, file) => listed.has(id) || listed.has(file) || folders.some((folder) => statIfExists(join(folder, id)));
}

/** Each skill of the library, as far back as `events` go. */
export async function skillUse(events: JournalEvent[], { workspace, skills }: ResolvedLibrary): Promise<SkillUse[]> {
  const unseen = hostsHere(workspace).filter((host) => whyUnknown(workspace, host));
  const hosts = await Promise.all(unseen.map(async (host) => ({ id: host.id, has: await holdings(workspace, host) })));
  const byId = groupBy(events, ({ id }) => id);
  return skills.map(({ id, entry, source }) => {
    const loads = byId.get(id)?.length ?? 0;
    const unknownOn = hosts.filter(({ has }) => has(id, entry.file)).map((host) => host.id);
    const isKnown = unknownOn.length === 0 && workspace.settings["journal.enabled"];
    return { id, layer: source.layer, loads, use: loads > 0 ? "used" : isKnown ? "unused" : "unknown", unknownOn };
  });
}
