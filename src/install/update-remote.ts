import { asWarning, type Diagnostic, hasErrors } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { readCatalog } from "../library/catalogs.js";
import { type CatalogRemote, type Opening, openRemote, remoteRequest } from "../library/catalogs-remote.js";
import { recordTrust, trustJudge } from "../library/trust.js";
import { type Clone, checkOutEarlier, refuseRewrittenHistory } from "../packages/clone.js";
import { keepClone, namesCommit, newestCommit, withNewest } from "../packages/github-snapshots.js";
import { lockPath } from "../packages/lockfile.js";
import { editCatalogPins } from "../packages/write-pins.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import { EMPTY_VERSION, membershipWarnings, readVersion } from "./catalog-changes.js";
import { partChanges } from "./part-changes.js";
import { skillChanges } from "./skill-changes.js";
import type { PackageUpdate, UpdateOptions } from "./types.js";
import { changedMeanwhile } from "./updatable.js";

/** A `github://` source of one of the catalogs in line. */
export interface UpdatableRemote {
  name: string;
  global: boolean;
  opening: Opening;
  remote: CatalogRemote;
}

/** Fetches what is not pinned yet. A catalog that cannot be read may be waiting for this update, so it only warns. */
export async function updatableRemotes(
  workspace: Workspace,
  onlyGlobal = false,
): Promise<{ remotes: UpdatableRemote[]; diagnostics: Diagnostic[]; faults: Diagnostic[] }> {
  const { project, personal, diagnostics } = catalogPlaces(workspace);
  const places = [onlyGlobal && project?.owner === "repository" ? undefined : project, personal];
  const remotes: UpdatableRemote[] = [];
  const faults: Diagnostic[] = [];
  for (const place of places.filter((candidate) => candidate !== undefined)) {
    const global = onlyGlobal || place.owner === "personal";
    const options = { fetch: true, lock: global ? ("operator" as const) : undefined };
    const opening = { workspace, place, trust: trustJudge(workspace), options };
    const byName = new Map<string, CatalogRemote>();
    await readCatalog(opening, (source) => openRemote(opening, source), byName).catch((error) =>
      faults.push(asWarning(toDiagnostic(error))),
    );
    const isListed = ({ name, lock }: CatalogRemote): boolean =>
      remotes.some(({ remote }) => remote.name === name && remote.lock === lock);
    for (const remote of byName.values()) {
      if (!isListed(remote)) remotes.push({ name: remote.name, global, opening, remote });
    }
  }
  return { remotes, diagnostics, faults };
}

async function advance({ opening: { workspace, place }, remote }: UpdatableRemote, clone: Clone): Promise<void> {
  const next = keepClone(workspace, remote, clone);
  const movePin = (): Promise<void> =>
    editCatalogPins(workspace, remote.lock, (pins) => {
      const now = pins.get(remote.name)?.commit;
      if (now !== remote.pin?.commit && now !== next.commit) throw changedMeanwhile(remote.name);
      pins.set(remote.name, next);
    });
  if (remote.lock === "operator") return movePin();
  if (place.owner === "repository" && !workspace.trustedForThisRun) {
    await recordTrust(workspace, [remoteRequest(remote, next)]);
  }
  return withTargetLock(workspace, targetOf(workspace), movePin);
}

/** Fast-forwards one remote. `beforeMove` runs once the change is accepted, while the old commit is still in use. */
export async function updateRemote(
  updatable: UpdatableRemote,
  confirm: UpdateOptions["confirm"],
  report: (diagnostics: Diagnostic[]) => void,
  beforeMove: () => Promise<void>,
): Promise<PackageUpdate> {
  const { name, global, opening, remote } = updatable;
  const { workspace } = opening;
  const from = remote.pin?.commit;
  const unchanged = { name, global, from, to: from, skills: [], hooks: [], servers: [] };
  report(remote.diagnostics);
  if (from === undefined || hasErrors(remote.diagnostics)) return { ...unchanged, status: "failed" };
  if (namesCommit(remote, from)) return { ...unchanged, status: "pinned" };
  if (from === (await newestCommit(workspace, remote))) return { ...unchanged, status: "current" };

  return withNewest(workspace, remote, { withHistory: true }, async (clone) => {
    const hint = `Its history was rewritten. To take it anyway, delete its pin from ${lockPath(workspace, remote.lock)}.`;
    await refuseRewrittenHistory(workspace, name, clone, from, hint);
    const before = await readVersion(opening, remote, await checkOutEarlier(workspace, clone, from)).catch((error) => {
      if (error instanceof UserError) return EMPTY_VERSION;
      throw error;
    });
    const after = await readVersion(opening, remote, clone.folder);
    const known = new Set(before.diagnostics.map(({ message }) => message));
    const faults = after.diagnostics.filter(({ message }) => !known.has(message));
    const diagnostics = [...faults, ...membershipWarnings(before, after)];
    report(diagnostics);
    const changes = { skills: skillChanges(before.skills, after.skills), ...partChanges(before, after) };
    const change = { name, global, from, to: clone.commit, ...changes };

    const isSame = [diagnostics, ...Object.values(changes)].every(({ length }) => length === 0);
    if (!isSame && !(await confirm({ ...change, url: remote.url, diagnostics }))) {
      return { ...change, status: "declined" };
    }
    await beforeMove();
    await advance(updatable, clone);
    return { ...change, status: "updated" };
  });
}
