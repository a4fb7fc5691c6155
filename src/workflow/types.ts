import type { Phase } from "../skill/manifest.js";

export type Complexity = "trivial" | "bounded" | "substantial" | "architectural";
export type Risk = "low" | "medium" | "high" | "critical";
export type WorkflowDocument = "intent" | "spec" | "plan";

/** The gates that a step can name. A step with a document has the gate `approval` too. */
export type GateName = "changes" | "checks" | "review" | "final-checks";

export interface StepDefinition {
  id: string;
  phase: Phase;
  skills: string[];
  document?: WorkflowDocument;
  gates: GateName[];
  /** The step applies once either is reached. Without this, it always does. */
  when?: { complexity?: Complexity; risk?: Risk };
}

export interface WorkflowKind {
  id: string;
  steps: StepDefinition[];
}

/** What decides the steps. Each measure only rises. */
export interface WorkflowClassification {
  complexity: Complexity;
  risk: Risk;
  frontend: boolean;
  reasons: Record<"kind" | "complexity" | "risk" | "frontend", string[]>;
}
