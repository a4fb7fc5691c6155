import type { Workspace } from "../config/workspace.js";
import type { OwnershipRecord } from "../ownership/record.js";
import type { Selection } from "./selection.js";
import type { Target } from "./target.js";

export interface PlanContext {
  workspace: Workspace;
  target: Target;
  selection: Selection;
  record: OwnershipRecord;
  force: boolean;
}
