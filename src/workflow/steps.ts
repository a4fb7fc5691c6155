// Which steps apply, and where a workflow stands. All pure.
import { atLeast, COMPLEXITIES, RISKS } from "./classify/levels.js";
import { isDesignStep } from "./frontend/steps.js";
import { FRONTEND_SKILLS, type StepDefinition } from "./kinds.js";
import type { Workflow } from "./stored.js";
import type { DocumentName } from "./templates.js";
import type { WorkflowClassification } from "./types.js";

export function isCalledFor({ when }: StepDefinition, { complexity, risk }: WorkflowClassification): boolean {
  if (!when) return true;
  if (when.complexity && atLeast(COMPLEXITIES, complexity, when.complexity)) return true;
  return when.risk !== undefined && atLeast(RISKS, risk, when.risk);
}

/** Those that apply, in order. */
export function stepsOf({ kind, progress }: Workflow): StepDefinition[] {
  return kind.steps.filter(({ id }) => Object.hasOwn(progress, id));
}

/** Undefined once all are done. */
export function currentStep({ kind, progress }: Workflow): StepDefinition | undefined {
  return kind.steps.find(({ id }) => progress[id] === "pending");
}

/** `last` and the steps that apply before it. */
export function stepsUpTo(workflow: Workflow, last: StepDefinition): StepDefinition[] {
  const steps = stepsOf(workflow);
  return steps.slice(0, steps.indexOf(last) + 1);
}

export function withProgress(workflow: Workflow, steps: StepDefinition[], state: "pending" | "done"): Workflow {
  return { ...workflow, progress: { ...workflow.progress, ...Object.fromEntries(steps.map(({ id }) => [id, state])) } };
}

/**
 * The steps that the classification now calls for and that are left out so far. One that lies before `at` is `added`
 * only if it judges the code, or is the design that the code is judged by. A plan that is written after the work would
 * show nothing.
 */
export function newSteps(workflow: Workflow, at: StepDefinition): Record<"added" | "tooLate", StepDefinition[]> {
  const { kind, classification } = workflow;
  const included = stepsOf(workflow);
  const called = kind.steps.filter((step) => !included.includes(step) && isCalledFor(step, classification));
  const isAhead = (step: StepDefinition): boolean => kind.steps.indexOf(step) > kind.steps.indexOf(at);
  const added = called.filter((step) => step.gates.length > 0 || isDesignStep(step, workflow) || isAhead(step));
  return { added, tooLate: called.filter((step) => !added.includes(step)) };
}

export function whyLeftOut(step: StepDefinition, classification: WorkflowClassification): string {
  if (isCalledFor(step, classification)) return "came to apply after its place was passed";
  const { complexity, risk } = step.when ?? {};
  return `applies from ${[complexity && `${complexity} complexity`, risk && `${risk} risk`].filter(Boolean).join(" or ")}`;
}

/** A project's own design step may have a document already. */
export function documentsOf(step: StepDefinition, workflow: Workflow): DocumentName[] {
  return [...(step.document ? [step.document] : []), ...(isDesignStep(step, workflow) ? ["design" as const] : [])];
}

export function skillsOf({ skills }: StepDefinition, { frontend }: WorkflowClassification): string[] {
  return [...new Set(skills.map((id) => (frontend && FRONTEND_SKILLS.get(id)) || id))];
}
