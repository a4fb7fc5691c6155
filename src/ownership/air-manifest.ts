// The AIR CLI's list of what it wrote in a project. It outlives a takeover, so kitbag notes what it has taken.

import { join } from "node:path";
import * as z from "zod/mini";
import { unlessBroken } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { parseJsonc } from "../base/jsonc.js";
import { statSync } from "../base/read.js";
import { stringsAt, valueAt } from "../base/records.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { writeIfChanged } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";

export type AirList = "skills" | "hooks" | "mcpServers";

/** Each list holds only what kitbag has not taken over yet. */
export interface AirManifest extends Record<AirList, string[]> {
  adapter?: unknown;
  /** Before version 2, it also lists a selected skill whose folder the user had made. */
  listsOnlyItsOwn: boolean;
}

/** Such as `skills/deploy`. */
export type AirItem = `${AirList}/${string}`;

interface Taken {
  /** When AIR wrote the list that they were taken from. If AIR runs again, it owns them again. */
  listedAt: number;
  items: string[];
}

const FORMAT: StoredFormat<Taken> = {
  code: "TAKEOVER",
  version: 1,
  schema: z.object({ listedAt: z.number(), items: z.array(z.string()) }),
  hint: "Delete it, together with AIR's file of the same name in ~/.air/manifests.",
};

function filesOf({ project, folders, env }: Workspace): { manifest: string; taken: string } {
  const name = `${sha256(project.root)}.json`;
  return {
    manifest: join(env.AIR_HOME || join(folders.home, ".air"), "manifests", name),
    taken: join(folders.state, "taken-from-air", name),
  };
}

function readTaken(workspace: Workspace): Taken {
  const files = filesOf(workspace);
  const listedAt = statSync(files.manifest).mtimeMs;
  const taken = readStored(FORMAT, files.taken);
  return taken?.listedAt === listedAt ? taken : { listedAt, items: [] };
}

/** As in AIR, a damaged one counts as absent. */
export function readAirManifest(workspace: Workspace): AirManifest | undefined {
  const path = filesOf(workspace).manifest;
  const data = unlessBroken(() => parseJsonc(readTextIfExists(path) ?? "", path));
  if (data === undefined) return undefined;
  const { items } = readTaken(workspace);
  const left = (list: AirList): string[] => stringsAt(data, [list]).filter((id) => !items.includes(`${list}/${id}`));
  return {
    adapter: valueAt(data, ["adapter"]),
    listsOnlyItsOwn: Number(valueAt(data, ["version"])) >= 2,
    skills: left("skills"),
    hooks: left("hooks"),
    mcpServers: left("mcpServers"),
  };
}

/** From now on, whatever bears one of these names is not AIR's. */
export function noteTakenFromAir(workspace: Workspace, items: AirItem[]): void {
  if (items.length === 0) return;
  const taken = readTaken(workspace);
  writeIfChanged(filesOf(workspace).taken, storedText(FORMAT, { ...taken, items: [...taken.items, ...items] }));
}
