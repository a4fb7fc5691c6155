// The record says which folders kitbag made, but cannot speak for its own folder before it is written or once it is
// deleted. So the two arrive in one rename and leave in one, and a crash leaves no empty folder to pass for the user's.
import { renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listFolder, lstatIfExists } from "../base/files.js";
import { draftName, writeAtomically, writeIfChanged } from "../base/write.js";

/** Without `text`, deletes the record, and its folder too if that is `disposable` and holds nothing else. */
export function saveRecord(path: string, text: string | undefined, disposable: string[] = []): void {
  const folder = dirname(path);
  const aside = draftName(folder);
  if (text !== undefined && lstatIfExists(folder)) writeIfChanged(path, text);
  else if (text !== undefined) {
    writeAtomically(join(aside, basename(path)), text);
    renameSync(aside, folder);
  } else if (!lstatIfExists(path)) return;
  else if (disposable.includes(folder) && listFolder(folder).length === 1) {
    renameSync(folder, aside);
    rmSync(aside, { recursive: true });
  } else rmSync(path);
}
