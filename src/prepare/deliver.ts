import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { findOnPath } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { realLocation } from "../base/paths.js";
import { nameSome } from "../base/text.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostsNamed } from "../hosts/hosts.js";
import { askForTrust, awaitsTrust } from "../library/ask-trust.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { TRUST_HINT } from "../library/trust.js";
import { fetchPackages } from "./fetch-packages.js";
import { otherWinnerWarnings, shippedSkillWarnings } from "./other-winners.js";
import { cameFrom, readOwned } from "./owned.js";
import { checkHostFiles, type Plan, planDelivery } from "./plan.js";
import { runPlan, withTargetLock } from "./run-plan.js";
import { selectForProject } from "./select.js";
import type { Selection } from "./selection.js";
import { targetOf } from "./target.js";
import type { DeliveryResult, PrepareOptions } from "./types.js";

export interface DeliveryScope {
  deliverTo: Host[];
  withdrawFrom: Host[];
  /** What to deliver when the target is the user's folders. */
  selectGlobal: (library: ResolvedLibrary) => Selection;
  /** A package that has just left the library, and whose copies must go. */
  removedPackage?: string;
}

/** A project's output must not depend on the operator, so each target has the hosts of its own settings file. */
export function configuredHosts({ declared, folders, project }: Workspace, global = false): Host[] {
  return global
    ? hostsNamed(declared.operator.hosts ?? [], folders.settingsFile)
    : hostsNamed(declared.project.hosts ?? [], project.settingsFile);
}

function planDiagnostics(library: ResolvedLibrary, plan: Plan): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  if (plan.withheld.length > 0) {
    const reason = library.repositoryTrusted
      ? "they have new scripts or take over an id"
      : "this repository is not trusted";
    const message = `Skills were held back, as ${reason}: ${nameSome(plan.withheld.map(({ id }) => id))}`;
    diagnostics.push(errorDiagnostic("HELD_BACK", message, { hint: TRUST_HINT }));
  }
  const stubs = new Set(
    plan.hosts.flatMap(({ skills }) => skills.flatMap(({ id, form }) => (form === "stub" ? [id] : []))),
  );
  if (stubs.size > 0 && !findOnPath("kitbag", library.workspace.env)) {
    const message = `kitbag is not on PATH, and these skills load through it: ${nameSome([...stubs])}`;
    diagnostics.push(warning("KITBAG_NOT_ON_PATH", message, { hint: "Install kitbag globally." }));
  }
  return diagnostics;
}

/** A link to a skills folder that is about to be made needs no mending. */
function isAboutLinkToFill({ code, path }: Diagnostic, plan: Plan): boolean {
  const leadsTo = code === "LINK_BROKEN" && path && unlessBroken(() => realLocation(path));
  return plan.skillsFolders.some((folder) => folder === leadsTo);
}

/** Sees the library from the project's root, so that the output is the same from any folder in it. */
function openAtRoot(options: PrepareOptions): Workspace {
  const workspace = openWorkspace(options);
  return { ...workspace, cwd: workspace.project.root };
}

/** Asks for trust, fetches, plans and applies. */
export async function deliver(options: PrepareOptions, scope: DeliveryScope): Promise<DeliveryResult> {
  const outer = openAtRoot(options);
  const target = targetOf(outer, options.global);
  checkHostFiles(target, scope.deliverTo);
  if (options.confirmTrust && !options.global && !options.dryRun) {
    const library = await resolveLibrary(outer);
    if (awaitsTrust(library)) await askForTrust(library, options.confirmTrust);
  }

  const work = async (): Promise<DeliveryResult> => {
    // Read again, since another run may have changed the settings while this one waited.
    const workspace = openAtRoot(options);
    const fetchDiagnostics = options.global ? [] : await fetchPackages(workspace, options);
    const library = await resolveLibrary(workspace, options.global ? "personal" : "everything");
    const selection = options.global ? scope.selectGlobal(library) : selectForProject(library);
    const context = {
      workspace,
      target,
      selection,
      record: readOwned(target, cameFrom(library, scope.removedPackage)),
      force: options.force === true,
    };
    const plan = await planDelivery(context, scope.deliverTo, scope.withdrawFrom);
    const diagnostics = [
      ...fetchDiagnostics,
      ...selection.diagnostics.filter((diagnostic) => !isAboutLinkToFill(diagnostic, plan)),
      ...planDiagnostics(library, plan),
      ...scope.deliverTo.flatMap((host) => shippedSkillWarnings(host, selection.skills)),
      ...(options.global
        ? []
        : scope.deliverTo.flatMap((host) => otherWinnerWarnings(library, host, selection.skills))),
    ];
    return runPlan(workspace, plan, diagnostics, options.dryRun);
  };
  return withTargetLock(outer, target, work, options.dryRun);
}
