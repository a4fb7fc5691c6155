// Decides which skills each folder gets, so that no host that reads it pays more than its room on every turn.
import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { pathBelow } from "../base/paths.js";
import { type KnownCopies, listedName, type NativeEntry, nativeListing } from "../disclosure/native-listing.js";
import type { Host } from "../hosts/host.js";
import { entryBytes, type ListingEntry } from "../hosts/listing.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { readMarker } from "../ownership/marker.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { GATEWAY } from "./gateway.js";
import type { PlanRequest } from "./plan-context.js";
import type { Placement, SkillsFolder } from "./skill-placement.js";

/** Stands for the path of a project's root, which differs from one checkout to the next. */
const ANY_ROOT = "x".repeat(64);

type BudgetRequest = Pick<PlanRequest, "workspace" | "target" | "selection" | "force">;

/** What one host lists of the target so far. */
interface Tab {
  names: Set<string>;
  bytes: number;
}

export interface BudgetPlan {
  /** The skills that get a copy, by folder. */
  native: Map<string, LibrarySkill[]>;
  /** What each reader of those folders will list of the target, with paths at their allowance. */
  bytes: Map<Host, number>;
}

function pathAsCounted({ target }: BudgetRequest, bundle: string): string {
  return pathBelow(target.scope === "project" ? join(ANY_ROOT, target.relative(bundle)) : bundle, SKILL_FILE);
}

/** A plan must not depend on the environment, so a folder that a variable turns off still counts. */
function withAllFolders(host: Host): Host {
  return { ...host, skills: { ...host.skills, reach: { ...host.skills.reach, skips: () => false } } };
}

/** The copies in `folders` whose fate this run decides, as if no host showed them. */
function undecidedCopies({ target, selection, force }: BudgetRequest, folders: string[]): KnownCopies {
  const copies: KnownCopies = new Map();
  for (const folder of folders) {
    for (const entry of unlessBroken(() => listFolder(folder)) ?? []) {
      const path = pathBelow(folder, entry.name);
      const marker = entry.isDirectory() ? unlessBroken(() => readMarker(path, force)) : undefined;
      if (marker?.scope === target.scope && !selection.leaves("skill", marker)) copies.set(path, undefined);
    }
  }
  return copies;
}

/** Starts with what the host lists whatever this run decides: skills in place, and copies that the run leaves. */
async function openTab(request: BudgetRequest, host: Host, known: KnownCopies): Promise<Tab> {
  const { workspace, target } = request;
  const { entries } = await nativeListing(workspace, withAllFolders(host), { scope: target.scope, known });
  const pathBytes = (file: string): number => entryBytes(host.skills.listing, { name: "", description: "", file });
  const counted = ({ bytes, path }: NativeEntry): number =>
    bytes - pathBytes(join(path, SKILL_FILE)) + pathBytes(pathAsCounted(request, path));
  return {
    names: new Set(entries.map(({ name }) => name)),
    bytes: entries.reduce((sum, entry) => sum + counted(entry), 0),
  };
}

/** A skill that does not fit is passed over, so one long description keeps no other out. */
export async function planBudget(request: BudgetRequest, folders: SkillsFolder[]): Promise<BudgetPlan> {
  const { selection } = request;
  const { always, ifRoom, roomBytes } = selection.native ?? { always: selection.skills, ifRoom: [], roomBytes: 0 };
  const paths = folders.map(({ path }) => path);
  const tabs = new Map<Host, Tab>();
  const undecided = undecidedCopies(request, selection.native ? paths : []);
  for (const host of new Set(selection.native ? folders.flatMap(({ readers }) => readers) : []))
    tabs.set(host, await openTab(request, host, undecided));

  /** Adds an entry to the tab of each host that reads the folder, unless that takes one of them past `limit`. */
  function admit(
    { path, readers }: SkillsFolder,
    id: string,
    shown: Omit<ListingEntry, "file">,
    limit: number,
  ): boolean {
    const file = pathAsCounted(request, pathBelow(path, id));
    const costs = readers.flatMap((host) => {
      const tab = tabs.get(host);
      const { name, label } = listedName(host, id, shown.name);
      const isListed = !tab || (host.skills.onClash !== "lists-both" && tab.names.has(name));
      return isListed ? [] : [{ tab, name, bytes: entryBytes(host.skills.listing, { ...shown, name: label, file }) }];
    });
    if (costs.some(({ tab, bytes }) => tab.bytes + bytes > limit)) return false;
    for (const { tab, name, bytes } of costs) {
      tab.bytes += bytes;
      tab.names.add(name);
    }
    return true;
  }

  const native = new Map(paths.map((path): [string, LibrarySkill[]] => [path, []]));
  function place(skill: LibrarySkill, limit: number): void {
    const { id, header } = skill;
    for (const folder of folders.filter(({ takes }) => takes(skill))) {
      const shown = { name: folder.nameOf(skill), description: header.description.trim() };
      // A hidden skill belongs only where every reader hides it.
      if (!header.implicitActivation || admit(folder, id, shown, limit)) native.get(folder.path)?.push(skill);
    }
  }

  for (const folder of folders) if (folder.hasGateway) admit(folder, GATEWAY.name, GATEWAY, Infinity);
  for (const skill of always) place(skill, Infinity);
  for (const skill of ifRoom) place(skill, roomBytes);
  return { native, bytes: new Map([...tabs].map(([host, { bytes }]) => [host, bytes])) };
}

/** The ids of those of `skills` that have a folder for this host, and no copy in it. Built-ins come last. */
export function onDemandFor(
  { folders, folderFor, isInPlace }: Placement,
  skills: LibrarySkill[],
  plan: BudgetPlan,
): string[] {
  const native = new Set(folders.flatMap((folder) => plan.native.get(folder) ?? []));
  return skills
    .filter((skill) => !native.has(skill) && folderFor(skill) && !isInPlace(skill))
    .sort((a, b) => Number(a.source.layer === "builtin") - Number(b.source.layer === "builtin"))
    .map(({ id }) => id);
}
