import { join } from "node:path";
import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UsageError, UserError } from "../base/errors.js";
import { lstatIfExists, refuseLinkOutside } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { shorten } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { TRUST_HINT, trustJudge } from "../library/trust.js";
import { INFERRED_KINDS } from "./classify/levels.js";
import { BUILT_IN_KINDS, type WorkflowKind } from "./kinds.js";

function kindsFile({ project }: Workspace): string | undefined {
  return [project.root, project.repositoryRoot].map((root) => join(root, ".kitbag/workflows.toml")).find(lstatIfExists);
}

async function projectKinds({ project }: Workspace, path: string): Promise<WorkflowKind[]> {
  refuseLinkOutside(project.repositoryRoot, path);
  return (await import("./kinds-file.js")).readKindsFile(path);
}

/** A built-in kind never depends on the project's file, but a fault there is still named. */
export async function findKind(
  workspace: Workspace,
  id: string,
  builtInOnly: boolean,
): Promise<{ kind: WorkflowKind; diagnostics: Diagnostic[] }> {
  const path = builtInOnly ? undefined : kindsFile(workspace);
  const isUsable = path !== undefined && trustJudge(workspace).trusted;
  const reading = isUsable ? projectKinds(workspace, path) : Promise.resolve([]);
  const builtIn = INFERRED_KINDS.find((kind) => kind === id);
  if (builtIn) {
    const diagnostics = await reading.then(
      () => [],
      (error) => [asWarning(toDiagnostic(error))],
    );
    return { kind: { id, steps: BUILT_IN_KINDS[builtIn] }, diagnostics };
  }

  const own = await reading;
  const kind = own.find((kind) => kind.id === id);
  if (kind) return { kind, diagnostics: [] };
  const known = [...INFERRED_KINDS, ...own.map((kind) => kind.id)];
  const shown = shorten(id, 40);
  if (path && !isUsable) {
    const message = `"${shown}" is no built-in kind, and this repository's own are not used until you trust it`;
    throw new UserError("REPOSITORY_UNTRUSTED", message, { path, hint: TRUST_HINT });
  }
  throw new UsageError("KIND_UNKNOWN", `"${shown}" is no ${builtInOnly ? "built-in " : ""}kind of workflow`, {
    hint: `${didYouMean(shown, known) ?? `The kinds are ${known.join(", ")}.`} If it is part of the task, quote the task.`,
  });
}
