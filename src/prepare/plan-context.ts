import type { Diagnostic } from "../base/diagnostics.js";
import type { Catalog } from "../catalog/catalog.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import type { AirItem } from "../ownership/air-manifest.js";
import type { Marker } from "../ownership/marker.js";
import type { Claims, OwnedSetting, OwnershipRecord } from "../ownership/record.js";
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
  /** For AIR's callers, who look for skills in its folders, and rewrite the servers' entries after each run. */
  asAir?: boolean;
  /** Whether what lies in the target's folders may be run. Default: yes. */
  trusted?: boolean;
  /** The catalog in use, by which to know what AIR delivered from it. */
  catalog?: Catalog;
  /** The hosts for which the offer of allow rules was accepted in this run. */
  acceptedRules?: Host[];
  force?: boolean;
}

/** What a run takes over from the AIR CLI. */
export interface Inheritance {
  /** By real path, with the files to save before they are replaced. */
  folders: Map<string, { marker: Marker; backUp: string[] }>;
  /** The claims that AIR's list gives. The same claim in the record, which may be forged, gives nothing. */
  entries: Set<OwnedSetting>;
  /** Folders that may be AIR's or the user's, of which the user has been told. */
  disputed: Set<string>;
  taken: AirItem[];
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
  air: Inheritance;
  /** The ids that stay because nothing says what is wanted of a catalog. */
  unasked: Set<string>;
  keptEdits: string[];
  /** The delivered folders that keep an edit or a file of the user's. */
  mixed: Set<string>;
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
