import { posix, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { listFolder, statIfExists } from "../base/files.js";
import { ancestors } from "../base/paths.js";
import { nameSome } from "../base/text.js";
import { HOSTS } from "../hosts/hosts.js";
import { type Claims, claimedPaths, mergeClaims, type OwnershipRecord } from "../ownership/record.js";
import { placesOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import type { Target } from "./target.js";

export interface RecordPlan {
  /** Written first, so that a run that dies part-way has claimed all that it made. */
  during: OwnershipRecord;
  after: OwnershipRecord;
  /** What kitbag made to hold its files and no longer uses, to delete if empty. Deepest first. */
  disposable: string[];
  /** What this run makes to hold its files, to delete if it gets nowhere. Deepest first. */
  fresh: string[];
  diagnostics: Diagnostic[];
}

function isEmpty(path: string): boolean {
  const stats = statIfExists(path);
  return stats !== undefined && (stats.isDirectory() ? listFolder(path).length === 0 : stats.size === 0);
}

/** The claims that lie in these places, each given by its `placeName`. */
function claimsIn({ folders, files, settings, holders }: Claims, names: string[]): Claims {
  const places = new Set(names);
  return {
    folders: Object.fromEntries(Object.entries(folders).filter(([path]) => places.has(posix.dirname(path)))),
    files: files.filter((file) => places.has(file)),
    settings: settings.filter(({ file, at }) => at.length === 2 && places.has(`${file}\0${at[0]}`)),
    holders,
  };
}

function withoutIdleHolders(claims: Claims): Claims {
  return {
    ...claims,
    holders: claims.holders.filter(({ file }) => claims.settings.some((claim) => claim.file === file)),
  };
}

/** Every path that must exist for these claims: their own, the record's, and the folders above those. */
function pathsUsedBy(target: Target, claims: Claims): Set<string> {
  const paths = claimedPaths(claims);
  if (paths.length > 0 && target.scope === "project") paths.push(target.relative(target.recordFile));
  const isRootOrAbove = (path: string): boolean => path === "." || posix.basename(path) === "..";
  const parents = [...new Set(paths.map((path) => posix.dirname(path)))].flatMap((path) => ancestors(path, "."));
  return new Set([...paths, ...parents].filter((path) => !isRootOrAbove(path)));
}

function refusalOf(target: Target, claims: Claims, accepted: Claims): Diagnostic[] {
  const acceptedPaths = new Set(claimedPaths(accepted));
  const refused = claimedPaths(claims).filter((path) => !acceptedPaths.has(path));
  const message = `These claims are dropped, being nothing that kitbag delivers: ${nameSome(refused)}`;
  return refused.length > 0 ? [warning("RECORD_CLAIM_REFUSED", message, { path: target.recordFile })] : [];
}

/** A run that does not look at a catalog keeps the last answer. One that gets nothing unwillingly says why. */
function isCatalogDeclined({ catalog, selection, record }: PlanContext): boolean {
  if (!catalog) return record.catalogDeclined === true;
  const { skills, hooks, servers, diagnostics } = selection;
  const takesSome = [...skills.map(({ source }) => source), ...hooks, ...servers].some((origin) => origin.catalog);
  const isUnwilling = ({ severity, code }: Diagnostic): boolean =>
    severity === "error" || code === "NOTHING_SELECTED" || code === "BODY_MISSING";
  return !takesSome && !diagnostics.some(isUnwilling);
}

export function planRecord(context: PlanContext): RecordPlan {
  const { target, record, draft, deliverTo, staying } = context;
  const places = HOSTS.flatMap((host) => placesOf(target, host));
  const before = withoutIdleHolders(claimsIn(record, places));
  const leftAlone = claimsIn(
    record,
    places.filter((place) => !draft.visited.has(place)),
  );
  const after = withoutIdleHolders(mergeClaims([{ ...leftAlone, holders: [] }, draft.claims]));

  const [usedBefore, usedAfter] = [pathsUsedBy(target, before), pathsUsedBy(target, after)];
  const absolute = (path: string): string => resolve(target.root, path);
  const newlyUsed = [...usedAfter].filter((path) => !usedBefore.has(path));
  const wereEmpty = new Set([
    ...record.wereEmpty.filter((path) => usedBefore.has(path)),
    ...newlyUsed.filter((path) => isEmpty(absolute(path))),
  ]);
  const deepestFirst = (paths: string[]): string[] =>
    paths
      .filter((path) => !wereEmpty.has(path))
      .map(absolute)
      .sort((a, b) => b.length - a.length);
  // A delivered folder goes with its files, on its marker's word and never on the record's alone.
  const holders = [...usedBefore].filter((path) => !Object.hasOwn(before.folders, path));

  const hosts = [...staying, ...deliverTo].map(({ id }) => id);
  const catalogDeclined = isCatalogDeclined(context) || undefined;
  return {
    during: {
      ...mergeClaims([before, after]),
      hosts: [...record.hosts, ...hosts],
      wereEmpty: [...wereEmpty],
      catalogDeclined,
    },
    after: { ...after, hosts, wereEmpty: [...wereEmpty].filter((path) => usedAfter.has(path)), catalogDeclined },
    disposable: deepestFirst(holders.filter((path) => !usedAfter.has(path))),
    fresh: deepestFirst(newlyUsed),
    diagnostics: refusalOf(target, record, before),
  };
}
