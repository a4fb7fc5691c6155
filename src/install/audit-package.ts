import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import type { Target } from "../audit/rule.js";
import type { AuditFinding } from "../audit/types.js";
import { declarationTargets, knownIdOf, mergeTargets, partTargets, skillTargets } from "../authoring/audit-targets.js";
import { portableRelative } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { ScannedSkill } from "../library/scan.js";
import type { Source } from "../library/sources.js";
import type { Inspection } from "./inspect.js";

/** What a package or a remote catalog would bring. */
interface Arrival {
  name: string;
  /** The real folder of its files. */
  root: string;
  skills: ScannedSkill[];
  /** Whether a source in use is an earlier version of it. */
  replaces(source: Source): boolean;
}

/** Audits against the ids in use. Paths start at the arrival's name, since its folder may not last. */
export async function auditArrival(
  library: ResolvedLibrary,
  { name, root, skills, replaces }: Arrival,
  targets: Target[],
): Promise<AuditFinding[]> {
  // Whatever its layer, what is in use came first.
  const inUse = library.all
    .filter(({ source }) => !replaces(source))
    .map((skill) => ({ ...knownIdOf(skill), standing: Infinity }));
  const known = indexIds([...inUse, ...skills.map(knownIdOf)]);
  const findings = await auditFiles(targets, known, library.workspace.onProgress);
  return findings.map((finding) => ({ ...finding, path: `${name}/${portableRelative(root, finding.path)}` }));
}

export function auditPackage(library: ResolvedLibrary, inspection: Inspection): Promise<AuditFinding[]> {
  const { name, root, source, hooks, servers } = inspection;
  // One that loses its id can still be loaded by its qualified id.
  const skills = [...inspection.skills, ...inspection.twins];
  const parts = [...hooks, ...servers];
  const targets = mergeTargets([
    ...skills.flatMap((skill) => skillTargets(skill)),
    ...(parts.length > 0 ? declarationTargets(name, source.folder, root) : []),
    ...parts.flatMap(partTargets),
  ]);
  return auditArrival(library, { name, root, skills, replaces: (other) => other.package?.name === name }, targets);
}

/** Those of `after` that `before` lacks. A line that only moved is not new; a second copy of it is. */
export function newFindings(before: AuditFinding[], after: AuditFinding[]): AuditFinding[] {
  const keyOf = ({ rule, severity, path, reason, fingerprint }: AuditFinding): string =>
    JSON.stringify([rule, severity, path, reason, fingerprint]);
  const known = groupBy(before, keyOf);
  return after.filter((finding) => !known.get(keyOf(finding))?.pop());
}
