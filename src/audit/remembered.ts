import { readCache, writeCache } from "../base/cache-file.js";
import { sha256 } from "../base/hash.js";
import { groupBy } from "../base/records.js";
import { hasSettled, statsAt } from "../base/stamp.js";
import { auditFiles, inReportOrder } from "./audit-files.js";
import { indexIds, type KnownId } from "./known-ids.js";
import type { Target } from "./rule.js";
import { unreadFile } from "./rules/unread-file.js";
import type { AuditFinding } from "./types.js";

interface Memory {
  /** A hash of all known ids. While it holds, so does each file's `near`. */
  ids: string;
  /** By `keyOf`. `near` stands for the ids that the file's own may imitate. */
  files: Map<string, { near: string; findings: AuditFinding[] }>;
}

/** The file's state and what it stands for. Undefined if nothing vouches for its content. */
function keyOf(target: Target, now: number): string | undefined {
  const stats = target.link ? undefined : statsAt(target.path);
  if (!stats || !hasSettled(stats, now)) return undefined;
  return sha256(JSON.stringify([stats.ctimeMs, stats.mtimeMs, stats.size, stats.ino, target]));
}

/** As `auditFiles`, but reads only what has changed since the last call with this `cacheFile`. */
export async function auditRemembered(
  cacheFile: string,
  targets: Target[],
  known: KnownId[],
  onProgress?: (message: string) => void,
): Promise<AuditFinding[]> {
  const [now, ids] = [Date.now(), indexIds(known)];
  const previous = readCache<Memory>(cacheFile, "");
  const next: Memory = { ids: sha256(JSON.stringify(known)), files: new Map() };
  const nearOf = ({ skill }: Target): string =>
    skill ? sha256(JSON.stringify([...new Set([skill.id, skill.declaredName ?? skill.id])].map(ids.near))) : "";

  const changed: { target: Target; key?: string; near: string }[] = [];
  for (const target of targets) {
    const key = keyOf(target, now);
    const before = key === undefined ? undefined : previous?.files.get(key);
    const near = before && previous?.ids === next.ids ? before.near : nearOf(target);
    if (key && before?.near === near) next.files.set(key, before);
    else changed.push({ target, key, near });
  }
  const kept = [...next.files.values()].flatMap(({ findings }) => findings);
  const unread = changed.map(({ target }) => target);
  const fresh = await auditFiles(unread, ids, onProgress);

  const [byPath, sizeBefore] = [groupBy(fresh, ({ path }) => path), next.files.size];
  for (const { target, key, near } of changed) {
    const findings = byPath.get(target.path) ?? [];
    // What kept a file from being read, such as a sandbox, may be gone next time.
    if (key && !findings.some(({ rule }) => rule === unreadFile.id)) next.files.set(key, { near, findings });
  }
  if (next.files.size > sizeBefore || next.ids !== previous?.ids) await writeCache(cacheFile, "", next);
  return [...kept, ...fresh].sort(inReportOrder);
}
