import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { packageRequest, replaceTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import { withClone } from "../packages/clone.js";
import { readPins } from "../packages/lockfile.js";
import { fetchUrlOf, type ProjectPackage, readProjectPackages } from "../packages/project-packages.js";
import { checkSnapshot, keepSnapshot, repairSnapshot, restoreSnapshot } from "../packages/snapshots.js";
import { treeHash } from "../packages/tree-hash.js";
import { editPins } from "../packages/write-pins.js";

interface FetchOptions {
  frozen?: boolean;
  dryRun?: boolean;
}

async function lockPackage(workspace: Workspace, { name, spec }: ProjectPackage): Promise<void> {
  const url = fetchUrlOf(workspace, { name, spec });
  const pin = await withClone(workspace, { url, ref: spec.ref }, async (clone) => keepSnapshot(workspace, spec, clone));
  if (!workspace.trustedForThisRun)
    await replaceTrust(workspace, packageRequest({ name, spec }), packageRequest({ name, spec, pin }));
  editPins(workspace.project, (pins) => pins.set(name, pin));
}

async function fetchPackage(
  workspace: Workspace,
  projectPackage: ProjectPackage,
  options: FetchOptions,
): Promise<void> {
  const { name, pin, folder } = projectPackage;
  if (pin && !folder) await restoreSnapshot(workspace, name, pin, fetchUrlOf(workspace, projectPackage));
  else if (!pin && !options.frozen && !options.dryRun) await lockPackage(workspace, projectPackage);
  else if (!pin) {
    throw new UserError("LOCK_OUTDATED", `kitbag.lock has no commit for ${name} as kitbag.json asks for it`, {
      hint: "Run a plain `kitbag prepare`, and commit the lock.",
    });
  }
}

/** Throws rather than let anything but the locked content be delivered. */
async function verifyPackage(
  workspace: Workspace,
  projectPackage: ProjectPackage,
  options: FetchOptions,
): Promise<Diagnostic[]> {
  const { name, pin, folder } = projectPackage;
  if (!pin || !folder) return [];
  if (options.frozen || options.dryRun) checkSnapshot(name, pin, folder);
  else if (treeHash(folder) !== pin.hash) {
    const path = await repairSnapshot(workspace, name, pin, fetchUrlOf(workspace, projectPackage)).catch((error) => {
      // Offline, the altered files are the cause to name, not the fetch.
      if (error.code === "FETCH_FAILED") checkSnapshot(name, pin, folder);
      throw error;
    });
    const message = `The stored files of ${name} had been changed, so they were moved here and fetched again`;
    return [
      warning("STORE_REPAIRED", message, { path, hint: "To adapt a skill, `kitbag export` it into .kitbag/skills." }),
    ];
  }
  return [];
}

/**
 * Brings the accepted packages into the store and the lock. A failed fetch is an error diagnostic, or with `frozen`
 * throws.
 */
export async function fetchPackages(workspace: Workspace, options: FetchOptions): Promise<Diagnostic[]> {
  const { judge, trusted } = trustJudge(workspace);
  const diagnostics: Diagnostic[] = [];
  // One at a time, since git may ask for a password.
  for (const projectPackage of readProjectPackages(workspace)) {
    if (!judge(packageRequest(projectPackage)).accepted) {
      const reason = trusted ? "you have not accepted this version of it" : "this repository is not trusted";
      const message = `Package ${projectPackage.name} was held back, as ${reason}`;
      diagnostics.push(errorDiagnostic("HELD_BACK", message, { hint: TRUST_HINT }));
      continue;
    }
    diagnostics.push(...(await verifyPackage(workspace, projectPackage, options)));
    try {
      await fetchPackage(workspace, projectPackage, options);
    } catch (error) {
      if (options.frozen) throw error;
      diagnostics.push(toDiagnostic(error));
    }
  }

  const unused = [...readPins(workspace.project).keys()].filter(
    (name) => !Object.hasOwn(workspace.settings.packages, name),
  );
  if (unused.length > 0 && !options.frozen && !options.dryRun) {
    editPins(workspace.project, (pins) => {
      for (const name of unused) pins.delete(name);
    });
  }
  return diagnostics;
}
