import type { Workspace } from "../config/workspace.js";
import { changesSince } from "../evidence/changes.js";
import { treeFingerprint } from "../evidence/fingerprint.js";
import type { Change } from "../evidence/types.js";
import type { FrontendCheckResult } from "../frontend/check/types.js";
import type { RenderEvidence } from "../frontend/render/evidence.js";
import type { VisualEvidence } from "../frontend/review/types.js";
import { checkEvidence } from "../verify/evidence.js";
import type { CheckEvidence } from "../verify/types.js";
import { roleOf } from "./classify/files.js";
import { type DocumentEvidence, examineDocument, inRepository, readDocument } from "./documents.js";
import { designBrief } from "./frontend/brief.js";
import type { DesignEvidence } from "./frontend/design-parts.js";
import type { Screens } from "./frontend/screens.js";
import type { Unseen } from "./frontend/unseen.js";
import type { Workflow } from "./stored.js";

/** What gates are judged on, beside the workflow's own state. Nothing here runs the project's code or a model. */
export interface Evidence {
  fingerprint: string;
  changes: Change[];
  intent: DocumentEvidence;
  spec: DocumentEvidence;
  plan: DocumentEvidence;
  design: DesignEvidence;
  checks: CheckEvidence;
  finalChecks: CheckEvidence;
  detector: FrontendCheckResult;
  screens: Screens;
  render: RenderEvidence;
  unseen: Unseen | undefined;
  visual: VisualEvidence;
}

export type Gather = <Name extends keyof Evidence>(name: Name) => Promise<Evidence[Name]>;

type Source<T> = (workspace: Workspace, workflow: Workflow, gather: Gather) => Promise<T>;

export function changesOf(workspace: Workspace, base: string): Promise<Change[]> {
  return changesSince(workspace, base, { exclude: (path) => roleOf(path) === "workflow" });
}

const SOURCES: { [Name in keyof Evidence]: Source<Evidence[Name]> } = {
  fingerprint: (workspace) => treeFingerprint(workspace),
  changes: (workspace, { base }) => changesOf(workspace, base),
  intent: async (workspace, { id }) => examineDocument(workspace, id, "intent"),
  spec: async (workspace, { id }) => examineDocument(workspace, id, "spec"),
  plan: async (workspace, { id }) => examineDocument(workspace, id, "plan"),
  design: async (workspace, { id }) =>
    (await import("./frontend/design-document.js")).examineDesign(
      inRepository(id, "design"),
      readDocument(workspace, id, "design"),
    ),
  checks: async (workspace, _, gather) =>
    checkEvidence(workspace, { need: "changed", fingerprint: await gather("fingerprint") }),
  finalChecks: async (workspace, _, gather) =>
    checkEvidence(workspace, { need: "final", fingerprint: await gather("fingerprint") }),
  detector: async (workspace, { base }) =>
    (await import("../frontend/check/check.js")).scanFrontend(workspace, { base }),
  screens: async (workspace, workflow, gather) =>
    (await import("./frontend/screens.js")).screensOf(workspace, workflow, await gather("changes")),
  render: async (workspace, _, gather) =>
    (await import("../frontend/render/evidence.js")).renderEvidence(workspace, {
      fingerprint: await gather("fingerprint"),
    }),
  async unseen(workspace, { base }, gather) {
    const { passed, report } = await gather("render");
    if (!passed || !report) return undefined;
    const { unseenPages } = await import("./frontend/unseen.js");
    return unseenPages(workspace, { base, changes: await gather("changes"), rendered: report.routes });
  },
  visual: async (workspace, workflow, gather) =>
    (await import("../frontend/review/evidence.js")).visualEvidence(workspace, {
      brief: designBrief(workspace, workflow),
      fingerprint: await gather("fingerprint"),
      render: await gather("render"),
    }),
};

/** Each source is read when it is first asked for, and only once. */
export function gatherer(workspace: Workspace, workflow: Workflow): Gather {
  const gathered = new Map<keyof Evidence, Promise<unknown>>();
  const gather: Gather = (name) => {
    if (!gathered.has(name)) gathered.set(name, SOURCES[name](workspace, workflow, gather));
    return gathered.get(name) as Promise<Evidence[typeof name]>;
  };
  return gather;
}
