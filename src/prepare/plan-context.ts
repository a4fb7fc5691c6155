import type { Diagnostic } from "../base/diagnostics.js";
import type { Catalog } from "../catalog/catalog.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import type { Marker } from "../ownership/marker.js";
import type { Claims, OwnershipRecord } from "../ownership/record.js";
import type { FolderChange } from "./compare-folder.js";
import type { ProgramChange } from "./plan-program.js";
import type { Selection } from "./selection.js";
import type { SettingsDraft } from "./settings-draft.js";
import type { Target } from "./target.js";

export interface PlanRequest {
  workspace: Workspace;
  target: Target;
  selection: Selection;
  deliverTo: Host[];
  withdrawFrom: Host[];
  /** Where there is no record: whether a marked copy of a skill was delivered here. Default: all were. */
  isOwnCopy?: (marker: Marker) => boolean;
  /** Puts skills in the folders where AIR's callers look for them. */
  airLayout?: boolean;
  /** The catalog in use, by which to know what AIR delivered from it. */
  catalog?: Catalog;
  force?: boolean;
}

/** What the steps of planning add to. */
export interface PlanDraft {
  folders: FolderChange[];
  programs: ProgramChange[];
  /** By real path. */
  settings: Map<string, SettingsDraft>;
  /** The places that were planned, by `placeName`. */
  visited: Set<string>;
  /** What kitbag owns in those places once the changes are made. */
  claims: Claims;
  /** Markers for folders that AIR delivered, by real path. */
  inherited: Map<string, Marker>;
  /** Folders that may be AIR's or the user's, of which the user has been told. */
  disputed: Set<string>;
  keptEdits: string[];
  /** The files and folders that hold values from a secrets file afterwards, as the record spells them. */
  holdingSecrets: Set<string>;
  diagnostics: Diagnostic[];
}

export interface PlanContext extends PlanRequest {
  record: OwnershipRecord;
  /** Hosts that an earlier run delivered to, and that this one does not concern. */
  staying: Host[];
  draft: PlanDraft;
}
