import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { readStored, storedText } from "../base/stored-file.js";
import { writeIfChanged } from "../base/write.js";
import { type CloneNotes, NOTES, notesPath } from "./global-packages.js";

/** Changes some of the notes of a global package. The caller holds the lock on the user's folders. */
export function editCloneNotes(folder: string, changes: CloneNotes): void {
  const path = notesPath(folder);
  if (statIfExists(join(folder, ".git"))?.isDirectory() !== true) {
    const hint = "Remove it, and add it from a git URL.";
    throw new UserError("PACKAGE_NOT_CLONE", "The package is no git clone of its own", { path: folder, hint });
  }
  writeIfChanged(path, storedText(NOTES, { ...readStored(NOTES, path), ...changes }));
}
