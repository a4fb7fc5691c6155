import { join } from "node:path";
import * as z from "zod/mini";
import { staysBelow } from "../base/paths.js";
import { readStored, type StoredFormat } from "../base/stored-file.js";
import type { Workspace } from "../config/workspace.js";

/** A link that would lead elsewhere from its new place, with its text before and after. */
export interface Relink {
  /** From the thing that is moved; empty when that is the link itself. */
  path: string;
  before: string;
  after: string;
}

/** One folder, file or link. */
export interface Move {
  /** From the home folder, or absolute when it lies outside. */
  from: string;
  /** From kitbag's skills folder. */
  to: string;
  links: Relink[];
}

/** Skills that are stowed and put back as one. */
export interface Parcel {
  ids: string[];
  moves: Move[];
  /** Set while its files move, either way. The next run puts back a parcel that it finds so. */
  inTransit?: true;
}

export interface StowRecord {
  /** The folders that stowing had to make, spelled as `Move.from` is, so that undoing can remove them. */
  madeFolders: string[];
  /** Oldest first. */
  parcels: Parcel[];
}

const pathBelow = z.string().check(z.refine(staysBelow, "Expected a path that stays below its folder"));

export const STOW_FORMAT: StoredFormat<StowRecord> = {
  code: "STOW_RECORD",
  version: 1,
  schema: z.object({
    madeFolders: z.array(z.string()),
    parcels: z.array(
      z.object({
        ids: z.array(z.string()),
        moves: z.array(
          z.object({
            from: z.string().check(z.minLength(1)),
            to: pathBelow.check(z.minLength(1)),
            links: z.array(z.object({ path: pathBelow, before: z.string(), after: z.string() })),
          }),
        ),
        inTransit: z.optional(z.literal(true)),
      }),
    ),
  }),
  hint: "Mend it, or delete it: the stowed skills then stay in kitbag's skills folder, with no undo.",
};

export function stowRecordFile({ folders }: Workspace): string {
  return join(folders.state, "stowed.json");
}

export function readStowRecord(workspace: Workspace): StowRecord {
  return readStored(STOW_FORMAT, stowRecordFile(workspace)) ?? { madeFolders: [], parcels: [] };
}

/** The ids that the operator took out of the hosts' listings. Delivering one unasked would put it back there. */
export function stowedIds(workspace: Workspace): Set<string> {
  return new Set(readStowRecord(workspace).parcels.flatMap(({ ids }) => ids));
}
