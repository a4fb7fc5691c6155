import { unlessBroken } from "../base/errors.js";
import { realLocation } from "../base/paths.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { findsInPlace } from "./in-place.js";
import { reachable, skillsFoldersOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";

/** Where one host gets its skills. A link can make two hosts' folders one, so all paths are real. */
export interface Placement {
  host: Host;
  /** The folders that kitbag may put them in, the usual one first. */
  folders: string[];
  isInPlace(skill: LibrarySkill): boolean;
  /** Undefined for a hidden skill that some host in use would show, in whichever of them it lay. */
  folderFor(skill: LibrarySkill): string | undefined;
}

/** Gives the hosts in use that read a folder, whether or not kitbag delivers to them there. */
export function readersByFolder({ target, deliverTo, withdrawFrom, staying }: PlanContext): (folder: string) => Host[] {
  const chosen = [...deliverTo, ...staying, ...target.hosts.filter((host) => !withdrawFrom.includes(host))];
  const reads = HOSTS.filter((host) => chosen.includes(host)).map((host) => ({
    host,
    folders: target.foldersReadBy(host).map((folder) => unlessBroken(() => realLocation(folder))),
  }));
  return (folder) => reads.filter(({ folders }) => folders.includes(folder)).map(({ host }) => host);
}

export function placementOf(context: PlanContext, host: Host, readersOf: (folder: string) => Host[]): Placement {
  const { target, asAir, deliverTo } = context;
  const all = skillsFoldersOf(host);
  const airFolder = asAir && deliverTo.includes(host) && all.find(({ project }) => project === host.skills.airFolder);
  const folders = (airFolder ? [airFolder] : all).flatMap((folder) => reachable(target, folder) ?? []);
  const hiding = folders.find((folder) => readersOf(folder).every(({ skills }) => skills.canHide));
  return {
    host,
    folders,
    isInPlace: findsInPlace(host, target.foldersReadBy(host)),
    folderFor: ({ header }) => (header.implicitActivation ? folders[0] : hiding),
  };
}
