import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { listFolder, lstatIfExists, readBytes } from "../base/files.js";
import { folderSize } from "../base/folder-size.js";
import { sha256 } from "../base/hash.js";
import { withLock } from "../base/lock.js";
import { isInside, realLocation } from "../base/paths.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { writeAtomically } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import type { RecordedRun, RunFile } from "./types.js";

const MiB = 1024 * 1024;
export const MOST = { runs: 200, storeBytes: 256 * MiB, runBytes: 64 * MiB };

const version = z.object({ hash: z.string().check(z.regex(/^[0-9a-f]{64}$/)), mode: z.optional(z.int()) });

/** `path` is a real path. `after` has a mode only if the run set one. */
const fileSchema = z.object({ path: z.string(), before: z.optional(version), after: z.optional(version) });

const schema = z.object({
  time: z.iso.datetime(),
  command: z.string(),
  summary: z.string(),
  project: z.optional(z.string()),
  state: z.enum(["applied", "interrupted", "undone", "kept"]),
  files: z.array(fileSchema),
  /** Those that the run made. */
  folders: z.array(z.string()),
});

export type StoredFile = z.infer<typeof fileSchema>;
export type StoredRun = z.infer<typeof schema> & { id: number };

const DAMAGE_HINT = "Delete that run's folder to go on without it.";
const FORMAT: StoredFormat<z.infer<typeof schema>> = { code: "HISTORY", version: 1, schema, hint: DAMAGE_HINT };

/** A history says what to write where, so one that a clone could have brought is never used. */
export function historyFolder({ folders, project }: Workspace): string {
  const store = join(folders.state, "history");
  const { repositoryRoot } = project;
  const isClone = lstatIfExists(join(repositoryRoot, ".git")) && !isInside(repositoryRoot, folders.home);
  if (!isClone || ![store, realLocation(store)].some((path) => isInside(repositoryRoot, path))) return store;
  throw new UserError("HISTORY_IN_REPOSITORY", "The history would be kept inside this repository", {
    path: store,
    hint: "Set KITBAG_HOME or XDG_STATE_HOME to a folder outside it.",
  });
}

/** One lock for all projects, since they share the operator's folder. */
export async function withHistory<T>(workspace: Workspace, work: (store: string) => T): Promise<T> {
  const store = historyFolder(workspace);
  return withLock(workspace.folders.state, "the history", () => work(store), workspace.onProgress);
}

export const runFolder = (store: string, id: number): string => join(store, String(id));
const recordOf = (store: string, id: number): string => join(runFolder(store, id), "run.json");

/** Newest first. */
function runIds(store: string): number[] {
  return listFolder(store)
    .filter((entry) => entry.isDirectory() && /^[1-9]\d{0,14}$/.test(entry.name))
    .map(({ name }) => Number(name))
    .sort((a, b) => b - a);
}

/** Newest first. A folder with no record is a snapshot that was cut short, before any file was changed. */
export function readRuns(store: string): { runs: StoredRun[]; unreadable: { id: number; problem: Diagnostic }[] } {
  const found: ReturnType<typeof readRuns> = { runs: [], unreadable: [] };
  for (const id of runIds(store)) {
    try {
      const run = readStored(FORMAT, recordOf(store, id));
      if (run) found.runs.push({ ...run, id });
    } catch (error) {
      found.unreadable.push({ id, problem: toDiagnostic(error, recordOf(store, id)) });
    }
  }
  return found;
}

export function saveRun(store: string, { id, ...run }: StoredRun): void {
  writeAtomically(recordOf(store, id), storedText(FORMAT, run), { mode: 0o600 });
}

/** The record goes first, so that none is ever left without its copies. */
export function dropRun(store: string, id: number): void {
  rmSync(recordOf(store, id), { force: true });
  rmSync(runFolder(store, id), { recursive: true, force: true });
}

/** Stores the old contents, and then the record that makes them count. */
export function addRun(store: string, details: Omit<StoredRun, "id">, oldContents: Uint8Array[]): StoredRun {
  const run = { ...details, id: (runIds(store)[0] ?? 0) + 1 };
  mkdirSync(runFolder(store, run.id), { recursive: true, mode: 0o700 });
  chmodSync(store, 0o700);
  try {
    for (const bytes of oldContents)
      writeAtomically(join(runFolder(store, run.id), sha256(bytes)), bytes, { mode: 0o600 });
    saveRun(store, run);
  } catch (error) {
    dropRun(store, run.id);
    throw error;
  }
  return run;
}

export function oldContent(store: string, id: number, hash: string): Buffer {
  const path = join(runFolder(store, id), hash);
  const bytes = lstatIfExists(path)?.isFile() ? readBytes(path) : undefined;
  if (bytes && sha256(bytes) === hash) return bytes;
  throw new UserError("HISTORY_INVALID", `A copy that run ${id} saved is missing or damaged`, {
    path,
    hint: DAMAGE_HINT,
  });
}

/** Drops the oldest runs past the bounds, and snapshots that were cut short. */
export function prune(store: string, most = MOST): void {
  let [runs, bytes] = [0, 0];
  for (const id of runIds(store)) {
    const isWhole = lstatIfExists(recordOf(store, id)) !== undefined;
    if (isWhole) {
      runs++;
      bytes += folderSize(runFolder(store, id));
    }
    if (!isWhole || runs > most.runs || bytes > most.storeBytes) dropRun(store, id);
  }
}

function changeOf({ before, after }: StoredFile): RunFile["change"] {
  if (!before) return "created";
  return after ? "modified" : "deleted";
}

export function publicRun({ id, time, command, summary, project, state, files }: StoredRun): RecordedRun {
  const changed = files.map((file) => ({ path: file.path, change: changeOf(file) }));
  return { id, time, command, summary, ...(project && { project }), state, files: changed };
}
