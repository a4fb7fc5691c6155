import { type Diagnostic, hasErrors } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { type CatalogPlace, operatorFirstPlace } from "../catalog/locate.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";

/** What an AIR command has to say. */
export interface AirAnswer {
  /** Absent when it failed. */
  stdout?: string;
  /** Lines for stderr that AIR prints without a label. */
  remarks?: string[];
  diagnostics: Diagnostic[];
}

export const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Runs a job on the catalog that AIR would use. The target is taken as it is, and its kitbag.json is not read. */
export async function answerWith(
  options: WorkspaceOptions,
  job: (workspace: Workspace, place: CatalogPlace | undefined) => Promise<AirAnswer>,
): Promise<AirAnswer> {
  const workspace = openWorkspace({ ...options, target: options.target ?? ".", global: true, interactive: false });
  const { place, diagnostics: found } = operatorFirstPlace(workspace);
  const answer = await job(workspace, place).catch((error): AirAnswer => ({ diagnostics: [toDiagnostic(error)] }));
  const diagnostics = [...found, ...answer.diagnostics];
  return { ...answer, stdout: hasErrors(diagnostics) ? undefined : answer.stdout, diagnostics };
}
