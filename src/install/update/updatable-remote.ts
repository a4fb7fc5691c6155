import { asWarning, type Diagnostic, errorDiagnostic } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import { catalogPlaces } from "../../catalog/locate.js";
import type { Workspace } from "../../config/workspace.js";
import { readWithRemotes } from "../../library/catalogs.js";
import {
  type CatalogRemote,
  keepsTrust,
  type Opening,
  type OpenOptions,
  remoteRequest,
} from "../../library/catalogs-remote.js";
import { recordTrust, trustJudge } from "../../library/trust.js";
import { fetchClone, namesCommit } from "../../packages/clone.js";
import { withGithub } from "../../packages/github-login.js";
import { keepClone, newestCommit } from "../../packages/github-snapshots.js";
import type { CatalogPin } from "../../packages/lockfile.js";
import { intactSnapshot } from "../../packages/snapshots.js";
import { whilePinning } from "../../packages/store-users.js";
import { editCatalogPins } from "../../packages/write-pins.js";
import { withTargetLock } from "../../prepare/run-plan.js";
import { targetOf } from "../../prepare/target.js";
import { readCatalogVersion } from "./catalog-changes.js";
import { type Candidate, changedMeanwhile, type Updatable } from "./updatable.js";

/** A `github://` source of one of the catalogs in line. */
export interface RemoteCandidate extends Candidate {
  remote: CatalogRemote;
}

/** Why a remote cannot be looked at. A pinned commit that is missing, here or upstream, is no reason. */
function obstaclesOf({ name, pin, diagnostics }: CatalogRemote): Diagnostic[] {
  const obstacles = diagnostics
    .filter(
      ({ code, severity }) => code === "HELD_BACK" || (severity === "error" && !(pin && code === "REF_NOT_FOUND")),
    )
    .map((diagnostic): Diagnostic => ({ ...diagnostic, severity: "error" }));
  if (pin || obstacles.length > 0) return obstacles;
  return [errorDiagnostic("LOCK_OUTDATED", `The lock has no commit for ${name}`, { hint: diagnostics[0]?.hint })];
}

function updatableRemote(opening: Opening, remote: CatalogRemote, pin: CatalogPin, global: boolean): Updatable {
  const { workspace } = opening;
  const { name, url, lock } = remote;
  const { ref } = remote.remote;
  const locked = <T>(work: () => Promise<T>): Promise<T> =>
    lock === "operator"
      ? whilePinning(workspace, lock, work)
      : withTargetLock(workspace, targetOf(workspace), () => whilePinning(workspace, lock, work));
  const move = (from: CatalogPin, to: CatalogPin): Promise<void> =>
    editCatalogPins(workspace, lock, (pins) => {
      const now = pins.get(name)?.commit;
      if (now !== from.commit && now !== to.commit) throw changedMeanwhile(name);
      pins.set(name, to);
    });

  return {
    name,
    global,
    url,
    ref,
    commit: pin.commit,
    isPinned: namesCommit(ref, pin.commit),
    newest: (fetcher) => newestCommit(fetcher, remote),
    has: async (upstream) => upstream === pin.commit,
    fetch: (outer) => withGithub(outer, remote, (fetcher) => fetchClone(fetcher, { url, ref, withHistory: true })),
    withOwnFiles: (use) => use(intactSnapshot(workspace, pin)),
    read: (folder) => readCatalogVersion(opening, remote, folder),
    advance: (clone) =>
      locked(async () => {
        const next = keepClone(workspace, remote, clone);
        if (keepsTrust(opening, remote, remote)) await recordTrust(workspace, [remoteRequest(remote, next)]);
        await move(pin, next);
        return () => locked(() => move(next, pin));
      }),
  };
}

/** A catalog that cannot be read may be waiting for an update, so its `faults` are only warnings. */
export async function remoteCandidates(
  workspace: Workspace,
  onlyGlobal: boolean,
  fetching: Pick<OpenOptions, "fetch" | "dryRun">,
): Promise<{ remotes: RemoteCandidate[]; diagnostics: Diagnostic[]; faults: Diagnostic[] }> {
  const { project, personal, diagnostics } = catalogPlaces(workspace);
  const places = [onlyGlobal && project?.owner === "repository" ? undefined : project, personal];
  const remotes: RemoteCandidate[] = [];
  const faults: Diagnostic[] = [];
  for (const place of places.filter((candidate) => candidate !== undefined)) {
    const global = onlyGlobal || place.owner === "personal";
    const options = { ...fetching, lock: global ? ("operator" as const) : undefined };
    const opening = { workspace, place, trust: trustJudge(workspace), options };
    const byName = new Map<string, CatalogRemote>();
    await readWithRemotes(opening, byName).catch((error) => faults.push(asWarning(toDiagnostic(error))));
    for (const remote of byName.values()) {
      const { name, lock, pin } = remote;
      if (remotes.some((listed) => listed.name === name && listed.remote.lock === lock)) continue;
      const obstacles = obstaclesOf(remote);
      if (obstacles.length === 0) diagnostics.push(...remote.diagnostics.map(asWarning));
      const open = async () => (pin && !obstacles[0] ? updatableRemote(opening, remote, pin, global) : obstacles);
      remotes.push({ name, global, isCatalog: true, remote, open });
    }
  }
  return { remotes, diagnostics, faults };
}
