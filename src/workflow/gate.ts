import type { Evidence } from "./evidence.js";
import type { StepDefinition } from "./kinds.js";
import type { Workflow } from "./stored.js";
import type { GateVerdict } from "./types.js";

/** A pure function from evidence to a verdict, and the steps that it guards. */
export interface Gate<Needs extends keyof Evidence = keyof Evidence> {
  name: string;
  /** Completes "It wants". */
  wants: string;
  guards(step: StepDefinition, workflow: Workflow): boolean;
  needs: Needs[];
  judge(evidence: Pick<Evidence, Needs>, workflow: Workflow): GateVerdict;
}

/** The code of a gate that is open only because the operator says so. */
export const WAIVED = "WAIVED";

export const open = (reason: string): GateVerdict => ({ passed: true, code: "PASSED", reason });
export const closed = (code: string, reason: string, hint?: string, next?: string): GateVerdict => ({
  passed: false,
  code,
  reason,
  hint,
  next,
});
