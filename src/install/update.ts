import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { checkOutEarlier, isCommitId, refuseRewrittenHistory, remoteRefs, withClone } from "../packages/clone.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import type { DeliveryResult } from "../prepare/types.js";
import { findPackage, isCatalogName, type PackageName, packageNames } from "./find-package.js";
import { inspectPackage } from "./inspect.js";
import { partChanges } from "./part-changes.js";
import { hostsInUse, redeliver } from "./redeliver.js";
import { skillChanges } from "./skill-changes.js";
import type { PackageUpdate, UpdateOptions, UpdateResult } from "./types.js";
import { updatableGlobal, updatableInProject } from "./updatable.js";
import { prepareAgain, updateCatalogs } from "./update-catalogs.js";

async function updateOne(
  workspace: Workspace,
  { name, global }: PackageName,
  options: UpdateOptions,
  report: (diagnostics: Diagnostic[]) => void,
): Promise<PackageUpdate> {
  const target = targetOf(workspace, global);
  if (options.prepare !== false) checkHostFiles(target, hostsInUse(workspace, global));
  const updatable = global ? await updatableGlobal(workspace, name) : updatableInProject(workspace, name);
  const { spec, fetchUrl, commit: from } = updatable;
  const unchanged = { name, global, from, to: from, skills: [], hooks: [], servers: [] };
  const isOwnCommit = spec.ref !== undefined && isCommitId(spec.ref) && from.startsWith(spec.ref.toLowerCase());
  if (!updatable.followsRef || isOwnCommit) return { ...unchanged, status: "pinned" };
  const upstream = (await remoteRefs(workspace, fetchUrl)).get(spec.ref ?? "HEAD");
  if (upstream && (await updatable.has(upstream))) return { ...unchanged, status: "current" };

  return withClone(workspace, { url: fetchUrl, ref: spec.ref, withHistory: true }, async (clone) => {
    if (clone.commit === from) return { ...unchanged, status: "current" };
    await refuseRewrittenHistory(workspace, name, clone, from);
    const origin = { name, url: spec.url, global };
    // Commit against commit: the user's edits to a global clone are no change of upstream's.
    const before = await inspectPackage(workspace, origin, await checkOutEarlier(workspace, clone, from), spec);
    const after = await inspectPackage(workspace, origin, clone.folder, spec);
    const known = new Set(before.diagnostics.map((diagnostic) => JSON.stringify(diagnostic)));
    const diagnostics = after.diagnostics.filter((diagnostic) => !known.has(JSON.stringify(diagnostic)));
    report(diagnostics);
    const changes = { skills: skillChanges(before.skills, after.skills), ...partChanges(before, after) };
    const change = { name, global, from, to: clone.commit, ...changes };

    const isUnchanged = Object.values(changes).flat().length === 0;
    const accepted = isUnchanged || (await options.confirm({ ...change, url: spec.url, diagnostics }));
    if (accepted) await withTargetLock(workspace, target, () => updatable.advance(clone));
    return { ...change, status: accepted ? "updated" : "declined" };
  });
}

/**
 * Fast-forwards packages and remote catalogs to the newest commit of their ref. One that fails is an error diagnostic,
 * and stays as it was.
 */
export async function updatePackages(options: UpdateOptions): Promise<UpdateResult> {
  const workspace = openWorkspace(options);
  const { name } = options;
  const isOneCatalog = name !== undefined && isCatalogName(name);
  const isOnePackage = name !== undefined && !isOneCatalog;
  const every = isOneCatalog ? [] : packageNames(workspace, options.global);
  const chosen = isOnePackage ? [findPackage(workspace, name, options.global)] : every;
  // First, while the hosts' files still match the packages' pins.
  const catalogs = isOnePackage ? undefined : await updateCatalogs(workspace, options);
  const packages: PackageUpdate[] = [];
  const diagnostics: Diagnostic[] = [...(catalogs?.diagnostics ?? [])];
  for (const packageName of chosen) {
    try {
      packages.push(await updateOne(workspace, packageName, options, (found) => diagnostics.push(...found)));
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
      packages.push({ ...packageName, status: "failed", skills: [], hooks: [], servers: [] });
    }
  }

  const deliveries: DeliveryResult[] = [];
  const updated = packages.filter(({ status }) => status === "updated").map((update) => update.global);
  for (const global of new Set([...updated, ...(catalogs?.toPrepare ?? [])])) {
    const delivery = await (catalogs?.toPrepare.has(global) ? prepareAgain : redeliver)({ ...options, global });
    if (delivery) deliveries.push(delivery);
  }
  const delivered = deliveries.flatMap((delivery) => delivery.diagnostics);
  return {
    packages: [...packages, ...(catalogs?.packages ?? [])],
    deliveries,
    diagnostics: [...diagnostics, ...(deliveries[0] ? delivered : workspace.diagnostics)],
  };
}
