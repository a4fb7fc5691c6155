import type { Workspace } from "../config/workspace.js";
import { documentPath } from "./documents.js";
import { type Gather, gatherer } from "./evidence.js";
import { gatesOf } from "./gates.js";
import { judgeUpTo } from "./judge.js";
import { currentStep, documentsOf, skillsOf, stepsOf, whyLeftOut } from "./steps.js";
import { START_COMMAND, stateOf } from "./store.js";
import type { Workflow } from "./stored.js";
import type {
  WorkflowGate,
  WorkflowReport,
  WorkflowResult,
  WorkflowState,
  WorkflowStep,
  WorkflowSummary,
} from "./types.js";

export function summaryOf(workflow: Workflow, state: WorkflowState): WorkflowSummary {
  const { id, kind, task, startedAt } = workflow;
  return { id, kind: kind.id, task, state, step: currentStep(workflow)?.id ?? null, startedAt };
}

function stepReports(workspace: Workspace, workflow: Workflow): WorkflowStep[] {
  const { kind, classification, progress } = workflow;
  const [included, current] = [stepsOf(workflow), currentStep(workflow)];
  return kind.steps.map((step) => {
    const state = step === current ? "current" : progress[step.id] === "done" ? "done" : "pending";
    const [document] = documentsOf(step, workflow);
    return {
      id: step.id,
      phase: step.phase,
      ...(included.includes(step) ? { state } : { state: "left-out", reason: whyLeftOut(step, classification) }),
      skills: skillsOf(step, classification),
      gates: gatesOf(step, workflow).map(({ name }) => name),
      document: document && documentPath(workspace, workflow.id, document),
    };
  });
}

export function reportOf(
  workspace: Workspace,
  workflow: Workflow,
  state: WorkflowState,
  gates: WorkflowGate[] = [],
): WorkflowReport {
  const { base, builtInOnly, classification } = workflow;
  const steps = stepReports(workspace, workflow);
  return { ...summaryOf(workflow, state), base, builtInOnly, classification, steps, gates };
}

function nextCommand({ id, state, step, gates }: WorkflowReport): string {
  if (state === "completed") return START_COMMAND;
  if (state !== "active") return `kitbag workflow resume ${id}`;
  return gates.find(({ passed }) => !passed)?.next ?? `kitbag workflow advance --from ${step}`;
}

/** Where a stored workflow stands now, and the command that leads on. */
export async function survey(
  workspace: Workspace,
  workflow: Workflow,
  gather: Gather = gatherer(workspace, workflow),
): Promise<WorkflowResult & { workflow: WorkflowReport }> {
  const [state, step] = [stateOf(workspace, workflow), currentStep(workflow)];
  const gates = state === "active" && step ? await judgeUpTo(workflow, step, gather) : [];
  const report = reportOf(workspace, workflow, state, gates);
  return { workflow: report, notes: [], next: nextCommand(report), diagnostics: workspace.diagnostics };
}
