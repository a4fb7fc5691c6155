import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import type { AuditFinding } from "../audit/types.js";
import { declarationTargets, knownIdOf, mergeTargets, partTargets, skillTargets } from "../authoring/audit-targets.js";
import { portableRelative, realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import type { PackageOrigin } from "../library/digest.js";
import { resolveLibrary } from "../library/resolve.js";
import type { Inspection } from "./inspect.js";

/** Audits what a package brings, against the ids in use. Paths start at its name, since `folder` may not last. */
export async function auditPackage(
  workspace: Workspace,
  origin: PackageOrigin,
  folder: string,
  inspection: Inspection,
): Promise<AuditFinding[]> {
  const { source, hooks, servers, twins = [] } = inspection;
  // One that loses its id can still be loaded by its qualified id.
  const skills = [...inspection.skills, ...twins];
  const root = realLocation(folder);
  const parts = [...hooks, ...servers];
  const targets = mergeTargets([
    ...skills.flatMap((skill) => skillTargets(skill)),
    ...(parts.length > 0 ? declarationTargets(origin.name, source.folder, root) : []),
    ...parts.flatMap(partTargets),
  ]);
  const library = await resolveLibrary(workspace, origin.global ? "personal" : "everything");
  // Whatever its layer, what is in use came first.
  const inUse = library.all
    .filter((skill) => skill.source.package?.name !== origin.name)
    .map((skill) => ({ ...knownIdOf(skill), standing: Infinity }));
  const findings = await auditFiles(targets, indexIds([...inUse, ...skills.map(knownIdOf)]), workspace.onProgress);
  return findings.map((finding) => ({ ...finding, path: `${origin.name}/${portableRelative(root, finding.path)}` }));
}

/** Those of `after` that `before` lacks. A line that only moved is not new; a second copy of it is. */
export function newFindings(before: AuditFinding[], after: AuditFinding[]): AuditFinding[] {
  const keyOf = ({ rule, severity, path, reason, fingerprint }: AuditFinding): string =>
    JSON.stringify([rule, severity, path, reason, fingerprint]);
  const known = groupBy(before, keyOf);
  return after.filter((finding) => !known.get(keyOf(finding))?.pop());
}
