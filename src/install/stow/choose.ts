import { join } from "node:path";
import { asWarning, type Diagnostic, errorDiagnostic, info, warning } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/nearest.js";
import { groupBy } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import { SKILL_FILE } from "../../skill/bundle.js";
import type { Cluster } from "./clusters.js";
import { pieceAround, type Survey } from "./pieces.js";
import { trailOf } from "./trail.js";

export interface Wishes {
  /** None means all. */
  ids: string[];
  keep: string[];
}

/** Why a cluster cannot move, as a clause, and what to do about it. */
export interface Obstacle {
  why: string;
  hint: string;
  path?: string;
}

/** A broken skill answers to its folder's name. */
function namesOf({ ids, pieces }: Cluster): string[] {
  return [...new Set([...ids, ...pieces.flatMap(({ broken }) => broken.map(({ id }) => id))])];
}

/** An error if the user named one of its skills; otherwise the run has done what it can. */
export function leftInPlace(cluster: Cluster, { why, ...details }: Obstacle, { ids }: Wishes): Diagnostic {
  const names = namesOf(cluster);
  const left = errorDiagnostic("STOW_LEFT", `Left ${nameSome(names)} in place: ${why}`, details);
  return names.some((name) => ids.includes(name)) ? left : asWarning(left);
}

/** A mistyped `--keep` would stow the very skill that was meant to stay, so it stops the run too. */
function checkNames(library: ResolvedLibrary, clusters: Cluster[], stowed: Set<string>, wishes: Wishes): Diagnostic[] {
  const known = new Set(clusters.flatMap(namesOf));
  const absent = (ids: string[]): string[] => ids.filter((id) => !known.has(id));
  for (const id of absent([...wishes.ids, ...wishes.keep])) {
    const elsewhere = library.byName.get(id);
    if (stowed.has(id) || (elsewhere && wishes.keep.includes(id))) continue;
    throw new UserError("SKILL_NOT_FOUND", `No host's user folder has a skill "${id}"`, {
      path: elsewhere?.entry.path,
      hint: elsewhere
        ? "To keep a skill from elsewhere on demand, add its id to listing.onDemand."
        : (didYouMean(id, known) ?? "`kitbag stow --dry-run` shows what can be stowed."),
    });
  }
  return absent(wishes.ids).map((id) => info("STOWED_ALREADY", `${id} is stowed already`));
}

function brokenSkill({ pieces }: Cluster): Obstacle | undefined {
  const broken = pieces.flatMap((piece) => piece.broken).find(({ below }) => below === "");
  if (!broken) return undefined;
  const why = `kitbag cannot read ${broken.id}, so it could not load it (${broken.diagnostics[0]?.message})`;
  return { why, path: broken.path, hint: "`kitbag validate` on that path says what to mend." };
}

/** The paths outside the hosts' folders at which skills are found. kitbag may not change a link on one of them. */
function outsidePaths({ pieces, otherScans }: Survey): string[] {
  const behindLinks = [...pieces.values()].flatMap(({ path, skills }) => {
    const { end } = trailOf(path);
    return pieceAround(pieces, end) ? [] : skills.map(({ below }) => join(end, below));
  });
  return [...behindLinks, ...otherScans.flatMap(({ skills }) => skills.map(({ entry }) => entry.path))];
}

/** Gives the test for a skill elsewhere that would break if a cluster moved, or come to light under another id. */
function outsideTies(found: Survey): (cluster: Cluster) => Obstacle | undefined {
  const byFile = groupBy(
    found.otherScans.flatMap(({ skills }) => skills),
    ({ entry }) => entry.file,
  );
  const leadingTo = new Map(
    outsidePaths(found).flatMap((path) =>
      trailOf(join(path, SKILL_FILE)).passed.map((place) => [place, path] as const),
    ),
  );
  return ({ pieces }) => {
    const [path] = pieces.flatMap((piece) => [
      ...[leadingTo.get(piece.path) ?? []].flat(),
      ...piece.skills.flatMap(
        ({ id, entry }) => byFile.get(entry.file)?.find((other) => other.id !== id)?.entry.path ?? [],
      ),
    ]);
    const why = "a link or a catalog ties it to a skill outside the hosts' folders";
    return path ? { why, path, hint: "Remove that link or entry first." } : undefined;
  };
}

/** The clusters that the user asked for, and that may move. */
export function choose(
  library: ResolvedLibrary,
  found: Survey,
  clusters: Cluster[],
  stowed: Set<string>,
  wishes: Wishes,
): { chosen: Cluster[]; diagnostics: Diagnostic[] } {
  const diagnostics = checkNames(library, clusters, stowed, wishes);
  const named = new Set(wishes.ids);
  const pinned = library.workspace.settings["listing.pin"].filter((id) => !named.has(id));
  const kept = new Set([...wishes.keep, ...pinned]);
  const isWanted = (id: string): boolean => !kept.has(id) && (named.size === 0 || named.has(id));
  const outsideTie = outsideTies(found);

  const chosen = clusters.filter((cluster) => {
    const wanted = namesOf(cluster).filter(isWanted);
    if (wanted.length === 0) return false;
    const keeper = cluster.ids.find((id) => kept.has(id));
    const obstacle = keeper
      ? { why: `they share a folder or a link, and ${keeper} is to stay`, hint: "Stow all of them, or none." }
      : (brokenSkill(cluster) ?? outsideTie(cluster));
    const others = cluster.ids.filter((id) => !isWanted(id));
    if (obstacle) diagnostics.push(leftInPlace(cluster, obstacle, wishes));
    else if (others.length > 0) {
      const message = `Stowing ${nameSome(wanted)} takes ${nameSome(others)} along: they share a folder or a link`;
      diagnostics.push(warning("STOW_TOGETHER", message));
    }
    return !obstacle && cluster.ids.length > 0;
  });
  return { chosen, diagnostics };
}
