import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { refuseLinkOutside } from "../base/files.js";
import { sortedRecord } from "../base/records.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import type { Project } from "../config/project.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";

/** A commit, and the hash of its files. */
export interface CatalogPin {
  commit: string;
  hash: string;
}

/** What a package's `url` and `ref` resolved to. */
export interface Pin extends CatalogPin {
  url: string;
  ref?: string;
}

export type Pins = Map<string, Pin>;

export interface Lock {
  packages: Pins;
  /** By `github://owner/repo[@ref]`, which names no protocol, so that everyone writes the same bytes. */
  catalogs: Map<string, CatalogPin>;
}

/** The project's `kitbag.lock`, or the one that holds the remote catalogs which no project pins. */
export type LockOwner = "project" | "operator";

export const FULL_COMMIT = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

const content = {
  commit: z.string().check(z.regex(FULL_COMMIT, "expected a full commit id")),
  hash: z.string(),
};

type StoredLock = { packages: Record<string, Pin>; catalogs?: Record<string, CatalogPin> };

const FORMAT: StoredFormat<StoredLock> = {
  code: "LOCKFILE",
  version: 1,
  schema: z.object({
    packages: z.record(z.string(), z.object({ url: z.string(), ref: z.optional(z.string()), ...content })),
    catalogs: z.optional(z.record(z.string(), z.object(content))),
  }),
  hint: "Restore it from git, or delete it to resolve the packages again.",
  // Deleting the lock would move every package to its newest commit.
  conflictHint:
    "Keep one side of each conflict, or of the whole file with `git checkout --ours kitbag.lock`. Then run `kitbag prepare`, which pins what is missing.",
};

export function readLockAt(path: string): Lock {
  const { packages = {}, catalogs = {} } = readStored(FORMAT, path) ?? {};
  return { packages: new Map(Object.entries(packages)), catalogs: new Map(Object.entries(catalogs)) };
}

export function readProjectLock(project: Project): Lock {
  refuseLinkOutside(project.repositoryRoot, project.lockFile);
  return readLockAt(project.lockFile);
}

export function lockPath({ project, folders }: Workspace, owner: LockOwner): string {
  return owner === "project" ? project.lockFile : join(folders.state, "catalogs.lock");
}

export function readLock(workspace: Workspace, owner: LockOwner): Lock {
  return owner === "project" ? readProjectLock(workspace.project) : readLockAt(lockPath(workspace, owner));
}

export function readPins(project: Project): Pins {
  return readProjectLock(project).packages;
}

export function lockfileText(lock: Lock): string {
  const packages = [...lock.packages].map(
    ([name, { url, ref, commit, hash }]) => [name, { url, ref, commit, hash }] as const,
  );
  const catalogs = [...lock.catalogs].map(([name, { commit, hash }]) => [name, { commit, hash }] as const);
  return storedText(FORMAT, {
    packages: sortedRecord(packages),
    catalogs: catalogs.length > 0 ? sortedRecord(catalogs) : undefined,
  });
}

/** A pin stops counting once kitbag.json asks for another URL, ref or commit. */
export function pinFor(pins: Pins, name: string, spec: PackageSpec): Pin | undefined {
  const pin = pins.get(name);
  return pin?.url === spec.url && pin.ref === spec.ref && !namesOtherCommit(spec.ref, pin) ? pin : undefined;
}

/** Only a full id counts, since a shortened one may be a branch's name. */
export function namesOtherCommit(ref: string | undefined, { commit }: CatalogPin): boolean {
  return ref !== undefined && FULL_COMMIT.test(ref.toLowerCase()) && ref.toLowerCase() !== commit;
}

export function lockOutdated(message: string): UserError {
  return new UserError("LOCK_OUTDATED", message, { hint: "Run a plain `kitbag prepare`, and commit the lock." });
}
