import { join } from "node:path";
import { type Diagnostic, info } from "../base/diagnostics.js";
import { isInside, realLocation } from "../base/paths.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { resolveLibrary } from "../library/resolve.js";
import { snapshotFolder } from "../packages/store.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import { askForHosts, askForSkills, presumedHosts } from "./add-choice.js";
import { withRequestedFiles } from "./add-files.js";
import { previewPackage } from "./add-preview.js";
import { type AddRequest, settleRequest, withAliases } from "./add-request.js";
import { savePackage } from "./add-save.js";
import { offerAliases } from "./clashes.js";
import { pinsFor } from "./listing-edits.js";
import { hostsInUse, redeliver } from "./redeliver.js";
import type { AddOptions, AddResult, PackagePreview } from "./types.js";

/** Delivery meets the package's faults again, under their paths in the store. */
function wasPreviewed({ folders }: Workspace, preview: PackagePreview, { code, path }: Diagnostic): boolean {
  const folder = preview.global ? join(folders.packages, preview.name) : snapshotFolder(folders, preview.commit);
  return (
    path !== undefined &&
    isInside(realLocation(folder), path) &&
    preview.diagnostics.some((shown) => shown.code === code)
  );
}

/**
 * Fetches a git repository of skills or Claude Code plugins, has `confirm` accept what it holds, pins it and delivers it.
 * `source` is a git URL, a GitHub `owner/repo` or browser URL, or a path. Nothing from the package runs.
 */
export async function addPackage(source: string, options: AddOptions): Promise<AddResult> {
  const global = options.global === true;
  const workspace = openWorkspace(options);
  const target = targetOf(workspace, global);
  const checkedHosts = (added: Host[]): Host[] => {
    const hosts = options.prepare === false ? [] : hostsInUse(workspace, global, added);
    checkHostFiles(target, hosts);
    return hosts;
  };
  const presumed = presumedHosts(workspace, options);
  // Before the fetch, which can be long.
  checkedHosts(presumed);
  const whole = await settleRequest(workspace, source, options);
  const library = await resolveLibrary(workspace, global ? "personal" : "everything");

  const outcome = await withRequestedFiles(workspace, whole, global, async (clone) => {
    const request = await askForSkills(workspace, whole, clone, options);
    const chosen = await askForHosts(workspace, options, presumed);
    const hosts = checkedHosts(chosen);
    const look = (asked: AddRequest) =>
      previewPackage(library, asked, clone, { target, hosts, pins: pinsFor(asked, options.all) });
    const { preview, clashes } = await look(request);
    if (!(await options.confirm(preview))) return { declined: true, package: preview };
    const aliases = await offerAliases(clashes, options.confirmAliases);
    const accepted = aliases ? withAliases(request, aliases) : request;
    const added = aliases ? (await look(accepted)).preview : preview;
    await withTargetLock(workspace, target, () => savePackage(library, accepted, clone, chosen, options));
    return { declined: false, package: added };
  });

  const delivery = outcome.declined ? undefined : await redeliver(options);
  const later = (delivery ?? workspace).diagnostics.filter((found) => !wasPreviewed(workspace, outcome.package, found));
  const diagnostics = [...outcome.package.diagnostics, ...later];
  if (!outcome.declined && !delivery && options.prepare !== false) {
    const hint = `Run \`kitbag prepare${global ? " --global" : ""} <host>\` to deliver it.`;
    diagnostics.push(info("NO_HOSTS", "The package is in your library, but no host is chosen", { hint }));
  }
  return { ...outcome, delivery, diagnostics };
}
