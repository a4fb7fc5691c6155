import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { recordEvent } from "../stats/log.js";
import { type DocumentEvidence, documentPath, examineDocument } from "./documents.js";
import type { StepDefinition } from "./kinds.js";
import { leaveStep, recordRefusal, stepUnderWay } from "./leave-step.js";
import { survey } from "./report.js";
import { stepsUpTo } from "./steps.js";
import { saveWorkflow, withWorkflows, workflowToMove } from "./store.js";
import type { Workflow } from "./stored.js";
import type { ApproveWorkflowOptions, WorkflowDocument, WorkflowResult } from "./types.js";

interface Reached {
  step: StepDefinition;
  document: DocumentEvidence;
}

/** Undefined unless the named document is still as it was approved. */
function approvedPath(workspace: Workspace, { id, approved }: Workflow, name?: WorkflowDocument): string | undefined {
  if (!name || !Object.hasOwn(approved, name)) return undefined;
  const { path, hash } = examineDocument(workspace, id, name);
  return hash === approved[name] ? path : undefined;
}

/** One at a time, so that no document is approved unseen. */
function choose(workspace: Workspace, workflow: Workflow, at: StepDefinition, named?: WorkflowDocument): Reached {
  for (const step of stepsUpTo(workflow, at)) {
    if (!step.document || (named && named !== step.document)) continue;
    const document = examineDocument(workspace, workflow.id, step.document);
    if (document.hash !== workflow.approved[document.name]) return { step, document };
  }
  throw new UserError("NOTHING_TO_APPROVE", `No ${named ?? "document"} awaits approval at ${at.id}`, {
    hint: "`kitbag workflow status` says what comes next.",
  });
}

function recordApproval(workspace: Workspace, id: string, { step, document }: Reached): Promise<Diagnostic[]> {
  const writtenAt = statIfExists(documentPath(workspace, id, document.name))?.mtimeMs ?? Date.now();
  const waitedMs = Math.max(Math.round(Date.now() - writtenAt), 0);
  return recordEvent(workspace, { type: "approved", workflow: id, phase: step.phase, waitedMs });
}

/** Pins a document by its hash. If it is the current step's, the workflow advances too. */
export async function approveWorkflow(options: ApproveWorkflowOptions = {}): Promise<WorkflowResult> {
  const workspace = openWorkspace(options);
  return withWorkflows(workspace, async () => {
    const stored = workflowToMove(workspace, options.id);
    const approved = approvedPath(workspace, stored, options.document);
    if (approved)
      return {
        ...(await survey(workspace, stored)),
        notes: [`${approved} was approved already, so nothing was done.`],
      };
    const current = stepUnderWay(workspace, stored);
    const { step, document } = choose(workspace, stored, current, options.document);
    if (document.state !== "written") {
      const result = await survey(workspace, stored);
      const own = result.workflow.gates.filter((gate) => gate.step === step.id && gate.gate === "approval");
      return { ...result, diagnostics: [...result.diagnostics, ...(await recordRefusal(workspace, stored, own))] };
    }

    const workflow = { ...stored, approved: { ...stored.approved, [document.name]: document.hash } };
    saveWorkflow(workspace, workflow);
    const recorded = await recordApproval(workspace, workflow.id, { step, document });
    const result = await (step === current ? leaveStep(workspace, workflow, step) : survey(workspace, workflow));
    const notes = [`Approved ${document.path}.`, ...result.notes];
    return { ...result, notes, diagnostics: [...result.diagnostics, ...recorded] };
  });
}
