import type { Diagnostic } from "../base/diagnostics.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { Hook, Origin, Server } from "../portable/artifact.js";
import type { OwnParts } from "./own-parts.js";
import type { NativeChoice } from "./select-native.js";

export type DeliveredKind = "skill" | "hook" | "server";

/** What a run is to deliver, to whichever hosts. Each list has one item for each id, and is sorted by it. */
export interface Selection {
  skills: LibrarySkill[];
  /** Would be delivered, if they were trusted. */
  untrusted: LibrarySkill[];
  hooks: Hook[];
  servers: Server[];
  /** Absent where there is no budget, and every skill is native. */
  native?: NativeChoice;
  /** Absent where kitbag brings nothing of its own. */
  own?: OwnParts;
  /**
   * Why something delivered earlier stays as it is, if it does: its source cannot be used just now, it is not this
   * run's business, or it is a catalog's and nothing says what is wanted of one.
   */
  leaves(kind: DeliveredKind, origin: Origin): "unusable" | "other-business" | "unasked" | undefined;
  diagnostics: Diagnostic[];
}

export const NOTHING: Selection = {
  skills: [],
  untrusted: [],
  hooks: [],
  servers: [],
  leaves: () => undefined,
  diagnostics: [],
};
