import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { StackedSkill } from "../disclosure/types.js";
import type { Phase } from "../skill/manifest.js";
import type { Classification, Complexity, Risk } from "./classify/levels.js";

export type { Complexity, Risk };
export type WorkflowDocument = "intent" | "spec" | "plan";

/** What decides the steps and their skills. After the start, each measure only rises. */
export type WorkflowClassification = Omit<Classification, "kind">;

/** `planned` is that of a dry run. */
export type WorkflowState = "active" | "parked" | "completed" | "closed" | "planned";

export interface GateVerdict {
  passed: boolean;
  /** Stable, unlike the wording of `reason`. */
  code: string;
  reason: string;
  /** What to do, unless it passed. */
  hint?: string;
  /** The command that leads on, where one does. */
  next?: string;
}

export interface WorkflowGate extends GateVerdict {
  /** Such as `approval`, `checks` or `render`. docs/workflows.md lists them, and later releases may add to them. */
  gate: string;
  step: string;
  /** What opens it. */
  wants: string;
}

export interface WorkflowStep {
  id: string;
  phase: Phase;
  state: "done" | "current" | "pending" | "left-out";
  skills: string[];
  gates: string[];
  /** Why it is left out. */
  reason?: string;
  /** The absolute path of its document. */
  document?: string;
}

export interface WorkflowSummary {
  id: string;
  kind: string;
  task: string;
  state: WorkflowState;
  /** Null once it is completed. */
  step: string | null;
  /** ISO 8601. */
  startedAt: string;
}

export interface WorkflowReport extends WorkflowSummary {
  /** The commit that the change is measured from. */
  base: string;
  builtInOnly: boolean;
  classification: WorkflowClassification;
  steps: WorkflowStep[];
  /** Those of the current step and of all before it, judged now. Empty unless the workflow is active. */
  gates: WorkflowGate[];
}

export interface WorkflowResult {
  /** Null when there is none to speak of. */
  workflow: WorkflowReport | null;
  /** What happened, a sentence each. */
  notes: string[];
  /** The command to run next. */
  next: string;
  /** A gate that refuses is an error here, and not a rejection. */
  diagnostics: Diagnostic[];
}

export interface WorkflowOptions extends WorkspaceOptions {
  /** An id, or enough of its start. Default: the active workflow. */
  id?: string;
}

export interface StartWorkflowOptions extends WorkspaceOptions {
  task: string;
  /** Default: inferred from the task. */
  kind?: string;
  /** Uses only the skills and kinds that ship with kitbag, for as long as the workflow lasts. */
  builtInOnly?: boolean;
  /** Default: where the branch left its trunk. */
  base?: string;
  /** The least risk. It cannot lower what is measured. */
  risk?: Risk;
  /** In place of the inferred one. */
  complexity?: Complexity;
  /** In place of what the task's wording suggests. A changed frontend file makes it frontend work even so. */
  frontend?: boolean;
  /** Writes nothing. */
  dryRun?: boolean;
}

export interface AdvanceWorkflowOptions extends WorkflowOptions {
  /** Advances only from this step, and does nothing if it is passed already. */
  from?: string;
}

export interface ApproveWorkflowOptions extends WorkflowOptions {
  /** Approves only this one, and does nothing if it is approved already. Default: the earliest that awaits it. */
  document?: WorkflowDocument;
}

export interface WorkflowContextOptions extends WorkflowOptions {
  /** As for `load`. */
  host?: string;
}

export interface WorkflowContext extends WorkflowResult {
  workflow: WorkflowReport;
  /** The step's skills and their dependencies, each once. */
  skills: StackedSkill[];
  /** All of it as a model should get it. */
  text: string;
}

export interface WorkflowList {
  /** Newest first. */
  workflows: WorkflowSummary[];
  diagnostics: Diagnostic[];
}
