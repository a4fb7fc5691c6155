import { chmodSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { lstatIfExists, readTextIfExists } from "../base/files.js";
import { ancestors, realLocation } from "../base/paths.js";
import { removeIfEmpty, writeAtomically } from "../base/write.js";

/** A script with a `#!` line is made executable. */
export type Write = (path: string, text: string) => void;

/** Runs `work`. If that throws, each file that it wrote is put back as it was, and each folder that it made goes. */
export async function allOrNothing<T>(work: (write: Write, written: ReadonlySet<string>) => Promise<T>): Promise<T> {
  const undo: (() => void)[] = [];
  const written = new Set<string>();
  const write: Write = (path, text) => {
    const file = realLocation(path);
    const before = readTextIfExists(file);
    const newFolders = ancestors(dirname(file)).filter((folder) => !lstatIfExists(folder));
    undo.push(() => newFolders.forEach(removeIfEmpty));
    writeAtomically(file, text);
    undo.push(() => (before === undefined ? rmSync(file) : writeAtomically(file, before)));
    if (text.startsWith("#!")) chmodSync(file, 0o755);
    written.add(path);
  };
  try {
    return await work(write, written);
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
}
