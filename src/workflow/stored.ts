import * as z from "zod/mini";
import type { StoredFormat } from "../base/stored-file.js";
import { WORKFLOW_ID } from "../evidence/workflow-files.js";
import { PHASES } from "../skill/manifest.js";
import { COMPLEXITIES, RISKS } from "./classify/levels.js";
import type { GateName, WorkflowKind } from "./kinds.js";
import { REVIEW_STATE } from "./review/state.js";
import type { ReviewState } from "./review/types.js";
import type { WorkflowClassification, WorkflowDocument } from "./types.js";

export const DOCUMENTS = ["intent", "spec", "plan"] as const satisfies WorkflowDocument[];
export const GATE_NAMES = ["changes", "checks", "review", "final-checks"] as const satisfies GateName[];

export interface Workflow {
  id: string;
  task: string;
  /** As it was defined at the start, so that no later edit changes the gates. */
  kind: WorkflowKind;
  /** What the change is measured from: an id from `changeBase`. */
  base: string;
  /** Whether the user named the base, which then stays where it is. */
  baseIsFixed: boolean;
  /** Whether the user said that it is frontend work, which then needs screens whatever has changed. */
  frontendIsFixed: boolean;
  builtInOnly: boolean;
  classification: WorkflowClassification;
  /** By step id. A step that is absent does not apply. */
  progress: Record<string, "pending" | "done">;
  /** The hash of each document as it was approved. */
  approved: Partial<Record<WorkflowDocument, string>>;
  review: ReviewState;
  /** ISO 8601. */
  startedAt: string;
  ended?: "completed" | "closed";
}

/** `savedAt` rises with every write, and tells the newer of two copies. */
export type Saved<T> = T & { savedAt: number };

const id = z.string().check(z.regex(WORKFLOW_ID));
const texts = z.array(z.string());

const WHEN = z.object({ complexity: z.optional(z.enum(COMPLEXITIES)), risk: z.optional(z.enum(RISKS)) });

const STEP = z.object({
  id: z.string(),
  phase: z.enum(PHASES),
  skills: texts,
  document: z.optional(z.enum(DOCUMENTS)),
  gates: z.array(z.enum(GATE_NAMES)),
  when: z.optional(WHEN),
});

export const WORKFLOW_FORMAT: StoredFormat<Saved<Workflow>> = {
  code: "WORKFLOW_FILE",
  version: 1,
  schema: z.object({
    id,
    task: z.string(),
    kind: z.object({ id: z.string(), steps: z.array(STEP) }),
    base: z.string(),
    baseIsFixed: z.boolean(),
    frontendIsFixed: z.boolean(),
    builtInOnly: z.boolean(),
    classification: z.object({
      complexity: z.enum(COMPLEXITIES),
      risk: z.enum(RISKS),
      frontend: z.boolean(),
      reasons: z.object({ kind: texts, complexity: texts, risk: texts, frontend: texts }),
    }),
    progress: z.record(z.string(), z.enum(["pending", "done"])),
    approved: z.partialRecord(z.enum(DOCUMENTS), z.string()),
    review: REVIEW_STATE,
    startedAt: z.string(),
    ended: z.optional(z.enum(["completed", "closed"])),
    savedAt: z.number(),
  }),
  hint: "Delete it, and start the workflow again. Its documents and your changes stay.",
};

/** `worktree` is its root, which the hash that names its state folder does not tell. */
export const ACTIVE_FORMAT: StoredFormat<Saved<{ id: string; worktree: string }>> = {
  code: "WORKFLOW_FILE",
  version: 1,
  schema: z.object({ id, worktree: z.string(), savedAt: z.number() }),
  hint: "Delete it, then run `kitbag workflow resume`.",
};
