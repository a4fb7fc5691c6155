import { lstatSync, readdirSync } from "node:fs";
import { UserError } from "../base/errors.js";
import { unlessMissing } from "../base/files.js";
import { byteSize, count } from "../base/text.js";
import { locate } from "./raw-path.js";
import { type FileScan, scannedFile } from "./scan.js";

/** In place of a .gitignore: tools keep their caches in these. */
const SKIPPED_FOLDER = /^(\.|(node_modules|__pycache__)$)/;
/** A command typed in the home folder must not read all of it. */
const MOST = { entries: 20_000, bytes: 1024 ** 3 };

function tooLarge(root: string): UserError {
  const limit = `${count(MOST.entries, "file")} or ${byteSize(MOST.bytes)}`;
  return new UserError("NOT_A_REPOSITORY", `This folder is in no git repository, and holds more than ${limit}`, {
    path: root,
    hint: "Run kitbag in the project's own folder, or run `git init` there and list its build output in .gitignore.",
  });
}

/** The files of a folder that is in no git repository. */
export function scanFolder(root: string): FileScan {
  const scan: FileScan = { root, files: new Map() };
  const [folders, startedAt] = [[""], Date.now()];
  let bytes = 0;
  for (const folder of folders) {
    for (const name of unlessMissing(() => readdirSync(locate(root, folder), "latin1")) ?? []) {
      const path = folder + name;
      const stats = lstatSync(locate(root, path), { throwIfNoEntry: false });
      if (stats?.isDirectory() && !SKIPPED_FOLDER.test(name)) folders.push(`${path}/`);
      if (stats?.isFile() || stats?.isSymbolicLink()) {
        scan.files.set(path, scannedFile(path, stats, startedAt));
        bytes += stats.size;
      }
      if (scan.files.size + folders.length > MOST.entries || bytes > MOST.bytes) throw tooLarge(root);
    }
  }
  return scan;
}
