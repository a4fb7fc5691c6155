import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, type UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { nameSome } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { heldBack, packageRequest, replaceTrust, trustJudge } from "../library/trust.js";
import { withClone } from "../packages/clone.js";
import { fetchEach } from "../packages/fetch-each.js";
import { lockOutdated, readPins } from "../packages/lockfile.js";
import { fetchUrlOf, type ProjectPackage, readProjectPackages } from "../packages/project-packages.js";
import { keepSnapshot, restoreSnapshot, verifySnapshot } from "../packages/snapshots.js";
import { noteStoreUser, whilePinning } from "../packages/store-users.js";
import { editPins } from "../packages/write-pins.js";

interface FetchOptions {
  frozen?: boolean;
  dryRun?: boolean;
}

function lockPackage(workspace: Workspace, { name, spec }: ProjectPackage): Promise<void> {
  return withClone(workspace, { url: fetchUrlOf(workspace, { name, spec }), ref: spec.ref }, (clone) =>
    whilePinning(workspace, "project", async () => {
      const pin = keepSnapshot(workspace, spec, clone);
      if (!workspace.trustedForThisRun)
        await replaceTrust(workspace, packageRequest({ name, spec }), packageRequest({ name, spec, pin }));
      editPins(workspace.project, (pins) => pins.set(name, pin));
    }),
  );
}

function notLocked({ project }: Workspace, { name }: ProjectPackage): UserError {
  return lockOutdated(
    statIfExists(project.lockFile)
      ? `kitbag.lock has no commit for ${name} as kitbag.json asks for it`
      : `There is no kitbag.lock to give the commit of ${name}`,
  );
}

function unusedPins({ project, settings }: Workspace): string[] {
  return [...readPins(project).keys()].filter((name) => !Object.hasOwn(settings.packages, name));
}

/** Throws if a plain `prepare` would change what the lock says of packages. */
function refuseOutdatedLock(workspace: Workspace, packages: ProjectPackage[]): void {
  const unlocked = packages.find(({ pin }) => !pin);
  if (unlocked) throw notLocked(workspace, unlocked);
  const unused = unusedPins(workspace);
  if (unused.length > 0) throw lockOutdated(`kitbag.lock pins ${nameSome(unused)}, which kitbag.json does not ask for`);
}

/**
 * Brings the accepted packages into the store and the lock. A failed fetch is an error diagnostic, or with `frozen`
 * throws.
 */
export async function fetchPackages(workspace: Workspace, { frozen, dryRun }: FetchOptions): Promise<Diagnostic[]> {
  const trust = trustJudge(workspace);
  const isAccepted = (projectPackage: ProjectPackage): boolean => trust.judge(packageRequest(projectPackage)).accepted;
  const writes = !frozen && !dryRun;
  // Before looking in the store, so that what is found there cannot be pruned.
  if (!dryRun && readProjectPackages(workspace).some(isAccepted)) await noteStoreUser(workspace);
  const packages = readProjectPackages(workspace);
  if (frozen) refuseOutdatedLock(workspace, packages);

  const accepted = packages.filter(isAccepted);
  const diagnostics = packages.filter((one) => !isAccepted(one)).map(({ name }) => heldBack(`Package ${name}`, trust));
  // One at a time, since two packages may share a folder that needs repair.
  for (const projectPackage of accepted) {
    const { name, pin, folder } = projectPackage;
    const how = { fetchUrl: fetchUrlOf(workspace, projectPackage), repair: writes };
    if (pin && folder) diagnostics.push(...(await verifySnapshot(workspace, name, pin, how)));
  }
  const missing = accepted.filter(({ folder }) => !folder);
  const outcomes = await fetchEach(workspace, missing, async (fetcher, projectPackage) => {
    const { name, pin } = projectPackage;
    if (pin) await restoreSnapshot(fetcher, name, pin, fetchUrlOf(workspace, projectPackage));
    else if (writes) await lockPackage(fetcher, projectPackage);
    else throw notLocked(workspace, projectPackage);
  });
  for (const { reason } of outcomes.filter((outcome) => outcome.status === "rejected")) {
    if (frozen) throw reason;
    diagnostics.push(toDiagnostic(reason));
  }

  const unused = writes ? unusedPins(workspace) : [];
  if (unused.length > 0) {
    editPins(workspace.project, (pins) => {
      for (const name of unused) pins.delete(name);
    });
  }
  return diagnostics;
}
