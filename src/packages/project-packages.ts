import { publicUrl } from "../base/credentials.js";
import { statIfExists } from "../base/files.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { type Pin, pinFor, readPins } from "./lockfile.js";
import { snapshotFolder } from "./store.js";

export interface ProjectPackage {
  name: string;
  /** Its `url` is safe to store and print. */
  spec: PackageSpec;
  /** Absent until the lock has it. */
  pin?: Pin;
  /** Absent until the pinned commit is in the store. */
  folder?: string;
}

/** The URL as kitbag.json has it, with any credentials: for git alone. */
export function fetchUrlOf({ settings }: Workspace, { name, spec }: ProjectPackage): string {
  return settings.packages[name]?.url ?? spec.url;
}

export function readProjectPackage(workspace: Workspace, name: string): ProjectPackage | undefined {
  return readProjectPackages(workspace).find((candidate) => candidate.name === name);
}

/** The packages of kitbag.json, in its order. */
export function readProjectPackages({ settings, project, folders }: Workspace): ProjectPackage[] {
  const pins = readPins(project);
  return Object.entries(settings.packages).map(([name, written]) => {
    const spec = { ...written, url: publicUrl(written.url) };
    const pin = pinFor(pins, name, spec);
    const folder = pin && snapshotFolder(folders, pin.commit);
    return { name, spec, pin, folder: folder && statIfExists(folder) ? folder : undefined };
  });
}
