import { join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { lstatIfExists } from "../base/files.js";
import { readFileSync, realPath } from "../base/read.js";
import type { WantedFile } from "../portable/files.js";
import type { FolderChange } from "./compare-folder.js";
import type { Plan } from "./plan.js";
import type { Change } from "./types.js";

const MOST_BYTES_COMPARED = 1024 * 1024;
const MOST_LINES_CHANGED = 2000;

export function unifiedDiff(name: string, before: string, after: string): string {
  const options = { context: 3, maxEditLength: MOST_LINES_CHANGED, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, options) ?? `${name} is rewritten\n`;
}

/** Undefined for what a diff cannot show. */
export function textOf(path: string): string | undefined {
  const stats = lstatIfExists(path);
  if (!stats) return "";
  const bytes = stats.isFile() && stats.size <= MOST_BYTES_COMPARED ? readFileSync(path) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
}

function fileDiff(name: string, path: string, wanted: WantedFile | undefined): string {
  const before = textOf(path);
  const after = !wanted ? "" : "text" in wanted ? wanted.text : textOf(realPath(wanted.copyOf));
  if (before === undefined || after === undefined) return `${name} ${wanted ? "is replaced" : "is removed"}\n`;
  return before === after ? "" : unifiedDiff(name, before, after);
}

function folderDiff({ target }: Plan, { folder, changed, write }: FolderChange): string {
  return changed
    .map((path) => fileDiff(target.relative(join(folder, path)), join(folder, path), write.get(path)))
    .join("");
}

/**
 * A diff shows kitbag's own entries and never the rest of a settings file, which may hold secrets. A folder that
 * arrives or leaves whole has none.
 */
export function changesOf(plan: Plan, withDiffs = false): Change[] {
  const { relative } = plan.target;
  const diff = (make: () => string | undefined | false): Pick<Change, "diff"> => {
    const text = withDiffs && make();
    return text ? { diff: text } : {};
  };
  return [
    ...plan.folders.map((change) => ({
      action: change.action,
      kind: change.kind,
      path: relative(change.folder),
      ...diff(() => change.action === "update" && !change.secrets && folderDiff(plan, change)),
    })),
    ...plan.programs.map(({ action, file }) => ({ action, kind: "file" as const, path: relative(file) })),
    ...plan.settings.flatMap(({ file, changes }) =>
      changes.map(({ action, key, shown }) => ({
        action,
        kind: "setting" as const,
        path: relative(file),
        key,
        ...diff(() => shown && unifiedDiff(relative(file), ...shown)),
      })),
    ),
  ];
}
