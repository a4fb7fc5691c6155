import { stampAt } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import type { DiscoverOptions } from "../skill/discover.js";
import { FLAGS, type Pack } from "./pack.js";
import { type Check, openSlot, type Row, type SourceIndex } from "./source-index.js";

/** Looks at each skill's file and folders. Its resources are checked when its record is opened. */
function changeDetector(pack: Pack): (row: Row) => boolean {
  const [fileStamps, folders] = [pack.column("fileStamps"), pack.column("folders")];
  const [folderStamps, folderEnds] = [pack.column("folderStamps"), pack.column("folderEnds")];
  return ({ document, file, flags }) => {
    if (flags & FLAGS.unsettled || stampAt(file) !== fileStamps[document]) return true;
    const end = folderEnds[document] ?? 0;
    for (let at = folderEnds[document - 1] ?? 0; at < end; at++)
      if (stampAt(folders[at] ?? "") !== folderStamps[at]) return true;
    return false;
  };
}

/** Undefined if more may have changed than the insides of known skills. */
function changedRows({ survey, rows }: SourceIndex, options: DiscoverOptions): Row[] | undefined {
  if (survey.options !== JSON.stringify(options)) return undefined;
  if (survey.watched.some((path, at) => stampAt(path) !== survey.stamps[at])) return undefined;
  const detectors = new Map<Pack, (row: Row) => boolean>();
  return rows.filter((row) => {
    if (!detectors.has(row.pack)) detectors.set(row.pack, changeDetector(row.pack));
    return detectors.get(row.pack)?.(row);
  });
}

/** The index of a folder as it is now. Only what has changed is read, and only then is the code for that loaded. */
export async function indexFolder(
  workspace: Workspace,
  folder: string,
  options: DiscoverOptions,
  check: Check,
): Promise<SourceIndex> {
  const slot = openSlot(workspace, [folder, options.rootName], check);
  const { stored } = slot;
  const changed = stored && check === "stamps" ? changedRows(stored, options) : undefined;
  if (stored && changed?.length === 0) return stored;
  const { patchIndex, searchFolder } = await import("./source-update.js");
  const patched = changed && (await patchIndex(workspace, slot, changed, options));
  return patched ?? searchFolder(workspace, slot, folder, options);
}
