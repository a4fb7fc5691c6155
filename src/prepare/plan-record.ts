import { posix, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { listFolder, statIfExists } from "../base/files.js";
import { ancestors } from "../base/paths.js";
import { nameSome } from "../base/text.js";
import { claimedPaths, type OwnedSetting, type OwnershipRecord } from "../ownership/record.js";
import { placesOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import type { Target } from "./target.js";

type Claims = Pick<OwnershipRecord, "skills" | "settings">;

export interface RecordPlan {
  /** Written first, so that a run that dies part-way has claimed all that it made. */
  during: OwnershipRecord;
  after: OwnershipRecord;
  /** What kitbag made to hold its files and no longer uses, to delete if empty. Deepest first. */
  disposable: string[];
  diagnostics: Diagnostic[];
}

function isEmpty(path: string): boolean {
  const stats = statIfExists(path);
  return stats !== undefined && (stats.isDirectory() ? listFolder(path).length === 0 : stats.size === 0);
}

/** The claims that lie in `places`, which are skills folders and settings files. */
function claimsIn(target: Target, { skills, settings }: Claims, places: string[]): Claims {
  const keys = places.map((place) => target.relative(place) || ".");
  return {
    skills: Object.fromEntries(Object.entries(skills).filter(([path]) => keys.includes(posix.dirname(path)))),
    settings: settings.filter(({ file }) => keys.includes(file)),
  };
}

function merge(older: Claims, newer: Claims): Claims {
  const keyOf = ({ file, at }: OwnedSetting): string => [file, ...at].join("\0");
  const settings = new Map([...older.settings, ...newer.settings].map((setting) => [keyOf(setting), setting]));
  return { skills: { ...older.skills, ...newer.skills }, settings: [...settings.values()] };
}

/** Every path that must exist for these claims: their own, the record's, and the folders above those. */
function pathsUsedBy(target: Target, claims: Claims): Set<string> {
  const paths = claimedPaths(claims);
  if (paths.length > 0 && target.scope === "project") paths.push(target.relative(target.recordFile));
  const isRootOrAbove = (path: string): boolean => path === "." || posix.basename(path) === "..";
  return new Set(paths.flatMap((path) => ancestors(path, ".")).filter((path) => !isRootOrAbove(path)));
}

function refusalOf(target: Target, claims: Claims, accepted: Claims): Diagnostic[] {
  const acceptedPaths = new Set(claimedPaths(accepted));
  const refused = claimedPaths(claims).filter((path) => !acceptedPaths.has(path));
  const message = `These claims are dropped, being nothing that kitbag delivers: ${nameSome(refused)}`;
  return refused.length > 0 ? [warning("RECORD_CLAIM_REFUSED", message, { path: target.recordFile })] : [];
}

/** `planned` are the skills folders and settings files that this run looked at; `claims` is what it owns in them. */
export function planRecord({ target, record }: PlanContext, planned: string[], claims: Claims): RecordPlan {
  const places = placesOf(target);
  const leftAlone = places.filter((place) => !planned.includes(place));
  const before = claimsIn(target, record, places);
  const after = merge(claimsIn(target, record, leftAlone), claims);

  const [usedBefore, usedAfter] = [pathsUsedBy(target, before), pathsUsedBy(target, after)];
  const absolute = (path: string): string => resolve(target.root, path);
  const wereEmpty = new Set([
    ...record.wereEmpty.filter((path) => usedBefore.has(path)),
    ...[...usedAfter].filter((path) => !usedBefore.has(path) && isEmpty(absolute(path))),
  ]);
  // A skill's folder goes with its files, on its marker's word and never on the record's alone.
  const holders = [...usedBefore].filter((path) => !Object.hasOwn(before.skills, path));
  const disposable = holders.filter((path) => !usedAfter.has(path) && !wereEmpty.has(path));

  return {
    during: { ...merge(before, after), wereEmpty: [...wereEmpty] },
    after: { ...after, wereEmpty: [...wereEmpty].filter((path) => usedAfter.has(path)) },
    disposable: disposable.map(absolute).sort((a, b) => b.length - a.length),
    diagnostics: refusalOf(target, record, before),
  };
}
