import { join } from "node:path";
import { unlessBroken } from "../../base/errors.js";
import { ancestors, isInside, isLink, portableRelative, realLocation } from "../../base/paths.js";
import { allUserFolders } from "../../hosts/hosts.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import type { RefusedSkill, Scan, ScannedSkill } from "../../library/scan.js";
import { type Link, linksBelow, trailOf } from "./trail.js";

/** The least that can move: a skill with all that is nested in it, or a link. What a link leads to is never touched. */
export interface Piece {
  /** Real, but for its last name. */
  path: string;
  skills: Placed<ScannedSkill>[];
  broken: Placed<RefusedSkill>[];
  /** Itself, or those inside it. */
  links: Link[];
}

/** `below` leads from the piece to the skill, and is empty when they are one. */
type Placed<Skill> = Skill & { below: string };

export interface Survey {
  pieces: Map<string, Piece>;
  /** The hosts' user folders that can be stowed from, as real paths. */
  folders: string[];
  /** All the library's other sources. */
  otherScans: Scan[];
}

export function pieceAround(pieces: ReadonlyMap<string, Piece>, path: string): Piece | undefined {
  return pieces.get(ancestors(path).findLast((place) => pieces.has(place)) ?? "");
}

/** Hidden names are out: that is where a host keeps the skills that it ships. */
function isInSight(folders: string[], path: string): boolean {
  return folders.some((folder) => isInside(folder, path) && !/(^|\/)\./.test(portableRelative(folder, path)));
}

/** Walks down to a skill, and stops early at another skill, or at a link that leaves the hosts' folders. */
function locate(path: string, { source }: Scan, skillPaths: Set<string>, folders: string[]): [string, string] {
  const names = portableRelative(source.folder, path).split("/");
  let [found, real] = [source.folder, realLocation(source.folder)];
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    [found, real] = [join(found, name), join(real, name)];
    if (skillPaths.has(found) || (isLink(real) && !isInSight(folders, realLocation(real)))) break;
    real = realLocation(real);
  }
  return [real, names.join("/")];
}

function piecesWithSkills(scans: Scan[], folders: string[]): Map<string, Piece> {
  const found = scans.flatMap((scan) => {
    const all = [...scan.skills, ...scan.refused];
    const pathOf = (skill: ScannedSkill | RefusedSkill): string => ("entry" in skill ? skill.entry.path : skill.path);
    const skillPaths = new Set(all.map(pathOf));
    return all.map((skill) => ({ skill, place: locate(pathOf(skill), scan, skillPaths, folders) }));
  });
  const pieces = new Map<string, Piece>();
  // Outermost first, since a link can lead into the middle of another skill.
  for (const { skill, place } of found.sort((a, b) => a.place[0].length - b.place[0].length)) {
    const piece = pieceAround(pieces, place[0]) ?? { path: place[0], skills: [], broken: [], links: [] };
    const below = portableRelative(piece.path, join(...place));
    if ("entry" in skill) piece.skills.push({ ...skill, below });
    else piece.broken.push({ ...skill, below });
    pieces.set(piece.path, piece);
  }
  return pieces;
}

/** The library knows a skill once, so a second link to it is no skill there. Hosts would list it, or find it dangling. */
function addLinks(pieces: Map<string, Piece>, folders: string[]): void {
  const reached = new Set([...pieces.keys()].flatMap((path) => [path, trailOf(path).end]));
  for (const link of folders.flatMap((folder) => linksBelow(folder))) {
    const { path, passed } = link;
    const piece = pieceAround(pieces, path);
    if (piece) piece.links.push(link);
    else if (isInSight(folders, path) && passed.some((place) => reached.has(place))) {
      pieces.set(path, { path, skills: [], broken: [], links: [link] });
    }
  }
}

/** What lies in the hosts' user folders. kitbag's delivered copies are no skills of the library, so none is a piece. */
export function survey({ workspace, scans }: ResolvedLibrary): Survey {
  const own = realLocation(workspace.folders.skills);
  const realFolders = new Map(
    allUserFolders(workspace).flatMap((folder) => {
      const real = unlessBroken(() => realLocation(folder));
      return real && !isInside(own, real) && !isInside(real, own) ? [[folder, real] as const] : [];
    }),
  );
  const folders = [...new Set(realFolders.values())];
  const isHosts = ({ source }: Scan): boolean => !source.catalog && realFolders.has(source.folder);
  const pieces = piecesWithSkills(scans.filter(isHosts), folders);
  addLinks(pieces, folders);
  return { pieces, folders, otherScans: scans.filter((scan) => !isHosts(scan)) };
}
