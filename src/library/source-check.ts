import { bulkStamper } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import type { DiscoverOptions } from "../skill/discover.js";
import { FLAGS } from "./pack.js";
import { type Check, openSlot, type Row, type SourceIndex } from "./source-index.js";

/**
 * Undefined if more may have changed than the insides of known skills. What it does not look at, such as resources,
 * is checked when a record is opened.
 */
function changedRows({ survey, rows }: SourceIndex, options: DiscoverOptions, check: Check): Row[] | undefined {
  const stampAt = bulkStamper();
  if (survey.options !== JSON.stringify(options)) return undefined;
  if (survey.watched.some((path, at) => stampAt(path) !== survey.stamps[at])) return undefined;
  return rows.filter(({ pack, document, file, flags }) => {
    if (flags & FLAGS.unsettled) return true;
    const fileMatters = check !== "folders" || flags & FLAGS.selfDeclared;
    if (fileMatters && stampAt(file) !== pack.column("fileStamps")[document]) return true;
    const ends = pack.column("folderEnds");
    for (let at = document && (ends[document - 1] ?? 0); at < (ends[document] ?? 0); at++)
      if (stampAt(pack.column("folders")[at] ?? "") !== pack.column("folderStamps")[at]) return true;
    return false;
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
  const changed = stored && check !== "search" ? changedRows(stored, options, check) : undefined;
  if (stored && changed?.length === 0) return stored;
  const { patchIndex, searchFolder } = await import("./source-update.js");
  const patched = changed && (await patchIndex(workspace, slot, changed, options));
  return patched ?? searchFolder(workspace, slot, folder, options);
}
