import { randomBytes } from "node:crypto";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { overLimit, UsageError } from "../base/errors.js";
import { byteSize, count, shortCommit } from "../base/text.js";
import { openWorkspace } from "../config/workspace.js";
import { changeBase } from "../evidence/change-base.js";
import type { Change } from "../evidence/types.js";
import { activate } from "./arrive.js";
import { classify } from "./classify/classify.js";
import { frontendByPaths } from "./classify/frontend.js";
import { atLeast, type Classification, COMPLEXITIES, type Judged, RISKS } from "./classify/levels.js";
import { changesOf } from "./evidence.js";
import { findKind } from "./find-kind.js";
import { withDesignStep } from "./frontend/steps.js";
import { reportOf, survey } from "./report.js";
import { emptyReview } from "./review/state.js";
import { isCalledFor } from "./steps.js";
import { START_COMMAND, withWorkflows } from "./store.js";
import type { Workflow } from "./stored.js";
import { sweepWorkflows } from "./sweep.js";
import type { StartWorkflowOptions, WorkflowClassification, WorkflowResult } from "./types.js";

const MOST_TASK_BYTES = 16 * 1024;
const ASKED = ["it was asked for"];

function checkOptions({ task, risk, complexity }: StartWorkflowOptions): void {
  if (!task.trim())
    throw new UsageError("TASK_EMPTY", "The task is empty", { hint: `Say what is to be done: ${START_COMMAND}` });
  if (Buffer.byteLength(task) > MOST_TASK_BYTES) {
    const hint = "Give its gist, and name a file that holds the rest.";
    throw overLimit(`The task is longer than ${byteSize(MOST_TASK_BYTES)}`, { hint });
  }
  for (const [name, level, scale] of [
    ["risk", risk, RISKS],
    ["complexity", complexity, COMPLEXITIES],
  ] as const) {
    if (level !== undefined && !scale.some((known) => known === level))
      throw new UsageError("LEVEL_UNKNOWN", `"${level}" is no ${name}`, { hint: `Give one of ${scale.join(", ")}.` });
  }
}

/** `false` overrules the task's wording, but never a changed file. */
function frontendAsAsked({ frontend, reasons }: Classification, changes: Change[], asked?: boolean): Judged<boolean> {
  if (asked === undefined) return { value: frontend, reasons: reasons.frontend };
  const byPaths = frontendByPaths(changes);
  return !asked && byPaths.value ? byPaths : { value: asked, reasons: ASKED };
}

function asAsked(inferred: Classification, changes: Change[], asked: StartWorkflowOptions): WorkflowClassification {
  const frontend = frontendAsAsked(inferred, changes, asked.frontend);
  const risk = asked.risk && !atLeast(RISKS, inferred.risk, asked.risk) ? asked.risk : undefined;
  return {
    complexity: asked.complexity ?? inferred.complexity,
    risk: risk ?? inferred.risk,
    frontend: frontend.value,
    reasons: {
      kind: asked.kind ? ASKED : inferred.reasons.kind,
      complexity: asked.complexity ? ASKED : inferred.reasons.complexity,
      risk: risk ? ASKED : inferred.reasons.risk,
      frontend: frontend.reasons,
    },
  };
}

function riskNotLowered({ risk }: WorkflowClassification, asked: StartWorkflowOptions): Diagnostic[] {
  if (!asked.risk || asked.risk === risk) return [];
  return [warning("RISK_NOT_LOWERED", `The risk stays ${risk}: it can be raised, but not lowered to ${asked.risk}`)];
}

/** Classifies the task and what has changed so far, and makes the new workflow the active one. */
export async function startWorkflow(options: StartWorkflowOptions): Promise<WorkflowResult> {
  checkOptions(options);
  const workspace = openWorkspace(options);
  const { builtInOnly = false } = options;
  const task = options.task.trim();
  const base = await changeBase(workspace, options.base);
  const changes = await changesOf(workspace, base);
  const named = options.kind?.toLowerCase();
  const inferred = classify({ task, changes, kind: named });
  const { kind: found, diagnostics: ofKinds } = await findKind(workspace, named ?? inferred.kind, builtInOnly);
  const classification = asAsked(inferred, changes, options);
  const kind = classification.frontend ? withDesignStep(found) : found;
  const steps = kind.steps.filter((step) => isCalledFor(step, classification));
  const workflow: Workflow = {
    id: randomBytes(4).toString("hex"),
    task,
    kind,
    base,
    baseIsFixed: options.base !== undefined,
    frontendIsFixed: options.frontend === true,
    builtInOnly,
    classification,
    progress: Object.fromEntries(steps.map(({ id }) => [id, "pending"])),
    approved: {},
    review: emptyReview(),
    startedAt: new Date().toISOString(),
  };
  const diagnostics = [...workspace.diagnostics, ...ofKinds, ...riskNotLowered(classification, options)];
  const earlier = `The change includes ${count(changes.length, "file")} changed since ${shortCommit(base)}.`;
  const notes = changes.length > 0 ? [earlier] : [];
  if (options.dryRun)
    return { workflow: reportOf(workspace, workflow, "planned"), notes, next: START_COMMAND, diagnostics };

  const started = await withWorkflows(workspace, () => activate(workspace, workflow));
  sweepWorkflows(workspace);
  return {
    ...(await survey(workspace, workflow)),
    notes: [...started.notes, ...notes],
    diagnostics: [...diagnostics, ...started.diagnostics],
  };
}
