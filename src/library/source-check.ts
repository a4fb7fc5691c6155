import { bulkStamper, type Stamp } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import type { DiscoverOptions } from "../skill/discover.js";
import { FLAGS, flagsToReread, type Pack } from "./pack.js";
import { type Check, openSlot, type Row, type SourceIndex } from "./source-index.js";

/** The test runs thousands of times before the engine has compiled it, so it looks up no column. */
function changeTest(pack: Pack, check: Check, reread: number, stampAt: (path: string) => Stamp): (row: Row) => boolean {
  const [folders, folderStamps] = [pack.column("folders"), pack.column("folderStamps")];
  const [ends, fileStamps] = [pack.column("folderEnds"), pack.column("fileStamps")];
  return ({ document, file, flags }) => {
    if (flags & reread) return true;
    if ((check !== "folders" || flags & FLAGS.selfDeclared) && stampAt(file) !== fileStamps[document]) return true;
    for (let at = document && (ends[document - 1] ?? 0), end = ends[document] ?? 0; at < end; at++)
      if (stampAt(folders[at] ?? "") !== folderStamps[at]) return true;
    return false;
  };
}

/**
 * Undefined if more may have changed than the insides of known skills. What it does not look at, such as resources,
 * is checked when a record is opened.
 */
function changedRows(
  { survey, rows }: SourceIndex,
  options: DiscoverOptions,
  check: Check,
  reread: number,
): Row[] | undefined {
  const stampAt = bulkStamper();
  if (survey.options !== JSON.stringify(options)) return undefined;
  if (survey.watched.some((path, at) => stampAt(path) !== survey.stamps[at])) return undefined;
  const tests = new Map<Pack, (row: Row) => boolean>();
  return rows.filter((row) => {
    let hasChanged = tests.get(row.pack);
    if (!hasChanged) {
      hasChanged = changeTest(row.pack, check, reread, stampAt);
      tests.set(row.pack, hasChanged);
    }
    return hasChanged(row);
  });
}

/** The index of a folder as it is now. Only what has changed is read, and only then is the code for that loaded. */
export async function indexFolder(
  workspace: Workspace,
  folder: string,
  options: DiscoverOptions,
  check: Check,
): Promise<SourceIndex> {
  const slot = openSlot(workspace, [folder, options.rootName, options.renaming], check);
  const { stored } = slot;
  const changed =
    stored && check !== "search" ? changedRows(stored, options, check, flagsToReread(workspace)) : undefined;
  if (stored && changed?.length === 0) return stored;
  const { patchIndex, searchFolder } = await import("./source-update.js");
  const patched = changed && (await patchIndex(workspace, slot, changed, options));
  return patched ?? searchFolder(workspace, slot, folder, options);
}
