import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import type { AuditFinding } from "../audit/types.js";
import { itemHolding } from "../authoring/audit-library.js";
import { knownIdOf, mergeTargets, skillTargets } from "../authoring/audit-targets.js";
import { isInside, portableRelative } from "../base/paths.js";
import { type Catalog, KINDS } from "../catalog/catalog.js";
import type { Workspace } from "../config/workspace.js";
import { resolveLibrary } from "../library/resolve.js";
import type { ScannedSkill } from "../library/scan.js";

/** Audits what a catalog takes from one remote, whose files are in the real `folder`. Paths start at its `name`. */
export async function auditRemote(
  workspace: Workspace,
  { name, folder }: { name: string; folder: string },
  { items }: Catalog,
  skills: ScannedSkill[],
): Promise<AuditFinding[]> {
  const targets = mergeTargets([
    ...skills.flatMap((skill) => skillTargets(skill)),
    ...KINDS.flatMap((kind) =>
      [...items[kind].values()].flatMap((item) => itemHolding(kind, item).gather().targets ?? []),
    ),
  ]).filter(({ path }) => isInside(folder, path));
  const scopes = new Set(skills.map(({ source }) => source.scope));
  const inUse = (await resolveLibrary(workspace)).all
    .filter(({ source }) => !source.catalog || !scopes.has(source.scope))
    .map((skill) => ({ ...knownIdOf(skill), standing: Infinity }));
  const findings = await auditFiles(targets, indexIds([...inUse, ...skills.map(knownIdOf)]), workspace.onProgress);
  return findings.map((finding) => ({ ...finding, path: `${name}/${portableRelative(folder, finding.path)}` }));
}
