import { join } from "node:path";
import { auditFiles } from "../audit/audit-files.js";
import { indexIds, type KnownIds } from "../audit/known-ids.js";
import type { Target } from "../audit/rule.js";
import { bySeverity } from "../audit/severity.js";
import type { AuditFinding, AuditResult } from "../audit/types.js";
import { holdingsOf, scansToAudit } from "../authoring/audit-library.js";
import { knownIdOf, mergeTargets } from "../authoring/audit-targets.js";
import { joinGathered } from "../authoring/audit-walk.js";
import { readCache, writeCache } from "../base/cache-file.js";
import { asWarning } from "../base/diagnostics.js";
import { sha256 } from "../base/hash.js";
import { groupBy } from "../base/records.js";
import { hasSettled, stampOf, statsAt } from "../base/stamp.js";
import { compareText } from "../base/text.js";
import type { ResolvedLibrary } from "../library/resolve.js";

/** By `keyOf`. */
type Cache = Map<string, AuditFinding[]>;

/** All that a file's findings depend on: its content, what it stands for, and the ids that its own may imitate. */
function keyOf(target: Target, ids: KnownIds, now: number): string | undefined {
  if (target.link) return undefined;
  const stats = statsAt(target.path);
  if (!stats || !hasSettled(stats, now)) return undefined;
  const { id, declaredName = id } = target.skill ?? {};
  const near = [...new Set([id, declaredName])].flatMap((name) => (name === undefined ? [] : ids.near(name)));
  return sha256(JSON.stringify([stampOf(stats), target, near]));
}

/** What `audit` finds in the whole library. That is most of a report's work, so only changed files are read again. */
export async function auditCached(library: ResolvedLibrary): Promise<Omit<AuditResult, "root">> {
  const { folders, project, onProgress } = library.workspace;
  const scans = await scansToAudit(library);
  const gathered = joinGathered(holdingsOf(library, scans).map(({ gather }) => gather()));
  const targets = mergeTargets(gathered.targets);
  const ids = indexIds(scans.flatMap(({ skills }) => skills).map(knownIdOf));

  const file = join(folders.cache, "findings", sha256(project.root).slice(0, 32));
  const previous: Cache = readCache<Cache>(file, "") ?? new Map();
  const now = Date.now();
  const keyed = targets.map((target) => ({ target, key: keyOf(target, ids, now) }));
  const changed = keyed.filter(({ key }) => !key || !previous.has(key)).map(({ target }) => target);
  const fresh = await auditFiles(changed, ids, onProgress);

  const freshByPath = groupBy(fresh, ({ path }) => path);
  const next: Cache = new Map();
  for (const { target, key } of keyed) if (key) next.set(key, previous.get(key) ?? freshByPath.get(target.path) ?? []);
  if ([...next.keys()].some((key) => !previous.has(key))) await writeCache(file, "", next);

  const kept = [...next.keys()].flatMap((key) => previous.get(key) ?? []);
  return {
    findings: [...kept, ...fresh].sort((a, b) => bySeverity(a, b) || compareText(a.path, b.path) || a.line - b.line),
    checked: { skills: targets.filter(({ skill }) => skill).length, files: targets.filter(({ link }) => !link).length },
    diagnostics: gathered.diagnostics.map(asWarning),
  };
}
