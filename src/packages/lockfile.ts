import * as z from "zod/mini";
import { refuseLinkOutside } from "../base/files.js";
import { sortedRecord } from "../base/records.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import type { Project } from "../config/project.js";
import type { PackageSpec } from "../config/settings.js";

/** The commit that a package's `url` and `ref` resolved to, and the hash of its files. */
export interface Pin {
  url: string;
  ref?: string;
  commit: string;
  hash: string;
}

export type Pins = Map<string, Pin>;

const FORMAT: StoredFormat<{ packages: Record<string, Pin> }> = {
  code: "LOCKFILE",
  version: 1,
  schema: z.object({
    packages: z.record(
      z.string(),
      z.object({
        url: z.string(),
        ref: z.optional(z.string()),
        commit: z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "expected a full commit id")),
        hash: z.string(),
      }),
    ),
  }),
  hint: "Restore it from git, or delete it to resolve the packages again.",
};

export function readPins(project: Project): Pins {
  refuseLinkOutside(project.repositoryRoot, project.lockFile);
  return new Map(Object.entries(readStored(FORMAT, project.lockFile)?.packages ?? {}));
}

export function lockfileText(pins: Pins): string {
  const entries = [...pins].map(([name, { url, ref, commit, hash }]) => [name, { url, ref, commit, hash }] as const);
  return storedText(FORMAT, { packages: sortedRecord(entries) });
}

/** A pin stops counting once kitbag.json asks for another URL or ref. */
export function pinFor(pins: Pins, name: string, spec: PackageSpec): Pin | undefined {
  const pin = pins.get(name);
  return pin?.url === spec.url && pin.ref === spec.ref ? pin : undefined;
}
