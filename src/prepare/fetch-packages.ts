import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { packageRequest, replaceTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import { withClone } from "../packages/clone.js";
import { readPins } from "../packages/lockfile.js";
import { fetchUrlOf, type ProjectPackage, readProjectPackages } from "../packages/project-packages.js";
import { keepSnapshot, restoreSnapshot, verifySnapshot } from "../packages/snapshots.js";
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
    const { name, pin, folder } = projectPackage;
    const how = { fetchUrl: fetchUrlOf(workspace, projectPackage), repair: !options.frozen && !options.dryRun };
    if (pin && folder) diagnostics.push(...(await verifySnapshot(workspace, name, pin, how)));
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
