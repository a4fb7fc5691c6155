import { shortCommit } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { baseAfterRebase } from "../evidence/change-base.js";
import type { Change } from "../evidence/types.js";
import { classify } from "./classify/classify.js";
import { complexityBySize } from "./classify/complexity.js";
import { frontendByPaths } from "./classify/frontend.js";
import { atLeast, COMPLEXITIES, raiseRisk } from "./classify/levels.js";
import { type Gather, gatherer } from "./evidence.js";
import { isDesignStep, withDesignStep } from "./frontend/steps.js";
import { DESIGN_STEP, type StepDefinition } from "./kinds.js";
import { newSteps, stepsOf, withProgress } from "./steps.js";
import type { Workflow } from "./stored.js";
import type { WorkflowClassification } from "./types.js";

/** What is changed in these phases, such as a debugging probe, is not yet the change. */
const BEFORE_THE_CHANGE = ["intent", "design", "plan", "debug"];

function risen({ task, kind, classification }: Workflow, changes: Change[]): WorkflowClassification {
  const measured = classify({ task, changes, kind: kind.id });
  let now = raiseRisk(classification, measured);
  // By size and paths alone: the wording has had its say, and a flag may have overruled it.
  const size = complexityBySize(changes);
  if (!atLeast(COMPLEXITIES, now.complexity, size.value))
    now = { ...now, complexity: size.value, reasons: { ...now.reasons, complexity: size.reasons } };
  const frontend = frontendByPaths(changes);
  if (frontend.value && !now.frontend)
    now = { ...now, frontend: true, reasons: { ...now.reasons, frontend: frontend.reasons } };
  return now;
}

/** A design step that was passed as other work has not met the gate, so it is added anew. */
function asFrontendWork(workflow: Workflow): Workflow {
  const { [DESIGN_STEP.id]: design, ...others } = workflow.progress;
  if (!design) return { ...workflow, kind: withDesignStep(workflow.kind) };
  return design === "done" && isDesignStep(DESIGN_STEP, workflow) ? { ...workflow, progress: others } : workflow;
}

const named = (steps: StepDefinition[]): string => steps.map(({ id }) => id).join(", ");

/** Classifies the real changes, and adds the steps that come to apply. Nothing falls, and no step is taken away. */
function reclassified(
  workflow: Workflow,
  at: StepDefinition,
  changes: Change[],
): { workflow: Workflow; notes: string[] } {
  const [before, now] = [workflow.classification, risen(workflow, changes)];
  const why = (measure: keyof typeof now.reasons): string => now.reasons[measure].join("; ");
  const measured = { ...workflow, classification: now };
  const raised = now.frontend === before.frontend ? measured : asFrontendWork(measured);
  const { added, tooLate } = newSteps(raised, at);
  const newlyLate = tooLate.filter((step) => !newSteps(workflow, at).tooLate.includes(step));
  const notes = [
    now.risk !== before.risk && `Risk rose from ${before.risk} to ${now.risk}: ${why("risk")}.`,
    now.complexity !== before.complexity &&
      `Complexity rose from ${before.complexity} to ${now.complexity}: ${why("complexity")}.`,
    now.frontend !== before.frontend && `This is frontend work: ${why("frontend")}.`,
    added.length > 0 && `Steps added: ${named(added)}.`,
    newlyLate.length > 0 && `Not added, since their place is passed: ${named(newlyLate)}.`,
  ].filter((note) => note !== false);
  return { workflow: withProgress(raised, added, "pending"), notes };
}

/** Measures on leaving any step from the implementation on, and always before finishing. */
export async function measureAgain(
  workspace: Workspace,
  workflow: Workflow,
  at: StepDefinition,
): Promise<{ workflow: Workflow; notes: string[]; gather: Gather }> {
  if (BEFORE_THE_CHANGE.includes(at.phase) && at !== stepsOf(workflow).at(-1))
    return { workflow, notes: [], gather: gatherer(workspace, workflow) };
  const base = workflow.baseIsFixed ? workflow.base : await baseAfterRebase(workspace, workflow.base);
  const gather = gatherer(workspace, { ...workflow, base });
  const measured = reclassified({ ...workflow, base }, at, await gather("changes"));
  if (base !== workflow.base)
    measured.notes.unshift(`The branch has taken in its trunk, so the change now starts at ${shortCommit(base)}.`);
  return { ...measured, gather };
}
