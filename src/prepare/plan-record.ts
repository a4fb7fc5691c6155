import { dirname, posix } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { listFolder, statIfExists } from "../base/files.js";
import { nameSome } from "../base/text.js";
import { claimedPaths, type OwnedSetting, type OwnershipRecord } from "../ownership/record.js";
import type { PlanContext } from "./plan-context.js";

/** The skills folders and settings files that a run looked at, and what it owns in them afterwards. */
export interface Claims {
  folders: string[];
  files: string[];
  skills: Map<string, string>;
  settings: OwnedSetting[];
  /** The skill folders and files that it changes. */
  changed: string[];
}

export interface RecordPlan {
  /** Written first, so that a run that dies part-way has claimed all that it made. */
  during: OwnershipRecord;
  after: OwnershipRecord;
  /** What kitbag made to hold its files and no longer uses, to delete if empty. Deepest first. */
  disposable: string[];
  diagnostics: Diagnostic[];
}

const NO_RECORD: OwnershipRecord = { skills: {}, settings: [], wereEmpty: [] };

function isEmpty(path: string): boolean {
  const stats = statIfExists(path);
  return stats !== undefined && (stats.isDirectory() ? listFolder(path).length === 0 : stats.size === 0);
}

/** `others` are the folders and files of the hosts that this run leaves alone. */
export function planRecord({ target, record }: PlanContext, claims: Claims, others: string[]): RecordPlan {
  const before = record ?? NO_RECORD;
  const mine = [...claims.folders, ...claims.files].map(target.relative);
  const theirs = others.map(target.relative).filter((path) => !mine.includes(path));
  const skillsIn = (places: string[]): [string, string][] =>
    Object.entries(before.skills).filter(([path]) => places.includes(posix.dirname(path)));
  const settingsIn = (places: string[]): OwnedSetting[] => before.settings.filter(({ file }) => places.includes(file));

  const skills = Object.fromEntries([...skillsIn(theirs), ...claims.skills]);
  const settings = [...settingsIn(theirs), ...claims.settings];
  const holdsClaim = (owned: string[], path: string): boolean =>
    owned.some((claim) => `${claim}/`.startsWith(`${path}/`));
  const [ownedBefore, ownedAfter] = [claimedPaths(before), claimedPaths({ skills, settings, wereEmpty: [] })];

  const recordFolder = dirname(target.recordFile);
  const containers = [...claims.files, ...claims.folders].flatMap((path) => [path, dirname(path)]);
  const newlyUsed = [
    ...containers.filter((path) => {
      const relative = target.relative(path);
      return holdsClaim(ownedAfter, relative) && !holdsClaim(ownedBefore, relative);
    }),
    ...(record || target.scope === "global" ? [] : [recordFolder]),
  ];
  const wereEmpty = [...before.wereEmpty, ...newlyUsed.filter(isEmpty).map(target.relative)];
  const stillUsed = wereEmpty.filter((path) => holdsClaim(ownedAfter, path) || path === target.relative(recordFolder));

  const wasUsed = (path: string): boolean =>
    holdsClaim([...ownedBefore, ...claims.changed.map(target.relative)], target.relative(path));

  const known = [...mine, ...theirs];
  const refused = ownedBefore.filter((path) => !known.includes(path) && !known.includes(posix.dirname(path)));
  const message = `These claims are dropped, being nothing that kitbag delivers: ${nameSome(refused)}`;
  return {
    during: {
      skills: { ...Object.fromEntries(skillsIn(mine)), ...skills },
      settings: [...settings, ...settingsIn(mine).filter(({ file }) => !settings.some((kept) => kept.file === file))],
      wereEmpty,
    },
    after: { skills, settings, wereEmpty: stillUsed },
    disposable: [...containers.filter(wasUsed), ...(record ? [recordFolder] : [])].filter(
      (path) => path !== target.root && !wereEmpty.includes(target.relative(path)),
    ),
    diagnostics: refused.length > 0 ? [warning("RECORD_CLAIM_REFUSED", message, { path: target.recordFile })] : [],
  };
}
